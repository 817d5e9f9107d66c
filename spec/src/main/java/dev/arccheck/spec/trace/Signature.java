package dev.arccheck.spec.trace;

import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All about an operation but its contract.
 *
 * @param capability what a target needs for it, beyond the core
 * @param level the lowest that says what it gives
 * @param repeats whether {@code xN} may follow
 * @param resultRule the rule that a wrong result breaks
 * @param parts the operations that clang's document defines it by
 * @param member see {@link Op#member}
 */
record Signature(
        List<Operand> operands,
        @Nullable Capability capability,
        Level level,
        boolean repeats,
        Answer answer,
        Rule resultRule,
        List<Op> parts,
        @Nullable Deviation omittedBy,
        @Nullable String member) {
    static Signature takes(Operand... operands) {
        return new Signature(
                List.of(operands),
                null,
                Level.ARC,
                false,
                Answer.NONE,
                Rule.CALL_RETURNS_ARGUMENT,
                List.of(),
                null,
                null);
    }

    Signature needs(Capability needed) {
        return new Signature(operands, needed, level, repeats, answer, resultRule, parts, omittedBy, member);
    }

    Signature unless(Deviation deviation) {
        return new Signature(operands, capability, level, repeats, answer, resultRule, parts, deviation, member);
    }

    Signature calls(String name) {
        return new Signature(operands, capability, level, repeats, answer, resultRule, parts, omittedBy, name);
    }

    Signature atObjc4() {
        return new Signature(operands, capability, Level.OBJC4, repeats, answer, resultRule, parts, omittedBy, member);
    }

    Signature inBulk() {
        return new Signature(operands, capability, level, true, answer, resultRule, parts, omittedBy, member);
    }

    Signature gives(Answer kind, Rule rule) {
        return new Signature(operands, capability, level, repeats, kind, rule, parts, omittedBy, member);
    }

    Signature givesArgument() {
        return gives(Answer.ARGUMENT, Rule.CALL_RETURNS_ARGUMENT);
    }

    Signature definedBy(Op... others) {
        return new Signature(
                operands, capability, level, repeats, answer, resultRule, List.of(others), omittedBy, member);
    }
}
