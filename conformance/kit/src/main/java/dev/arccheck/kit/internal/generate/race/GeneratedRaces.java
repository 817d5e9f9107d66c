package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Races from the sequential generator. A trace is cut at any call, which starts one thread, and the rest is drawn against it. */
public record GeneratedRaces(long seed, int count) implements Batch {
    private static final int MOST_STEPS_IN_THREAD = 3;
    private static final int ATTEMPTS_FOR_A_STEP = 4;

    /** One in so many is also searched with two switches, if its threads have few steps. */
    private static final int TWO_SWITCHES_ONE_IN = 8;

    private static final int SHORT_RACE = 4;

    /** A third thread costs as much as ten races. */
    private static final int THREE_THREADS_ONE_IN = 20;

    @Override
    public void run(BatchContext context) {
        Iterator<Trace> races = traces(context.target()).iterator();
        for (int index = 0; Races.canAffordMore(context) && races.hasNext(); index++) {
            Trace race = races.next();
            context.judge(race, index % TWO_SWITCHES_ONE_IN == 0 && isShort(race) ? Effort.TWO_SWITCHES : Effort.QUICK);
        }
    }

    private static boolean isShort(Trace race) {
        return race.steps().stream()
                .allMatch(step -> !(step instanceof Step.Parallel block)
                        || (block.threads().size() == 2
                                && block.threads().stream().mapToInt(List::size).sum() <= SHORT_RACE));
    }

    public Stream<Trace> traces(Descriptor target) {
        SplittableRandom random = new SplittableRandom(seed);
        return Stream.generate(() -> draw(target, random))
                .flatMap(Optional::stream)
                .limit(count);
    }

    private static Optional<Trace> draw(Descriptor target, SplittableRandom random) {
        List<Step> steps = Opening.usableStart(Generator.brief(target, random.nextLong()));
        int step = random.nextInt(steps.size() + 1);
        if (step == steps.size() || !(steps.get(step) instanceof Call call)) {
            return Optional.empty();
        }
        // A bulk step stops near a boundary, so its last calls are those that cross it.
        Opening opening = Opening.at(steps, step, Math.max(1, call.times() - random.nextInt(3)));
        return opening.start(target, random)
                .map(started -> complete(started, related(opening, target), random))
                .filter(draft -> draft.threads().size() > 1)
                .map(Draft::trace);
    }

    /** The operations to draw from. Those of the opening's own feature are likeliest, and then those of its set-up's. */
    private static List<Op> related(Opening opening, Descriptor target) {
        Set<Optional<Capability>> features = Names.calls(opening.setUp()).stream()
                .map(call -> call.op().capability())
                .collect(Collectors.toSet());
        List<Op> weighted = new ArrayList<>();
        for (Op op : Rivals.operations(target)) {
            int weight = op == Op.RELEASE || op == opening.call().op()
                    ? 12
                    : op.capability().equals(opening.call().op().capability())
                            ? 6
                            : features.contains(op.capability()) ? 3 : 1;
            weighted.addAll(Collections.nCopies(weight, op));
        }
        return weighted;
    }

    private static Draft complete(Opening.Started started, List<Op> operations, SplittableRandom random) {
        Rivals rivals = started.rivals();
        Draft draft = started.draft();
        int threads = rivals.oneIn(THREE_THREADS_ONE_IN) ? 3 : 2;
        for (int thread = 0; thread < threads && thread <= draft.threads().size(); thread++) {
            int steps = threads > 2 || rivals.oneIn(2) ? 1 : random.nextInt(1, MOST_STEPS_IN_THREAD + 1);
            for (int step = thread == 0 ? 1 : 0; step < steps; step++) {
                Draft before = draft;
                int number = thread;
                draft = firstValid(() -> before.with(number, rivals.draw(rivals.oneOf(operations), number + 1)))
                        .orElse(before);
            }
        }
        if (rivals.oneIn(5)) {
            Draft before = draft;
            draft = firstValid(() -> before.after(new Step.Hook(
                            Callback.DEALLOC,
                            rivals.oneOf(started.objects()),
                            rivals.draw(rivals.oneOf(operations), 0),
                            Step.NO_LINE)))
                    .orElse(before);
        }
        draft = threads == 2 && rivals.oneIn(4) ? draft.endingInDealloc() : draft;
        return rivals.oneIn(4) ? draft : draft.withoutSpareReferences(started.objects());
    }

    private static Optional<Draft> firstValid(Supplier<Draft> attempt) {
        return Stream.generate(attempt)
                .limit(ATTEMPTS_FOR_A_STEP)
                .flatMap(draft -> draft.repaired().stream())
                .findFirst();
    }
}
