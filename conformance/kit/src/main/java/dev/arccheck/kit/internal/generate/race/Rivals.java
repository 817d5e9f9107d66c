package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Draws calls to race with some others: any operation, on the same names or on a stranger that shares only the runtime. */
final class Rivals {
    /** Those that cannot stand in a thread, or that only look at the runner's own state. */
    private static final Set<Op> LEFT_OUT = EnumSet.of(
            Op.ALLOC,
            Op.TAGGED,
            Op.LITERAL,
            Op.CLASS_OBJECT,
            Op.STACK_BLOCK,
            Op.GLOBAL_BLOCK,
            Op.BYREF,
            Op.PRESET_COUNT,
            Op.PRESET_COUNT_FROM_ABOVE,
            Op.PEEK_WEAK,
            Op.OVERWRITE_WEAK,
            Op.PUSH,
            Op.POP,
            Op.EXIT_THREAD,
            Op.EXPECT);

    private final Descriptor target;
    private final Names names;
    private final SplittableRandom random;
    private final String subject;
    private int serial;

    /** The names must include an allocated object. */
    Rivals(Descriptor target, Names names, String subject, SplittableRandom random) {
        this.target = target;
        this.names = names;
        this.subject = subject;
        this.random = random;
    }

    static List<Op> operations(Descriptor target) {
        return Stream.of(Op.values())
                .filter(op -> !LEFT_OUT.contains(op) && target.supports(op))
                .toList();
    }

    /** One call of the operation, with the steps that it cannot do without. They need not be valid. */
    List<Step> draw(Op op, int thread) {
        List<String> operands = new ArrayList<>();
        for (Operand kind : op.signature()) {
            operands.addAll(
                    switch (kind) {
                        case NEW_OBJECT -> List.of(fresh("new"));
                        case OBJECT -> List.of(op.needsIvars() ? withIvars() : object());
                        case VALUE -> List.of(operands.isEmpty() ? object() : value(thread));
                        case SLOT ->
                            List.of(operands.isEmpty() && Footprint.of(op).opensSlot() ? fresh("own") : slot());
                        case VARIABLE -> List.of(near(kind, "variable" + thread));
                        case STRUCT -> List.of(near(kind, "struct"));
                        case KEY -> List.of(near(kind, oneIn(4) ? "other" : "key"));
                        case POLICY ->
                            List.of(Words.of(
                                    oneIn(2)
                                            ? target.owningPolicy()
                                            : oneOf(Stream.of(Policy.values())
                                                    .filter(target::supports)
                                                    .toList())));
                        case IVAR ->
                            List.of(Words.of(oneIn(2) ? Ivars.Kind.WEAK : oneOf(List.of(Ivars.Kind.values()))));
                        case TRAITS ->
                            Stream.of(Trait.RAW, Trait.CUSTOM, Trait.DESTRUCTOR, Trait.UNINITIALIZED)
                                    .filter(trait -> target.supports(trait) && oneIn(trait == Trait.RAW ? 2 : 6))
                                    .map(Words::of)
                                    .toList();
                        case POOL, COUNT -> throw new IllegalStateException(op + " is left out");
                    });
        }
        Call call = Call.of(op).withOperands(operands);
        if (op.operand(0) == Operand.NEW_OBJECT) {
            // It may have the address of an object that has just died.
            return target.supports(Op.INIT_WEAK)
                    ? List.of(call, Call.of(Op.INIT_WEAK, fresh("own"), call.subject()))
                    : List.of(call, Call.of(Op.RELEASE, call.subject()));
        }
        return inPool(
                op.accepts()
                        ? List.of(Call.of(Op.RETAIN_AUTORELEASE_RETURN_VALUE, call.subject()), call)
                        : List.of(call));
    }

    /** The steps, in a pool of their own if they need one. Half the time a thread's exit is left to drain it, where it does. */
    List<Step> inPool(List<Step> steps) {
        if (!target.supports(Op.PUSH)
                || Names.calls(steps).stream().noneMatch(call -> call.op().usesPools())
                || (target.supports(Op.EXIT_THREAD) && oneIn(2))) {
            return steps;
        }
        String pool = fresh("pool");
        return Stream.of(List.of(Call.of(Op.PUSH, pool)), steps, List.of(Call.of(Op.POP, pool)))
                .<Step>flatMap(List::stream)
                .toList();
    }

    private String object() {
        return oneIn(6) ? Draft.STRANGER : oneIn(2) ? subject : near(Operand.OBJECT, subject);
    }

    private String withIvars() {
        return names.of(Operand.OBJECT).stream()
                .filter(names::hasIvars)
                .findFirst()
                .orElse(subject);
    }

    private String value(int thread) {
        return oneIn(5) ? Words.NIL : oneIn(3) ? Draft.VALUE + thread : object();
    }

    private String slot() {
        return oneIn(6) ? Draft.STRANGERS_SLOT : near(Operand.SLOT, Draft.SLOT);
    }

    /** Mostly the nearest name of its kind. */
    private String near(Operand kind, String otherwise) {
        List<String> known = names.of(kind);
        return known.isEmpty() || oneIn(5) ? otherwise : oneIn(2) ? known.get(0) : oneOf(known);
    }

    private String fresh(String prefix) {
        return prefix + ++serial;
    }

    boolean oneIn(int n) {
        return random.nextInt(n) == 0;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
