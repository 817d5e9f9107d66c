package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.ValidSteps;
import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A race that may not be valid yet. Beside the names of its set-up it may use a few of its own, each of which is made only
 * if it is mentioned.
 *
 * @param subject the object that the race is about
 * @param neighbour the object whose stripe the stranger is in
 */
record Draft(Descriptor target, List<Step> setUp, String subject, String neighbour, List<List<Step>> threads) {
    /** An object that has an entry in each of the runtime's tables, and the slot that holds it. */
    static final String STRANGER = "stranger";

    static final String STRANGERS_SLOT = "strangers";

    /** A further slot that holds the subject. */
    static final String SLOT = "slot";

    /** With a number after it, an object that one thread alone stores. */
    static final String VALUE = "value";

    /** Past this the count is at a boundary, and is left where it is. */
    static final int FEW_REFERENCES = 3;

    Draft with(int thread, List<Step> more) {
        List<List<Step>> longer = new ArrayList<>(threads);
        if (thread == longer.size()) {
            longer.add(List.of());
        }
        longer.set(thread, concat(longer.get(thread), more));
        return new Draft(target, setUp, subject, neighbour, longer);
    }

    Draft after(Step... more) {
        return new Draft(target, concat(setUp, List.of(more)), subject, neighbour, threads);
    }

    Draft withStrangerBeside(String object) {
        return new Draft(target, setUp, subject, object, threads);
    }

    /** This race if it is valid, or else with one more reference to an object that a thread gives one up of. */
    Optional<Draft> repaired() {
        return Stream.concat(
                        Stream.of(this),
                        racing().stream()
                                .filter(call ->
                                        call.names(0) && Footprint.of(call).subjectGain() < 0)
                                .map(call ->
                                        after(Call.of(Op.RETAIN, call.subject()).times(call.times()))))
                .filter(Draft::isValid)
                .findFirst();
    }

    /** Leaves each object that a cell or a pool holds to that alone, so that a reference lost there is its last. */
    Draft withoutSpareReferences(List<String> objects) {
        Draft draft = this;
        for (String object : objects) {
            long owned = draft.stateAtFork().owned(object);
            if (owned > 0 && owned <= FEW_REFERENCES) {
                Draft fewer = draft.after(Call.of(Op.RELEASE, object).times(owned));
                draft = fewer.isValid() && fewer.stateAtFork().isUsable(object) ? fewer : draft;
            }
        }
        return draft;
    }

    /** Gives each thread one reference to the subject, to release at its end, and keeps none. Any of them may run its dealloc. */
    Draft endingInDealloc() {
        long spare = stateAtFork().owned(subject) - threads.size();
        Draft draft = spare == 0
                ? this
                : after(Call.of(spare < 0 ? Op.RETAIN : Op.RELEASE, subject).times(Math.abs(spare)));
        for (int thread = 0; thread < threads.size(); thread++) {
            draft = draft.with(thread, List.of(Call.of(Op.RELEASE, subject)));
        }
        return spare <= FEW_REFERENCES && draft.isValid() ? draft : this;
    }

    boolean isValid() {
        return target.runnable(Trace.of(steps())).isPresent();
    }

    /** The trace of a valid draft, with the steps that probe what the race left. */
    Trace trace() {
        ValidSteps trace = new ValidSteps(target::meets);
        trace.offer(steps());
        List<Call> calls = racing();
        Set<String> objects = new LinkedHashSet<>(List.of(subject));
        calls.stream()
                .flatMap(call -> call.operands().stream())
                .filter(trace.validity()::isMortal)
                .forEach(objects::add);
        if (target.supports(Op.RETAIN_COUNT)) {
            objects.forEach(object -> trace.offer(List.of(Call.of(Op.RETAIN_COUNT, object))));
        }
        // The clean-up reads each slot, but it removes associations all at once, which would hide a key that is there
        // twice.
        List<Call> stores =
                calls.stream().filter(call -> call.op() == Op.SET_ASSOCIATED).toList();
        for (Call store : stores) {
            Call read = Call.of(Op.GET_ASSOCIATED, store.subject(), store.operand(1));
            Call clear = Call.of(store.op(), store.subject(), store.operand(1), Words.NIL, store.operand(3));
            if (!trace.steps().contains(clear)) {
                trace.offer(
                        target.supports(Op.PUSH)
                                ? List.of(Call.of(Op.PUSH, "probe"), read, clear, read, Call.of(Op.POP, "probe"))
                                : List.of(read, clear, read));
            }
        }
        stores.stream()
                .filter(store -> store.names(2))
                .forEach(store -> trace.offer(List.of(Call.of(Op.RELEASE, store.operand(2)))));
        return Trace.of(trace.steps());
    }

    private List<Call> racing() {
        return Names.calls(threads.stream().flatMap(List::stream).toList()).stream()
                .filter(call -> !call.operands().isEmpty())
                .toList();
    }

    Validity stateAtFork() {
        List<Step> steps = steps();
        return Validity.of(steps.subList(0, steps.size() - 1));
    }

    private List<Step> steps() {
        List<Step> steps = concat(setUp, List.of(new Step.Parallel(threads, null, Step.NO_LINE)));
        Set<String> mentioned = new TreeSet<>();
        Names.calls(steps).forEach(call -> mentioned.addAll(call.operands()));
        List<Step> made = new ArrayList<>();
        mentioned.stream().filter(name -> name.startsWith(VALUE)).forEach(name -> made.add(Call.of(Op.ALLOC, name)));
        if (mentioned.contains(STRANGER) || mentioned.contains(STRANGERS_SLOT)) {
            made.add(
                    target.supports(Op.ALLOC_BESIDE)
                            ? Call.of(Op.ALLOC_BESIDE, STRANGER, neighbour)
                            : Call.of(Op.ALLOC, STRANGER));
            Stream.of(
                            Call.of(Op.SET_CLASS, STRANGER, Words.of(Trait.RAW)),
                            Call.of(Op.INIT_WEAK, STRANGERS_SLOT, STRANGER),
                            Call.of(Op.SET_ASSOCIATED, STRANGER, "own", STRANGER, Words.of(Policy.ASSIGN)))
                    .filter(target::supports)
                    .forEach(made::add);
        }
        if (mentioned.contains(SLOT)) {
            made.add(Call.of(Op.INIT_WEAK, SLOT, subject));
        }
        // As early as can be, since the rest of the set-up may mention them.
        steps.addAll(Math.max(madeAt(subject), madeAt(neighbour)) + 1, made);
        return steps;
    }

    private int madeAt(String object) {
        return IntStream.range(0, setUp.size())
                .filter(i ->
                        setUp.get(i) instanceof Call call && call.operands().contains(object))
                .findFirst()
                .orElse(setUp.size() - 1);
    }

    private static List<Step> concat(List<Step> first, List<Step> second) {
        List<Step> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
