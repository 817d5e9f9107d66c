package dev.arccheck.kit.internal.execute;

import dev.arccheck.model.Needs;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import java.io.Serializable;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * What a target says about itself.
 *
 * @param hasBuiltInAdapter whether it is a library that arccheck knows, and the name is that of arccheck's own adapter
 */
public record Descriptor(String name, Claim claim, Set<Capability> capabilities, boolean hasBuiltInAdapter)
        implements Serializable {
    public Descriptor(String name, Claim claim, Set<Capability> capabilities) {
        this(name, claim, capabilities, false);
    }

    public boolean has(Capability capability) {
        return capabilities.contains(capability);
    }

    public Level level() {
        return claim.level();
    }

    public Descriptor at(Level level) {
        return new Descriptor(name, claim.at(level), capabilities, hasBuiltInAdapter);
    }

    /** Whether the operation can be run here, and its result judged. */
    public boolean supports(Op op) {
        return level().includes(op.level())
                && op.capability().map(this::has).orElse(true)
                && op.omittedBy().filter(claim::has).isEmpty();
    }

    public boolean supports(Policy policy) {
        return Collections.disjoint(policy.omittedBy(), claim.deviations());
    }

    /** Whether the call can be run here, and its result judged. */
    public boolean supports(Step.Call call) {
        return supports(call.op()) && call.traits().stream().allMatch(this::supports);
    }

    public boolean meets(Needs needs) {
        return needs.unmetBy(claim, capabilities).isEmpty();
    }

    /** The policy of an association that owns its value: the atomic one, if the target has that. */
    public Policy owningPolicy() {
        return supports(Policy.RETAIN) ? Policy.RETAIN : Policy.RETAIN_NONATOMIC;
    }

    /** What the target lacks for a rule to apply to it, if anything. */
    public Optional<String> lacks(Rule rule) {
        if (!level().includes(rule.level())) {
            return Optional.of("level " + rule.level());
        }
        return rule.capability()
                .filter(needed -> !has(needed))
                .map(Capability::toString)
                .or(() -> rule.voidedBy().stream()
                        .filter(claim::has)
                        .sorted()
                        .findFirst()
                        .map(deviation -> "a contract without " + deviation));
    }

    /** What the target lacks to run a trace, if anything. */
    public Optional<String> lacks(ValidTrace valid) {
        Trace trace = valid.trace();
        return valid.needs()
                .unmetBy(claim, capabilities)
                .or(() -> trace.scope().admits(claim)
                        ? Optional.empty()
                        : Optional.of(trace.scope().toString()));
    }

    /** The trace, if it is valid, and can be run here and have all of its results judged. */
    public Optional<ValidTrace> runnable(Trace trace) {
        try {
            return Optional.of(ValidTrace.of(trace))
                    .filter(valid -> lacks(valid).isEmpty()
                            && trace.allSteps().stream()
                                    .allMatch(step -> !(step instanceof Step.Call call) || supports(call)));
        } catch (InvalidTraceException invalid) {
            return Optional.empty();
        }
    }

    public boolean supports(Trait trait) {
        return level().includes(trait.level()) && has(trait.capability());
    }
}
