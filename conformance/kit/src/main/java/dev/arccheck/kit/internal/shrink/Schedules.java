package dev.arccheck.kit.internal.shrink;

import static java.util.stream.Collectors.toSet;

import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.Schedule.Departure;
import dev.arccheck.kit.internal.execute.Schedule.Point;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a race's schedule fit a smaller trace, and proposes smaller schedules. A step is known by its line in both traces. */
final class Schedules {
    /** Switches inside calls count before those between calls. */
    static final Comparator<Schedule> SIMPLER = Comparator.<Schedule>comparingLong(
                    schedule -> schedule.departures().stream()
                            .filter(Schedules::isInsideCall)
                            .count())
            .thenComparing(schedule -> schedule.relaxations().size())
            .thenComparing(schedule -> schedule.departures().size())
            .thenComparing(Schedule::reusesAddresses);

    /** A call that a thread made, and which run of its line that was, from 0. One inside a callback has the run of the call around it. */
    private record Made(int line, int outerLine, int run) {}

    private final Trace trace;
    private final Schedule schedule;
    private final List<Long> lengths;

    /** By thread, from 1. */
    private final List<List<Made>> made = new ArrayList<>();

    /** For each line of a thread, how often it ran, and the last run with a departure in it. */
    private final Map<Integer, Integer> runs = new HashMap<>();

    private final Map<Integer, Integer> lastDeparture = new HashMap<>();

    private Schedules(Failure failure, Schedule schedule) {
        trace = failure.trace();
        this.schedule = schedule;
        lengths = lengths(trace);
        History history = failure.history();
        IntStream.rangeClosed(0, Limits.THREADS).forEach(thread -> made.add(new ArrayList<>()));
        for (History.Invocation call : history.invocations()) {
            List<Made> earlier = made.get(call.thread());
            int line = call.step().line();
            if (history.isTopLevel(call.position())) {
                earlier.add(new Made(line, line, runs.merge(line, 1, Integer::sum) - 1));
            } else {
                Made outer = earlier.get(earlier.size() - 1);
                earlier.add(new Made(line, outer.outerLine(), outer.run()));
            }
        }
        for (Departure departure : schedule.departures()) {
            Point at = departure.at();
            if (at.isPreemption()
                    && at.call() > 0
                    && at.call() <= made.get(at.thread()).size()) {
                Made call = made.get(at.thread()).get(at.call() - 1);
                lastDeparture.put(call.outerLine(), call.run());
            }
        }
    }

    /** Gives each trace that is made from the failure's a schedule like the failure's. */
    static UnaryOperator<Trace> carrying(Failure failure) {
        return Schedule.of(failure.trace())
                .filter(schedule -> !schedule.departures().isEmpty()
                        || !schedule.relaxations().isEmpty())
                .<UnaryOperator<Trace>>map(schedule -> new Schedules(failure, schedule)::carryTo)
                .orElse(UnaryOperator.identity());
    }

    /** How many calls each thread and each hook has. If those are the same, so are the numbers in a schedule. */
    private static List<Long> lengths(Trace trace) {
        return trace.allSteps().stream()
                .filter(step -> !(step instanceof Step.Repeat))
                .flatMap(step -> step.blocks().stream())
                .map(Trace::calls)
                .toList();
    }

    private Trace carryTo(Trace smaller) {
        if (lengths(smaller).equals(lengths)) {
            return smaller;
        }
        Map<Integer, Integer> runsLeft = new HashMap<>();
        Map<Integer, Integer> threadOfLine = new HashMap<>();
        Map<Integer, Integer> addedBefore = new HashMap<>();
        for (int thread = 0; thread < smaller.threads().size(); thread++) {
            int added = 0;
            for (Step step : Unroller.unroll(smaller.threads().get(thread))) {
                added += step instanceof Step.Call call && step.line() == Step.NO_LINE ? (int) call.times() : 0;
                addedBefore.put(step.line(), added);
                threadOfLine.put(step.line(), thread + 1);
                runsLeft.merge(step.line(), step instanceof Step.Call call ? (int) call.times() : 0, Integer::sum);
            }
        }
        Set<Integer> lines = smaller.allSteps().stream().map(Step::line).collect(toSet());
        int[] threads = new int[Limits.THREADS + 1];
        int[][] numbers = new int[Limits.THREADS + 1][];
        for (int thread = 1; thread <= trace.threads().size(); thread++) {
            threads[thread] = Trace.of(trace.threads().get(thread - 1)).allSteps().stream()
                    .mapToInt(step -> step.line() == Step.NO_LINE ? 0 : threadOfLine.getOrDefault(step.line(), 0))
                    .max()
                    .orElse(0);
            numbers[thread] = renumbered(
                    made.get(thread),
                    addedBefore,
                    call -> call.outerLine() == Step.CLEAN_UP
                            || (lines.contains(call.line())
                                    && isKept(call, runsLeft.getOrDefault(call.outerLine(), 0))));
        }
        List<Departure> kept = new ArrayList<>(List.of(new Departure(new Point(0, 0, Schedule.FORK, 1), threads[1])));
        for (Departure departure : schedule.departures()) {
            Point at = departure.at();
            append(
                    kept,
                    at.thread() == 0 ? at : moved(at, threads[at.thread()], numbers[at.thread()]),
                    threads[departure.next()]);
        }
        kept.removeIf(departure -> departure.next() == 0);
        List<Relaxation> relaxations = schedule.relaxations().stream()
                .flatMap(one -> moved(one, threads[one.thread()], numbers[one.thread()]))
                .toList();
        return smaller.withSchedule(schedule.with(kept).relaxedBy(relaxations).words());
    }

