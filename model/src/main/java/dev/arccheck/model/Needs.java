package dev.arccheck.model;

import static java.util.stream.Collectors.joining;

import dev.arccheck.model.validity.Reliance;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a target must offer for a trace to be defined on it. */
public record Needs(Level level, Set<Capability> capabilities) {
    /** What the steps name, whether or not they run, and what validity found them to rely on. */
    public static Needs of(List<Step> steps, Set<Reliance> reliances) {
        Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
        Set<Level> levels = EnumSet.of(reliances.contains(Reliance.OBJC4) ? Level.OBJC4 : Level.ARC);
        if (reliances.contains(Reliance.THREAD_EXIT)) {
            capabilities.add(Capability.THREAD_EXIT);
        }
        Trace.walk(steps, step -> {
            if (step instanceof Step.Call call) {
                call.op().capability().ifPresent(capabilities::add);
                levels.add(call.misuse() ? Level.OBJC4 : Level.ARC);
                for (Trait trait : call.traits()) {
                    capabilities.add(trait.capability());
                    levels.add(trait.level());
                }
            } else if (step instanceof Step.Parallel) {
                capabilities.add(Capability.THREADS);
            }
        });
        return new Needs(Collections.max(levels), capabilities);
    }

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
