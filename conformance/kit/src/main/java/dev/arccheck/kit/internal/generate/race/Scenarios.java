package dev.arccheck.kit.internal.generate.race;

import static dev.arccheck.kit.internal.generate.race.ThreadAction.COPY;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.LOAD;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.MAKE_RAW;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.MOVE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.READ_COUNT;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RELEASE_THE_REST;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.RETAIN;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_CROSSING;
import static dev.arccheck.kit.internal.generate.race.ThreadAction.STORE_OTHER;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.JvmRaces;
import dev.arccheck.spec.trace.Trace;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The families of scenarios, as valid traces that a target can run. */
public final class Scenarios {
    private Scenarios() {}

    /** At each boundary, each action that crosses it against every action that it conflicts with. */
    public static List<Trace> crossings(Descriptor target) {
        return atEachStart(
                target,
                (conflict, start) -> start.crossings().stream()
                        .flatMap(crossing ->
                                conflict.actions().stream().map(action -> Scenario.of(start, crossing, action))));
    }

    /**
     * The release of an only reference, against every two actions that need none. A thread that is paused in its last release has
     * decided on what it saw, and it can take the other thread two calls to make that wrong and leave no sign of it.
     */
    static List<Trace> finalReleases(Descriptor target) {
        return SharedState.ALL.stream()
                .flatMap(conflict -> conflict.actions().stream()
                        .flatMap(first -> conflict.actions().stream().map(second -> List.of(first, second)))
                        .map(pair -> new Scenario(conflict.starts().get(0), List.of(List.of(RELEASE), pair))))
                .flatMap(scenario -> scenario.on(target, 1).stream())
                .distinct()
                .toList();
    }

    /** For each conflict, three threads that all cross its first boundary. */
    static List<Trace> threeThreads(Descriptor target) {
        return SharedState.ALL.stream()
                .map(conflict -> conflict.starts().get(0))
                .map(start -> new Scenario(
                        start, Collections.nCopies(3, start.crossings().subList(0, 1))))
                .flatMap(scenario -> scenario.on(target).stream())
                .toList();
    }

    /** The main races on counts and weak slots, few enough for real threads to run each many times. */
    public static List<Trace> forStress(Descriptor target) {
        StartState fewest = StartState.at(StartCount.FEWEST);
        StartState empty = StartState.at(StartCount.EMPTY);
        StartState full = StartState.at(StartCount.FULL);
        return Stream.of(
                        Scenario.of(empty, RETAIN, RELEASE),
                        Scenario.of(empty, RELEASE, RELEASE),
                        Scenario.of(empty, MAKE_RAW, RELEASE),
                        Scenario.of(empty, RELEASE, RELEASE_THE_REST),
                        Scenario.of(full, RETAIN, READ_COUNT),
                        Scenario.of(full, MAKE_RAW, RETAIN),
                        Scenario.of(full, LOAD, RELEASE),
                        Scenario.of(fewest, RELEASE, RELEASE),
                        Scenario.of(fewest, LOAD, RELEASE),
                        Scenario.of(fewest, STORE_OTHER, STORE_CROSSING),
                        Scenario.of(fewest, COPY, STORE_OTHER),
                        Scenario.of(fewest, MOVE, STORE_OTHER))
                .flatMap(scenario -> scenario.on(target).stream())
                .toList();
    }

    /** Each conflicting pair at each boundary. */
    static List<Trace> matrix(Descriptor target) {
        return atEachStart(
                target,
                (conflict, start) -> conflict.actions().stream()
                        .flatMap(one -> conflict.actions().stream().map(other -> Scenario.of(start, one, other))));
    }

    /** What Lincheck gives a second opinion on in every check: a transcription, a borrow, and a weak load against the last release. */
    static List<Trace> forLincheck(Descriptor target) {
        return Stream.of(
                        Scenario.of(StartState.at(StartCount.FULL), RETAIN, RETAIN),
                        Scenario.of(StartState.at(StartCount.FULL), RETAIN, RELEASE),
                        Scenario.of(StartState.at(StartCount.EMPTY), RELEASE, RELEASE),
                        Scenario.of(StartState.at(StartCount.EMPTY), RETAIN, RELEASE),
                        Scenario.of(StartState.at(StartCount.FEWEST), LOAD, RELEASE))
                .flatMap(scenario -> scenario.on(target).stream())
                .map(trace -> trace.withSchedule(JvmRaces.LINCHECK))
                .toList();
    }

    private static List<Trace> atEachStart(
            Descriptor target, BiFunction<SharedState, StartState, Stream<Scenario>> family) {
        return SharedState.ALL.stream()
                .flatMap(conflict -> conflict.starts().stream().flatMap(start -> family.apply(conflict, start)))
                .distinct()
                .flatMap(scenario -> scenario.on(target).stream())
                .distinct()
                .toList();
    }
}
