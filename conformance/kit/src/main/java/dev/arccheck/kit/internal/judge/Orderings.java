package dev.arccheck.kit.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges what a scheduler found by following the memory orders that a race declared. */
final class Orderings {
    private Orderings() {}

    static Optional<Violation> check(List<Event> history, Coverage coverage) {
        for (int position = 0; position < history.size(); position++) {
            Event event = history.get(position);
            if (event instanceof Event.OrderChecked checked) {
                coverage.tested(checked.rule());
            } else if (event instanceof Event.Unordered unordered) {
                Rule rule = unordered.callback() == Callback.INITIALIZE ? Rule.CLASS_INITIALIZE : Rule.ORDER_DEALLOC;
                return Optional.of(new Violation(rule, position, new Breach.MissingOrder(unordered)));
            } else if (event instanceof Event.ToleratedRace race) {
                coverage.toleratedRace(Stream.of(race.first(), race.second())
                        .sorted()
                        .distinct()
                        .collect(joining(" and ")));
            } else if (event instanceof Event.DataRace race) {
                return Optional.of(new Violation(Rule.ORDER_DATA_RACE, position, new Breach.DataRace(race)));
            }
        }
        return Optional.empty();
    }
}
