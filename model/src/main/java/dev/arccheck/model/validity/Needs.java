package dev.arccheck.model.validity;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import java.util.Optional;
import java.util.Set;

/** What a target must offer for a trace to be defined on it. */
public record Needs(Level level, Set<Capability> capabilities) {
    /** What a target lacks, in words, or nothing if it can run the trace. */
    public Optional<String> unmetBy(Level claimed, Set<Capability> offered) {
        if (!claimed.includes(level)) {
            return Optional.of("level " + level);
        }
        return offered.containsAll(capabilities)
                ? Optional.empty()
                : Optional.of(capabilities.stream()
                        .filter(needed -> !offered.contains(needed))
                        .map(Capability::toString)
                        .collect(joining(", ")));
    }
}
