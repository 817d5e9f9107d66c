package dev.arccheck.model;

import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Words;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in a {@link Violation}. Code goes by the kind and its operands. The two texts are only for a person to
 * read, and can be reworded freely.
 */
public sealed interface Breach extends Serializable {
    String expected();

    String actual();

    /** For a race that no order explains, what goes wrong in the order that gets furthest. Otherwise this. */
    default Breach underlying() {
        return this;
    }

    /** A call gave another result than the one that it had to. Both are results as a history has them. */
    record WrongResult(String expected, String actual) implements Breach {}

    /** {@code retainCount} gave a number outside the range that the references allow. */
    record WrongCount(long least, long most, String actual) implements Breach {
        @Override
        public String expected() {
            return least + (least == most ? "" : " to " + most);
        }
    }

    /** The words of an atomic struct came from two writes. */
    record TornStruct(String actual) implements Breach {
        @Override
        public String expected() {
            return "one value in every word";
        }
    }

    /** A weak load gave nil, and its object then turned out not to be dying. */
    record NilWhileAlive(String object) implements Breach {
        @Override
        public String expected() {
            return object;
        }

        @Override
        public String actual() {
            return "nil, though " + object + " has not begun dealloc";
        }
    }

    /** An object began dealloc with so many references left. Where that is 0, it is one that never dies. */
    record EarlyDealloc(String object, long references) implements Breach {
        @Override
        public String expected() {
            return references == 0
                    ? object + " never dies"
                    : object + " stays alive, with " + references + (references == 1 ? " reference" : " references");
        }

        @Override
        public String actual() {
            return "dealloc of " + object;
        }
    }

    record SecondDealloc(String object) implements Breach {
        @Override
        public String expected() {
            return "one dealloc of " + object;
        }

        @Override
        public String actual() {
            return "a second";
        }
    }

    /** An object outlived its last reference. */
    record MissingDealloc(String object) implements Breach {
        @Override
        public String expected() {
            return "dealloc of " + object + ", whose last reference is gone";
        }

        @Override
        public String actual() {
            return object + " is still alive";
        }
    }

    /** A call sent a message, or moved a block to the heap, fewer times than it had to. */
    record MissingMessage(Event.Sent due, long times) implements Breach {
        @Override
        public String expected() {
            return due.toString();
        }

        @Override
        public String actual() {
            return times == 0 ? "it was not" : "it was, " + times + " times";
        }
    }

    /** A block or a {@code __block} variable was copied to the heap when nothing called for that. */
    record NeedlessMove(String object) implements Breach {
        @Override
        public String expected() {
            return object + " stays where it is";
        }

        @Override
        public String actual() {
            return "it was copied to the heap";
        }
    }

    record MissingDestructor(String object, Selector destructor) implements Breach {
        @Override
        public String expected() {
            return "each destructor of " + object;
        }

        @Override
        public String actual() {
            return "one did not run";
        }
    }

    /** A destructor ran twice, too early, or for a class that has none. */
    record DestructorOutOfTurn(String object, Selector destructor) implements Breach {
        @Override
        public String expected() {
            return "each destructor of " + object + " once, after its dealloc method";
        }

        @Override
        public String actual() {
            return Words.of(destructor) + " out of turn";
        }
    }

    record Leak(Event.Census due, Event.Census found) implements Breach {
        @Override
        public String expected() {
            return due.toString();
        }

        @Override
        public String actual() {
            return found.toString();
        }
    }

    /** The run crashed, hung or was stopped by a check of memory or locks. */
    record BadEnd(Event.End end) implements Breach {
        @Override
        public String expected() {
            return "the call returns";
        }

        @Override
        public String actual() {
            return end.toString();
        }
    }

    /** A call returned, where the release that the runtime claims would have aborted. */
    record MissingAbort(String result) implements Breach {
        @Override
        public String expected() {
            return "the call aborts";
        }

        @Override
        public String actual() {
            return result.isEmpty() ? "it returns" : "it returns " + result;
        }
    }

    record NeedlessWarning(Warning warning) implements Breach {
        @Override
        public String expected() {
            return "no warning";
        }

        @Override
        public String actual() {
            return Words.of(warning);
        }
    }

    /** The exact model has one event here, and the target another. */
    record OtherEvent(Event due, Event found, String expected, String actual) implements Breach {}

    /** The runtime's own records of an object or a slot are wrong. Only inspection shows them. */
    record WrongState(String name, String expected, String actual) implements Breach {}

    /** Each order of a race's steps breaks a rule, and they do not all break the same one. */
    record NoOrder(Rule furthestRule, Breach furthest) implements Breach {
        @Override
        public String expected() {
            return furthest.expected() + ", in the order that gets furthest (" + furthestRule + ")";
        }

        @Override
        public String actual() {
            return furthest.actual();
        }

        @Override
        public Breach underlying() {
            return furthest;
        }
    }

    /** The declared memory orders do not put a dealloc after a use, or a call's return after +initialize. */
    record MissingOrder(Event.Unordered event) implements Breach {
        @Override
        public String expected() {
            return event.callback() == Callback.INITIALIZE
                    ? "+initialize of " + event.object() + " on thread " + event.otherThread()
                            + " happens before the call returns"
                    : "what thread " + event.otherThread() + " did to " + event.object()
                            + " happens before its dealloc on thread " + event.thread()
                            + (event.thread() == 0 ? ", even without the join" : "");
        }

        @Override
        public String actual() {
            return missing(event.nearest(), event.otherThread(), event.thread());
        }
    }

    record DataRace(Event.DataRace race) implements Breach {
        @Override
        public String expected() {
            return "one of two conflicting accesses happens before the other";
        }

        @Override
        public String actual() {
            return race.first() + "\n" + race.second() + "\n"
                    + missing(race.nearest(), race.first().thread(), race.thread());
        }
    }

    /** What a sampling run on real threads reported. It has no history, and its harness hands back only text. */
    record Sampled(String expected, String actual) implements Breach {}

    /** What a stale read or a spurious failure was, and what would forbid it, in a few lines. Any other event gives none. */
    static List<String> cause(Event event) {
        if (event instanceof Event.SpuriousFailure failure) {
            return List.of(
                    "thread " + failure.thread() + ": the weak compare-and-set at " + failure.where()
                            + " failed spuriously",
                    "missing: a retry, or a compare-and-set that is not weak");
        }
        if (!(event instanceof Event.StaleRead stale)) {
            return List.of();
        }
        int writer = stale.missed().thread();
        String lack = stale.nearest() != null
                ? missing(stale.nearest(), writer, stale.thread())
                : "missing: a full fence after thread " + writer + "'s write and another before thread "
                        + stale.thread()
                        + "'s read,\nor sequential consistency for both and for the accesses that they pair with";
        return (stale.load() + "\nread "
                        + (stale.read() == null ? "the value from before the threads began" : stale.read())
                        + "\nand not " + stale.missed() + "\n" + lack)
                .lines()
                .toList();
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