    /** A step that runs less often loses the runs after its last departure, and then its first runs. */
    private boolean isKept(Made call, int runsLeft) {
        int end = Math.max(runsLeft, lastDeparture.getOrDefault(call.outerLine(), -1) + 1);
        return end - runsLeft <= call.run() && call.run() < end;
    }

    /** For each number of calls, how many there now are: those that are left, and any new ones before the last of those. */
    private static int[] renumbered(List<Made> calls, Map<Integer, Integer> addedBefore, Predicate<Made> isLeft) {
        int[] numbers = new int[calls.size() + 1];
        int left = 0;
        int added = 0;
        for (int call = 0; call < calls.size(); call++) {
            if (isLeft.test(calls.get(call))) {
                left++;
                added = Math.max(added, addedBefore.getOrDefault(calls.get(call).outerLine(), 0));
            }
            numbers[call + 1] = left + added;
        }
        return numbers;
    }

    /** A point inside a call that is gone moves to the gap which that leaves. */
    private static Point moved(Point at, int thread, int[] numbers) {
        int call = Math.min(at.call(), numbers.length - 1);
        boolean isLeft = thread != 0 && call > 0 && numbers[call] > numbers[call - 1];
        return isLeft || (thread != 0 && at.place().equals(Schedule.END))
                ? new Point(thread, numbers[call], at.place(), at.occurrence())
                : Point.after(thread, numbers[call]);
    }

    /** One inside a call that is gone goes with it. */
    private static Stream<Relaxation> moved(Relaxation one, int thread, int[] numbers) {
        return thread != 0
                        && one.call() > 0
                        && one.call() < numbers.length
                        && numbers[one.call()] > numbers[one.call() - 1]
                ? Stream.of(new Relaxation(thread, numbers[one.call()], one.ordinal(), one.back()))
                : Stream.of();
    }

    /** A turn with nothing left in it is skipped, and the thread that came before may then keep its own. */
    private static void append(List<Departure> kept, Point at, int next) {
        Departure last = kept.get(kept.size() - 1);
        boolean isEmpty = at.thread() == 0
                || (at.isBetweenCalls()
                        && (at.call() == 0
                                || kept.stream().anyMatch(one -> one.at().equals(at))));
        if (!isEmpty) {
            kept.add(new Departure(at, next));
        } else if (next != 0 && next == last.at().thread()) {
            kept.remove(kept.size() - 1);
        } else {
            kept.set(kept.size() - 1, new Departure(last.at(), next));
        }
    }

    private static boolean isInsideCall(Departure departure) {
        return departure.at().isPreemption() && !departure.at().isBetweenCalls();
    }

    /** The schedule without some of its departures, and with those made between calls instead, or on the plainer heap, or sequentially consistent. */
    static List<Schedule> simpler(Schedule schedule, int from, int to) {
        List<Departure> fewer = new ArrayList<>(schedule.departures());
        fewer.subList(from, to).clear();
        List<Schedule> simpler = new ArrayList<>(List.of(schedule.with(fewer)));
        for (int back = 0; back <= 1; back++) {
            List<Departure> inGaps = new ArrayList<>(schedule.departures());
            int calls = back;
            inGaps.subList(from, to)
                    .replaceAll(one -> isInsideCall(one)
                            ? new Departure(
                                    Point.after(one.at().thread(), one.at().call() - calls), one.next())
                            : one);
            simpler.add(schedule.with(inGaps));
        }
        simpler.add(schedule.withoutReuse());
        simpler.add(schedule.relaxedBy(List.of()));
        return simpler.stream()
                .filter(other -> SIMPLER.compare(other, schedule) < 0)
                .toList();
    }
}
