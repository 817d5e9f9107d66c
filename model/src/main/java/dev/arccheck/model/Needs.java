package dev.arccheck.model;

import static java.util.stream.Collectors.joining;

import dev.arccheck.model.validity.Reliances;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a target must offer for a trace to be defined on it.
 *
 * @param undefinedUnder the deviations that a target must not have
 * @param references at least as many as any one object gets
 */
public record Needs(
        Level level,
        Set<Capability> capabilities,
        Set<Deviation> undefinedUnder,
        long references,
        boolean drainsAtExit) {
    /** What the steps name, whether or not they run. */
    public static Needs of(List<Step> steps) {
        return of(steps, new Reliances());
    }

    /** The same, and what validity found them to rely on. */
    public static Needs of(List<Step> steps, Reliances reliances) {
        Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
        Set<Deviation> undefinedUnder = EnumSet.noneOf(Deviation.class);
        undefinedUnder.addAll(reliances.undefinedUnder());
        if (reliances.onLongThreads()) {
            capabilities.add(Capability.LONG_THREADS);
        }
        if (reliances.onDeadObjects()) {
            capabilities.add(Capability.DEAD_OBJECTS);
        }
        Set<Level> levels = EnumSet.of(reliances.onObjc4() ? Level.OBJC4 : Level.ARC);
        Trace.walk(steps, step -> {
            if (step instanceof Step.Call call) {
                call.op().capability().ifPresent(capabilities::add);
                call.op().omittedBy().ifPresent(undefinedUnder::add);
                levels.add(call.misuse() ? Level.OBJC4 : Level.ARC);
                for (Trait trait : call.traits()) {
                    capabilities.add(trait.capability());
                    levels.add(trait.level());
                }
                if (call.op() == Op.SET_ASSOCIATED) {
                    undefinedUnder.addAll(call.policy().omittedBy());
                } else if (call.expected() != null && call.op().resultRule() == Rule.WEAK_STORE) {
                    undefinedUnder.add(Deviation.SILENT_WEAK_STORES);
                }
            } else if (step instanceof Step.Hook hook && hook.callback() == Callback.DESTRUCT) {
                capabilities.add(Capability.DESTRUCTOR_STEPS);
            } else if (step instanceof Step.Parallel) {
                capabilities.add(Capability.THREADS);
            }
        });
        return new Needs(
                Collections.max(levels),
                capabilities,
                undefinedUnder,
                reliances.references(),
                reliances.onThreadExit());
    }

    /** What a target lacks, in words, or nothing if it can run the trace. */
    public Optional<String> unmetBy(Claim claim, Set<Capability> offered) {
        if (!claim.level().includes(level)) {
            return Optional.of("level " + level);
        }
        // Without pools, nothing is left for a thread's exit to drain.
        boolean lacksExit =
                drainsAtExit && offered.contains(Capability.POOLS) && !offered.contains(Capability.THREAD_EXIT);
        if (lacksExit || !offered.containsAll(capabilities)) {
            return Optional.of(
                    Stream.concat(capabilities.stream(), lacksExit ? Stream.of(Capability.THREAD_EXIT) : Stream.of())
                            .filter(needed -> !offered.contains(needed))
                            .distinct()
                            .map(Capability::toString)
                            .collect(joining(", ")));
        }
        if (references > claim.countLimit()) {
            return Optional.of("a count limit of " + references);
        }
        return undefinedUnder.stream()
                .filter(claim::has)
                .findFirst()
                .map(deviation -> "a contract without " + deviation);
    }
}
