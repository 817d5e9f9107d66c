package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.runtime.ObjectState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A runtime's state, by the trace's names and in the order that they were made.
 *
 * @param slots what each weak slot holds
 * @param pools the main thread's
 */
public record Heap(Map<String, ObjectState> objects, Map<String, String> slots, Pools pools) {
    static final Heap EMPTY = new Heap(Map.of(), Map.of(), Pools.NONE);

    /** The pool pages, with the few most recent cells in words, oldest first. {@code parked} is empty unless an object waits outside them. */
    public record Pools(boolean placeholder, int pages, long cells, List<String> top, String parked) {
        public static final Pools NONE = new Pools(false, 0, 0, List.of(), "");
        public static final String BOUNDARY = "(boundary)";

        @Override
        public String toString() {
            return pagesInWords() + (parked.isEmpty() ? "" : " with " + parked + " parked");
        }

        private String pagesInWords() {
            if (top.isEmpty()) {
                return placeholder ? "the placeholder" : cells == 0 ? "empty" : cells + " cells";
            }
            return "[" + (cells > top.size() ? (cells - top.size()) + " more, " : "") + String.join(", ", top) + "]";
        }
    }

    Heap only(Set<String> someObjects, Set<String> someSlots) {
        return new Heap(only(objects, someObjects), only(slots, someSlots), pools);
    }

    private static <V> Map<String, V> only(Map<String, V> all, Set<String> names) {
        Map<String, V> some = new LinkedHashMap<>();
        all.forEach((name, value) -> {
            if (names.contains(name)) {
                some.put(name, value);
            }
        });
        return some;
    }
}
