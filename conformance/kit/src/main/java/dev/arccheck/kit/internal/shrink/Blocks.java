package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Candidates with an ordinary object in place of a block, for a failure that only needs something to be counted. */
final class Blocks {
    private static final Set<Op> COPIES = Set.of(Op.BLOCK_COPY, Op.RETAIN_BLOCK);

    private Blocks() {}

    static boolean makesOne(Step step) {
        return step instanceof Call call && call.op() == Op.STACK_BLOCK;
    }

    /** The trace with any one block as an object, which forgets what the block captured or holds it in an ivar. */
    static Stream<Trace> asObjects(Trace trace) {
        List<Step> steps = trace.allSteps();
        return IntStream.range(0, steps.size())
                .filter(made -> makesOne(steps.get(made)))
                .boxed()
                .flatMap(made -> {
                    Call block = (Call) steps.get(made);
                    int firstCopy = IntStream.range(made, steps.size())
                            .filter(i -> steps.get(i) instanceof Call call && copies(call, block.subject()))
                            .findFirst()
                            .orElse(made);
                    return allocations(block)
                            .map(allocation -> Edit.each(
                                    trace,
                                    (i, step) ->
                                            i.equals(made) ? allocation : use(step, block.subject(), i == firstCopy)));
                });
    }

    private static Stream<List<Step>> allocations(Call block) {
        Call alloc = Call.of(Op.ALLOC, block.subject());
        return Stream.of(
                List.of(alloc),
                List.of(
                        alloc.withTraits(Set.of(Trait.IVARS)),
                        Call.of(Op.SET_IVAR, block.subject(), Words.of(Ivars.Kind.STRONG), block.operand(1))));
    }

    private static boolean copies(Call call, String block) {
        return copiesDirectly(call, block)
                || (Simplifications.owningWrite(call)
                                .filter(write -> write.value().equals(block))
                                .isPresent()
                        && call.policy().copies());
    }

    private static boolean copiesDirectly(Call call, String block) {
        return COPIES.contains(call.op()) && call.subject().equals(block);
    }

    /** A block has no reference until its first copy, but an object has one from the start. So that copy gives one less. */
    private static List<Step> use(Step step, String block, boolean isFirstCopy) {
        if (step instanceof Call call && copiesDirectly(call, block)) {
            return isFirstCopy ? List.of() : List.of(call.withOp(Op.RETAIN));
        } else if (step instanceof Call call
                && call.op() == Op.BLOCK_RELEASE
                && call.subject().equals(block)) {
            return List.of(call.withOp(Op.RELEASE));
        }
        return isFirstCopy ? List.of(step, Call.of(Op.RELEASE, block)) : List.of(step);
    }
}
