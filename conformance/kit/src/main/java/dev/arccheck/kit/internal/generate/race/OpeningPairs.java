package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.race.Opening.Started;
import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Each opening against itself, a stranger's like call, each last release, and a few calls of each operation. */
record OpeningPairs(List<Opening> openings, long seed) implements Batch {
    @Override
    public void run(BatchContext context) {
        SplittableRandom random = new SplittableRandom(seed);
        for (Opening opening : openings) {
            opening.start(context.target(), random).ifPresent(started -> {
                // Two threads on the same path contend the most, so that is where a second switch is spent.
                judge(
                        Stream.of(against(started, started.draft(), UnaryOperator.identity())),
                        started,
                        Effort.TWO_SWITCHES,
                        context);
                judge(
                        Stream.of(onStrangers(started), lastReleases(started), drawn(started))
                                .flatMap(Function.identity()),
                        started,
                        Effort.QUICK,
                        context);
            });
        }
    }

    private static void judge(Stream<Draft> pairs, Started started, Effort effort, BatchContext context) {
        pairs.takeWhile(pair -> Races.canAffordMore(context))
                .flatMap(pair -> pair.repaired().stream())
                .map(pair -> pair.withoutSpareReferences(started.objects()))
                .distinct()
                .forEach(pair -> context.judge(pair.trace(), effort));
    }

    /** The opening's own call in a second thread, with its first operand changed. A slot that it makes is always another. */
    private static Draft against(Started started, Draft draft, UnaryOperator<String> change) {
        Call call = started.call();
        List<String> operands = new ArrayList<>(call.operands());
        boolean makes = Footprint.of(call).opensSlot() || Footprint.of(call).allocates();
        operands.set(0, makes ? "another" : change.apply(call.subject()));
        return draft.with(1, started.rivals().inPool(List.of(call.withOperands(operands))));
    }

    private static Stream<Draft> onStrangers(Started started) {
        String stranger = started.call().op().operand(0) == Operand.SLOT ? Draft.STRANGERS_SLOT : Draft.STRANGER;
        return started.objects().stream()
                .map(object -> against(started, started.draft().withStrangerBeside(object), own -> stranger));
    }

    private static Stream<Draft> lastReleases(Started started) {
        Validity state = started.draft().stateAtFork();
        Stream<Call> near = started.objects().stream()
                .filter(object -> state.owned(object) > 0 && state.owned(object) <= Draft.FEW_REFERENCES)
                .map(object -> Call.of(Op.RELEASE, object).times(state.owned(object)));
        return Stream.concat(near, Stream.of(Call.of(Op.RELEASE, Draft.STRANGER)))
                .map(release -> started.draft().with(1, List.of(release)));
    }

    /** An operation that others define is left to those. One with more operands is drawn more often. */
    private static Stream<Draft> drawn(Started started) {
        return Rivals.operations(started.draft().target()).stream()
                .filter(op -> op.parts().isEmpty() && mayMeet(op, started))
                .flatMap(op -> Collections.nCopies(Math.min(2, op.signature().size()), op).stream())
                .map(op -> started.draft().with(1, started.rivals().draw(op, 2)));
    }

    /** A struct or a block has nothing in common with a race that has none. */
    private static boolean mayMeet(Op op, Started started) {
        return op.capability()
                        .filter(Set.of(Capability.ATOMIC_STRUCTS, Capability.BLOCKS)::contains)
                        .isEmpty()
                || Stream.concat(Names.calls(started.draft().setUp()).stream(), Stream.of(started.call()))
                        .anyMatch(call -> call.op().capability().equals(op.capability()));
    }
}
