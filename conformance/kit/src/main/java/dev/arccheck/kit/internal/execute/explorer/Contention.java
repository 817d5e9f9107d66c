package dev.arccheck.kit.internal.execute.explorer;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the threads of one program meet: the locations that they conflict on, and the places that touch those. */
final class Contention {
    /** One place in the runtime's code. */
    static final class Place {
        final boolean isInFocus;
        boolean isContended;
        private int visitsInFirstRun;
        private int visits;

        private Place(boolean isInFocus) {
            this.isInFocus = isInFocus;
        }

        /** How often a run comes here, as far as is known. */
        int usualVisits() {
            return Math.max(visits, visitsInFirstRun);
        }
    }

    private static final int WRITTEN = 1;

    private final Set<String> focus;
    private final Map<String, Place> places = new LinkedHashMap<>();

    /** For each location of this run, a bit for each thread that has touched it, and {@link #WRITTEN}. */
    private final IdentityHashMap<@Nullable Object, Map<Long, Integer>> locations = new IdentityHashMap<>();

    private boolean isFirstRun;
    int callsInFirstRun;

    Contention(List<String> focus) {
        this.focus = Set.copyOf(focus);
    }

    void beginRun(boolean isFirst) {
        isFirstRun = isFirst;
        callsInFirstRun = isFirst ? 0 : callsInFirstRun;
        locations.clear();
        places.values().forEach(place -> place.visits = 0);
    }

    void noteCall() {
        callsInFirstRun += isFirstRun ? 1 : 0;
    }

    /** Notes an access, and returns whether threads have conflicted on its location. */
    boolean touch(int thread, @Nullable Object object, long index, Mode mode) {
        int seen = locations
                .computeIfAbsent(object, unused -> new HashMap<>(4))
                .merge(index, 1 << thread | (mode == Mode.WRITE ? WRITTEN : 0), (old, more) -> old | more);
        return (seen & WRITTEN) != 0 && seen != (1 << thread | WRITTEN);
    }

    Place visit(String name) {
        Place place = places.computeIfAbsent(name, unused -> new Place(focus.contains(name)));
        place.visits++;
        place.visitsInFirstRun = isFirstRun ? place.visits : place.visitsInFirstRun;
        return place;
    }

    int placesVisited() {
        return places.size();
    }

    int visitsInFocus() {
        return places.values().stream()
                .filter(place -> place.isInFocus)
                .mapToInt(place -> place.visitsInFirstRun)
                .sum();
    }

    boolean hasFocus() {
        return !focus.isEmpty();
    }

    List<String> places() {
        return places.entrySet().stream()
                .filter(entry -> entry.getValue().isContended)
                .map(Map.Entry::getKey)
                .toList();
    }
}
