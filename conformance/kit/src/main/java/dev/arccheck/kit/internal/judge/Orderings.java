package dev.arccheck.kit.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges what a scheduler found by following the memory orders that a race declared. */
final class Orderings {
    private Orderings() {}

    static Optional<Violation> check(List<Event> history, Coverage coverage) {
        for (int position = 0; position < history.size(); position++) {
            Event event = history.get(position);
            if (event instanceof Event.OrderChecked checked) {
                coverage.tested(checked.rule());
            } else if (event instanceof Event.Unordered unordered) {
                return Optional.of(violation(unordered, position));
            } else if (event instanceof Event.ToleratedRace race) {
                coverage.toleratedRace(Stream.of(race.first(), race.second())
                        .sorted()
                        .distinct()
                        .collect(joining(" and ")));
            } else if (event instanceof Event.DataRace race) {
                return Optional.of(new Violation(
                        Rule.ORDER_DATA_RACE,
                        position,
                        "one of two conflicting accesses happens before the other",
                        race.first() + "\n" + race.second() + "\n"
                                + missing(race.nearest(), race.first().thread(), race.thread())));
            }
        }
        return Optional.empty();
    }

    private static Violation violation(Event.Unordered event, int position) {
        String actual = missing(event.nearest(), event.otherThread(), event.thread());
        if (event.callback() == Callback.INITIALIZE) {
            return new Violation(
                    Rule.CLASS_INITIALIZE,
                    position,
                    "+initialize of " + event.object() + " on thread " + event.otherThread()
                            + " happens before the call returns",
                    actual);
        }
        return new Violation(
                Rule.ORDER_DEALLOC,
                position,
                "what thread " + event.otherThread() + " did to " + event.object()
                        + " happens before its dealloc on thread " + event.thread()
                        + (event.thread() == 0 ? ", even without the join" : ""),
                actual);
    }

    private static String missing(@Nullable Edge edge, int from, int to) {
        if (edge == null) {
            return "missing: a lock or an atomic that thread " + from + " writes afterwards and thread " + to
                    + " reads first";
        }
        String release = "release order on thread " + from + "'s write, or a release fence before it";
        String acquire = "acquire order on thread " + to + "'s read, or an acquire fence after it";
        String lack = !edge.releases() && !edge.acquires()
                ? release + "; and " + acquire
                : !edge.releases()
                        ? release
                        : !edge.acquires()
                                ? acquire
                                : "an unbroken release sequence, since a store that is no read-modify-write came between these two";
        return "they are not ordered, and the threads meet at\n  " + edge.write() + "\n  " + edge.read() + "\nmissing: "
                + lack;
    }
}
