package dev.arccheck.kit.internal.execute;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a run departs from the default, in which a thread runs until it ends or has to wait, and then the next by number
 * takes over. Every target that takes long threads words its schedules so, which lets one shrinker edit them.
 *
 * @param reusesAddresses whether the run is on a heap that gives freed blocks out again
 * @param isInstrumented whether it is on the second, instrumented build of a target that has two
 * @param relaxations where it departs from sequential consistency
 */
public record Schedule(
        boolean reusesAddresses, boolean isInstrumented, List<Departure> departures, List<Relaxation> relaxations) {
    public static final String FORK = "fork";
    public static final String END = "end";
    public static final String WAIT = "wait";

    /** Between two calls. */
    public static final String CALL = "call";

    /** At the start of a callback. */
    public static final String DEALLOC = "dealloc";

    private static final String REUSE = "reuse";
    private static final String INSTRUMENTED = "instrumented";
    private static final Pattern DEPARTURE = Pattern.compile("([0-4])/([0-9]{1,9})/([^/]+)/([0-9]{1,9})/([1-4])");

    /**
     * Where a thread stands.
     *
     * @param call how many calls it has begun, those in callbacks too
     * @param place one of the words above, or a place in the runtime's code
     * @param occurrence how often it has come to the place in that call
     */
    public record Point(int thread, int call, String place, int occurrence) {
        /** Whether the thread could go on from here. */
        public boolean isPreemption() {
            return !place.equals(FORK) && !place.equals(END) && !place.equals(WAIT);
        }

        public boolean isBetweenCalls() {
            return place.equals(CALL);
        }

        /** The gap that follows so many calls of the thread. */
        public static Point after(int thread, int calls) {
            return new Point(thread, calls, CALL, 1);
        }
    }

    /** At this point, that thread runs next. */
    public record Departure(Point at, int next) {
        @Override
        public String toString() {
            return at.thread + "/" + at.call + "/" + at.place + "/" + at.occurrence + "/" + next;
        }
    }

    public static Schedule of(List<Departure> departures) {
        return new Schedule(false, false, departures, List.of());
    }

    /** Nothing if the words are another scheduler's. With no words it is the default. */
    public static Optional<Schedule> parse(@Nullable String words) {
        boolean reuses = false;
        boolean isInstrumented = false;
        List<Relaxation> relaxations = new ArrayList<>();
        List<Departure> departures = new ArrayList<>();
        for (String word : words == null ? new String[0] : words.split(" ", -1)) {
            Matcher parts = DEPARTURE.matcher(word);
            if (parts.matches()) {
                IntUnaryOperator number = group -> Integer.parseInt(parts.group(group));
                departures.add(new Departure(
                        new Point(number.applyAsInt(1), number.applyAsInt(2), parts.group(3), number.applyAsInt(4)),
                        number.applyAsInt(5)));
            } else if (word.equals(REUSE)) {
                reuses = true;
            } else if (word.equals(INSTRUMENTED)) {
                isInstrumented = true;
            } else if (Relaxation.parse(word).map(relaxations::add).isEmpty()) {
                return Optional.empty();
            }
        }
        return Optional.of(new Schedule(reuses, isInstrumented, departures, relaxations));
    }

    public static Optional<Schedule> of(Trace trace) {
        return parse(trace.schedule().orElse(null));
    }

    public Schedule with(List<Departure> others) {
        return new Schedule(reusesAddresses, isInstrumented, List.copyOf(others), relaxations);
    }

    public Schedule relaxedBy(List<Relaxation> others) {
        return new Schedule(reusesAddresses, isInstrumented, departures, List.copyOf(others));
    }

    public Schedule instrumented(boolean is) {
        return new Schedule(reusesAddresses, is, departures, relaxations);
    }

    public Schedule withoutReuse() {
        return new Schedule(false, isInstrumented, departures, relaxations);
    }

    /** For a schedule line, unless it is the default. */
    public @Nullable String words() {
        String all = Stream.of(
                        Stream.of(INSTRUMENTED).filter(word -> isInstrumented),
                        Stream.of(REUSE).filter(word -> reusesAddresses),
                        departures.stream(),
                        relaxations.stream())
                .flatMap(words -> words.map(Object::toString))
                .collect(joining(" "));
        return all.isEmpty() ? null : all;
    }
}
