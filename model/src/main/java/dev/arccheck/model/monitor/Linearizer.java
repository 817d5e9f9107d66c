package dev.arccheck.model.monitor;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Searches for an order of several threads' atomic steps that fits real time and breaks no rule. */
final class Linearizer {
    /** A short history may have many orders searched. A long one is a sample, which is worth only a few times its own length. */
    private static final int LONGEST_SHORT_HISTORY = 200;

    private static final int MOST_STATES_IF_SHORT = 200_000;
    private static final int MOST_STATES_FOR_A_STEP = 4;

    /** Once it has had to go back, the search also looks for a known state after so many steps with no choice. */
    private static final int STEPS_BETWEEN_LOOKS = 16;

    /** A step that took effect at some instant between two events of the history. */
    record Atom(int after, int before, Consumer<ReferenceState> action) {}

    /** A point at which several threads could go next, with those that are still to be tried. */
    @SuppressWarnings("ArrayRecordComponent") // branches are never compared
    private record Branch(ReferenceState state, int[] done, Iterator<Integer> threads, int testedSoFar) {}

    private final List<List<Atom>> threads = new ArrayList<>();

    /** The states that the search has branched from, by how many steps each thread had taken. */
    private final Map<List<Integer>, List<ReferenceState>> visited = new HashMap<>();

    private int statesLeft;
    private final Set<Violation> deadEnds = new HashSet<>();

    /** The rules that the order being tried has put to the test so far. */
    private final List<Rule> tested = new ArrayList<>();

    private final Consumer<Rule> noteTested = tested::add;
    private @Nullable Violation furthest;
    private int furthestDepth;

    void add(int thread, Atom atom) {
        while (threads.size() <= thread) {
            threads.add(new ArrayList<>());
        }
        threads.get(thread).add(atom);
    }

    /** If every order fails in the same way, that is the violation; if not, it is that no order fits. */
    Optional<Violation> search(ReferenceState start) {
        int steps = threads.stream().mapToInt(List::size).sum();
        statesLeft = steps <= LONGEST_SHORT_HISTORY
                ? MOST_STATES_IF_SHORT
                : MOST_STATES_FOR_A_STEP * (steps + 2 * LONGEST_SHORT_HISTORY);
        if (search(start.copy(noteTested), new int[threads.size()])) {
            tested.forEach(start.tested());
            return Optional.empty();
        }
        Violation best = requireNonNull(furthest);
        return Optional.of(
                deadEnds.size() == 1
                        ? best
                        : new Violation(
                                Rule.RACE_LINEARIZABLE,
                                best.position(),
                                new Breach.NoOrder(best.rule(), best.breach())));
    }

    /** Depth first. A long race has more branches than a thread's stack has room for. */
    private boolean search(ReferenceState start, int[] none) {
        Deque<Branch> branches = new ArrayDeque<>();
        boolean fits = advance(start, none, branches);
        while (!fits && !branches.isEmpty()) {
            Branch branch = branches.element();
            if (!branch.threads().hasNext()) {
                branches.pop();
                continue;
            }
            tested.subList(branch.testedSoFar(), tested.size()).clear();
            // With only one order to choose from, a wrong result would break its own rule.
            tested.add(Rule.RACE_LINEARIZABLE);
            ReferenceState state = branch.state().copy(noteTested);
            int[] done = branch.done().clone();
            fits = take(state, done, branch.threads().next()) && advance(state, done, branches);
        }
        return fits;
    }

    /** Takes steps for as long as there is no choice, and pushes the branch that follows. Returns whether all are taken. */
    private boolean advance(ReferenceState state, int[] done, Deque<Branch> branches) {
        List<Integer> ready = ready(done);
        for (; ready.size() == 1; ready = ready(done)) {
            int thread = ready.get(0);
            if (!take(state, done, thread)
                    || (furthest != null
                            && done[thread] % STEPS_BETWEEN_LOOKS == 0
                            && ready(done).size() == 1
                            && !isNew(state.copy(noteTested), done))) {
                return false;
            }
        }
        if (!ready.isEmpty() && isNew(state, done)) {
            branches.push(new Branch(state, done, ready.iterator(), tested.size()));
        }
        return ready.isEmpty();
    }

    private boolean isNew(ReferenceState state, int[] done) {
        List<Integer> point = new ArrayList<>(done.length);
        for (int steps : done) {
            point.add(steps);
        }
        List<ReferenceState> known = visited.computeIfAbsent(point, unused -> new ArrayList<>(1));
        if (known.contains(state)) {
            return false;
        }
        // Each comparison costs a fraction of a step.
        statesLeft -= 1 + known.size() / 8;
        if (statesLeft < 0) {
            throw new Undecided("the threads' steps have too many possible orders");
        }
        return known.add(state);
    }

    /** The threads whose next step no other step must precede, earliest deadline first. */
    private List<Integer> ready(int[] done) {
        List<Integer> pending = new ArrayList<>(done.length);
        for (int thread = 0; thread < done.length; thread++) {
            if (done[thread] < threads.get(thread).size()) {
                pending.add(thread);
            }
        }
        if (pending.size() > 1) {
            pending.sort(Comparator.comparingInt(thread -> next(thread, done).before()));
            int deadline = next(pending.get(0), done).before();
            pending.subList(1, pending.size())
                    .removeIf(thread -> next(thread, done).after() >= deadline);
        }
        return pending;
    }

    private Atom next(int thread, int[] done) {
        return threads.get(thread).get(done[thread]);
    }

    private boolean take(ReferenceState state, int[] done, int thread) {
        Atom atom = next(thread, done);
        try {
            atom.action().accept(state);
            done[thread]++;
            return true;
        } catch (RuleBroken broken) {
            Violation violation = broken.at(atom.before());
            deadEnds.add(violation);
            int depth = IntStream.of(done).sum();
            if (furthest == null
                    || violation.position() > furthest.position()
                    || (violation.position() == furthest.position() && depth > furthestDepth)) {
                furthestDepth = depth;
                furthest = violation;
            }
            return false;
        }
    }
}
