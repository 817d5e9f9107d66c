package dev.arccheck.spec.trace;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** The targets that a trace's expectations are written for: its {@code requires} line. An empty list admits all. */
public record Scope(Level level, List<Release> releases, List<Architecture> architectures) implements Serializable {
    public static final Scope ANY = new Scope(Level.ARC, List.of(), List.of());

    public boolean admits(Claim claim) {
        Profile profile = claim.profile();
        return claim.level().includes(level)
                && (releases.isEmpty() || (profile != null && releases.contains(profile.release())))
                && (architectures.isEmpty() || (profile != null && architectures.contains(profile.architecture())));
    }

    @Override
    public String toString() {
        return Stream.of(List.of(level), releases, architectures)
                .flatMap(List::stream)
                .map(Object::toString)
                .collect(joining(" "));
    }
}
