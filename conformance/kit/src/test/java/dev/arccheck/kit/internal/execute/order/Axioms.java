package dev.arccheck.kit.internal.execute.order;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * C++20's conditions on an execution of atomics, from intro.races, atomics.order and atomics.fences. They are relations
 * between operations, and so share nothing with the vector clocks that they test.
 */
final class Axioms {
    enum Kind {
        LOAD,
        STORE,
        UPDATE,
        FENCE
    }

    /** {@code source} is the index of the operation that it read from, or -1 for the first value. */
    record Operation(int thread, Kind kind, int location, Order order, int source) {
        boolean reads() {
            return kind == Kind.LOAD || kind == Kind.UPDATE;
        }

        boolean writes() {
            return kind == Kind.STORE || kind == Kind.UPDATE;
        }
    }

    /** Each row is a set of indices. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Relation(int[] rows) {
        boolean has(int from, int to) {
            return (rows[from] >> to & 1) != 0;
        }
    }

    private final List<Operation> all;

    private Axioms(List<Operation> all) {
        this.all = all;
    }

    /** The list's order is each thread's own, and each location's modification order. */
    static boolean allow(List<Operation> execution) {
        return new Axioms(execution).hold();
    }

    private boolean hold() {
        Relation sequenced = where((a, b) -> a < b && all.get(a).thread == all.get(b).thread);
        Relation readsFrom = where((a, b) -> all.get(b).reads() && all.get(b).source == a);
        Relation isFence = only(a -> all.get(a).kind == Kind.FENCE);
        Relation releaseSequence =
                orSame(closure(then(readsFrom, only(a -> all.get(a).writes()))));
        Relation synchronizes = then(
                only(a -> all.get(a).order.releases()),
                orSame(then(isFence, sequenced)),
                releaseSequence,
                readsFrom,
                orSame(then(sequenced, isFence)),
                only(a -> all.get(a).order.acquires()));
        Relation happensBefore = closure(union(sequenced, synchronizes));
        Relation coherence = closure(union(readsFrom, where(this::isOverwrittenBy)));

        Relation isSequential = only(a -> all.get(a).order.isSequential());
        Relation stronglyBefore = closure(union(
                sequenced, then(isSequential, synchronizes, isSequential), then(sequenced, happensBefore, sequenced)));
        Relation totalOrder = then(
                isSequential,
                union(
                        stronglyBefore,
                        then(orSame(then(isFence, happensBefore)), coherence, orSame(then(happensBefore, isFence)))),
                isSequential);
        return isIrreflexive(coherence)
                && isIrreflexive(then(happensBefore, orSame(coherence)))
                && isIrreflexive(closure(totalOrder));
    }

    /** Whether the second writes over what the first wrote or read. */
    private boolean isOverwrittenBy(int first, int second) {
        Operation earlier = all.get(first);
        return first != second
                && all.get(second).writes()
                && all.get(second).location == earlier.location
                && ((earlier.writes() && first < second) || (earlier.reads() && earlier.source < second));
    }

    private IntStream indices() {
        return IntStream.range(0, all.size());
    }

    private Relation where(BiPredicate<Integer, Integer> holds) {
        return new Relation(indices()
                .map(a ->
                        indices().filter(b -> holds.test(a, b)).map(b -> 1 << b).sum())
                .toArray());
    }

    private Relation only(IntPredicate holds) {
        return where((a, b) -> a.equals(b) && holds.test(a));
    }

    private Relation orSame(Relation relation) {
        return union(relation, only(a -> true));
    }

    private Relation union(Relation... relations) {
        int[] rows = new int[all.size()];
        for (Relation relation : relations) {
            indices().forEach(a -> rows[a] |= relation.rows[a]);
        }
        return new Relation(rows);
    }

    private Relation then(Relation first, Relation... rest) {
        Relation result = first;
        for (Relation next : rest) {
            int[] rows = new int[all.size()];
            for (int a = 0; a < rows.length; a++) {
                for (int b = 0; b < rows.length; b++) {
                    rows[a] |= result.has(a, b) ? next.rows[b] : 0;
                }
            }
            result = new Relation(rows);
        }
        return result;
    }

    private Relation closure(Relation relation) {
        Relation result = relation;
        for (int length = 1; length < all.size(); length *= 2) {
            result = union(result, then(result, result));
        }
        return result;
    }

    private boolean isIrreflexive(Relation relation) {
        return indices().noneMatch(a -> relation.has(a, a));
    }
}
