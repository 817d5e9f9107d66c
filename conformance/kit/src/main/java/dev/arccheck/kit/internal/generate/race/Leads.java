package dev.arccheck.kit.internal.generate.race;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.model.ValidTrace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Says which race to sample next, and where to pause it. Most races meet in the same few places of a runtime's code, so
 * the time goes to the places that the fewest have reached.
 */
final class Leads {
    /** A place that so many times as many races have reached as the rarest is left out of a focus. */
    private static final int SPREAD = 2;

    private static final int MOST_IN_FOCUS = 48;

    /** A turn in focus counts as much as being reached by so many races. */
    private static final int WORTH_OF_FOCUS = 3;

    /** A race, and the places to pause it at. */
    record Lead(Recipe recipe, ValidTrace race, List<String> focus) {}

    private record Reached(Recipe recipe, ValidTrace race, List<String> places) {
        @SuppressWarnings("ReferenceEquality") // to compare long traces would take longer than to run them
        boolean is(ValidTrace other) {
            return race == other;
        }
    }

    private static final class Place {
        final List<Reached> reachedBy = new ArrayList<>();

        /** It grows with each race that reaches the place, and faster with each time that the place is in focus. */
        int attention;
    }

    private final Map<String, Place> places = new TreeMap<>();

    void add(Recipe recipe, ValidTrace race, List<String> reached) {
        Reached entry = new Reached(recipe, race, reached);
        for (String name : reached) {
            Place place = places.computeIfAbsent(name, unused -> new Place());
            if (place.reachedBy.stream().noneMatch(other -> other.is(race))) {
                place.reachedBy.add(entry);
                place.attention++;
            }
        }
    }

    /** A race that has failed would only fail again. */
    void remove(ValidTrace race) {
        places.values().forEach(place -> place.reachedBy.removeIf(entry -> entry.is(race)));
        places.values().removeIf(place -> place.reachedBy.isEmpty());
    }

    Optional<Lead> next(Dice dice) {
        int least = places.values().stream()
                .mapToInt(place -> place.attention)
                .min()
                .orElse(0);
        List<Place> rarest = places.values().stream()
                .filter(place -> place.attention == least)
                .toList();
        if (rarest.isEmpty()) {
            return Optional.empty();
        }
        List<Reached> races = dice.oneOf(rarest).reachedBy;
        // A shorter race gets more samples in the same time.
        Reached chosen = Collections.min(
                List.of(dice.oneOf(races), dice.oneOf(races)),
                Comparator.comparing(one -> one.race().trace().callsInThreads()));
        List<String> focus = chosen.places().stream()
                .filter(name -> place(name).attention <= SPREAD * least)
                .sorted(Comparator.comparing(name -> place(name).attention))
                .limit(MOST_IN_FOCUS)
                .toList();
        focus.forEach(name -> place(name).attention += WORTH_OF_FOCUS);
        return Optional.of(new Lead(chosen.recipe(), chosen.race(), focus));
    }

    private Place place(String name) {
        return requireNonNull(places.get(name));
    }
}
