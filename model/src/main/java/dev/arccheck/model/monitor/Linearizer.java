package dev.arccheck.model.monitor;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Searches for an order of several threads' atomic steps that fits real time and breaks no rule. */
final class Linearizer {
    private static final int MOST_STATES = 200_000;

    /** A step that took effect at some instant between two events of the history. */
    record Atom(int after, int before, Consumer<ReferenceState> action) {}

    private record Node(List<Integer> done, ReferenceState state) {}

    private final List<List<Atom>> threads = new ArrayList<>();
    private final Set<Node> failed = new HashSet<>();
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

    private boolean search(ReferenceState state, int[] done) {
        List<Integer> ready = ready(done);
        for (; ready.size() == 1; ready = ready(done)) {
            if (!take(state, done, ready.get(0))) {
                return false;
            }
        }
        if (ready.isEmpty()) {
            return true;
        }
        if (!failed.add(new Node(IntStream.of(done).boxed().toList(), state))) {
            return false;
        }
        if (failed.size() > MOST_STATES) {
            throw new Undecided("the threads' steps have too many possible orders");
        }
        int testedSoFar = tested.size();
        for (int thread : ready) {
            tested.subList(testedSoFar, tested.size()).clear();
            // With only one order to choose from, a wrong result would break its own rule.
            tested.add(Rule.RACE_LINEARIZABLE);
            ReferenceState branch = state.copy(noteTested);
            int[] next = done.clone();
            if (take(branch, next, thread) && search(branch, next)) {
                return true;
            }
        }
        return false;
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
