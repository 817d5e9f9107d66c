package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.model.exact.Boundary;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** How much was judged, how often each rule could have been broken, and how often each rare path was taken. */
@SuppressWarnings("EnumOrdinal") // it is counted into at every event, and never stored
public final class Coverage implements Serializable {
    /** The totals of a run. */
    public enum Count {
        /** Sequential traces that passed. */
        TRACES,
        /** Their top-level steps. A bulk step counts once, and the clean-up not at all. */
        STEPS,
        /** Traces with threads, passed or failed. */
        SCENARIOS,
        /** Those of them whose schedules were only sampled. */
        SAMPLED,
        /** The histories of those. */
        SAMPLES,
        /** Those of them that the monitor gave up on. */
        UNDECIDED_SAMPLES,
        /** Further samples, which the target watched only for a bad end or a new result. */
        SCREENED,
        /** Scenarios that ran on real threads, under no chosen schedule. They are not among those that are {@link #SAMPLED}. */
        STRESSED,
        /** The runs of those. */
        STRESS_RUNS,
        /** Histories of traces with threads, undecided ones included. */
        INTERLEAVINGS,
        /** Scenarios whose schedules with two forced switches were all tried. */
        WITH_TWO_SWITCHES,
        /** Races that were searched for stale reads and spurious failures. They are not among the scenarios. */
        RELAXED_RACES,
        /** Their schedules with one or more of those. */
        RELAXED_SCHEDULES,
        /** Races for which that search came to no verdict. */
        UNDECIDED_ORDERS,
        /** Scenarios that a slow scheduler had to take. */
        HANDED_OVER,
        /** Traces that broke a rule, before grouping. */
        FAILED,
        /** Traces that need what the target lacks. */
        UNSUPPORTED,
        /** Traces that the model could not follow to the end, and races that were not fully explored. */
        UNDECIDED,
        /** Traces left out because they hold all the operations of a hang already found. */
        AVOIDED
    }

    private final long[] counts = new long[Count.values().length];
    private final long[] rules = new long[Rule.values().length];
    private final long[] boundaries = new long[Boundary.values().length];

    private final Map<String, Long> undecidedTraces = new LinkedHashMap<>();
    private final Map<String, Long> undecidedRaces = new LinkedHashMap<>();

    private final Map<String, Long> notes = new LinkedHashMap<>();
    private final Set<Op> operations = EnumSet.noneOf(Op.class);
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final Set<String> toleratedRaces = new TreeSet<>();
    private final Set<String> pairsSeen = new HashSet<>();
    private final Set<String> pairsTried = new HashSet<>();

    synchronized void add(Reach reach) {
        add(Count.WITH_TWO_SWITCHES, reach.twoSwitches() ? 1 : 0);
        add(Count.SCREENED, reach.screened());
        add(Count.HANDED_OVER, reach.slow() ? 1 : 0);
        Optional.ofNullable(reach.note()).ifPresent(note -> notes.merge(note, 1L, Long::sum));
        pairsSeen.addAll(reach.pairsSeen());
        pairsSeen.addAll(reach.pairsTried());
        pairsTried.addAll(reach.pairsTried());
    }

    synchronized void undecidedOrders(String reason) {
        add(Count.UNDECIDED_ORDERS, 1);
        notes.merge("not checked for memory orders, because " + reason, 1L, Long::sum);
    }

    /** How many races each note about a scheduler applies to. */
    public synchronized Map<String, Long> notes() {
        return new LinkedHashMap<>(notes);
    }

    synchronized void toleratedRace(String places) {
        toleratedRaces.add(places);
    }

    /** The places of the data races that were seen and may be harmless, sorted. */
    public synchronized List<String> toleratedRaces() {
        return List.copyOf(toleratedRaces);
    }

    /** See {@link Reach}. */
    public synchronized int pairsSeen() {
        return pairsSeen.size();
    }

    public synchronized int pairsTried() {
        return pairsTried.size();
    }

    /** The conflicting pairs that no complete search tried, sorted. */
    public synchronized List<String> pairsNotTried() {
        return pairsSeen.stream()
                .filter(pair -> !pairsTried.contains(pair))
                .sorted()
                .toList();
    }

    void called(Step.Call call) {
        operations.add(call.op());
        traits.addAll(call.traits());
    }

    public synchronized boolean wasCalled(Op op) {
        return operations.contains(op);
    }

    public synchronized boolean wasUsed(Trait trait) {
        return traits.contains(trait);
    }

    synchronized void undecidedTrace(String reason) {
        add(Count.UNDECIDED, 1);
        undecidedTraces.merge(reason, 1L, Long::sum);
    }

    /** How many of the undecided traces are sequential, for each reason. */
    public synchronized Map<String, Long> undecidedTraces() {
        return new LinkedHashMap<>(undecidedTraces);
    }

    synchronized void undecidedRace(String reason) {
        add(Count.UNDECIDED, 1);
        undecidedRaces.merge(reason, 1L, Long::sum);
    }

    /** How many of the undecided traces are races, for each reason. */
    public synchronized Map<String, Long> undecidedRaces() {
        return new LinkedHashMap<>(undecidedRaces);
    }

    public void add(Count count, long more) {
        counts[count.ordinal()] += more;
    }

    public void tested(Rule rule) {
        rules[rule.ordinal()]++;
    }

    void crossed(Boundary boundary) {
        boundaries[boundary.ordinal()]++;
    }

    public synchronized void add(Coverage other) {
        other.notes.forEach((note, races) -> notes.merge(note, races, Long::sum));
        toleratedRaces.addAll(other.toleratedRaces);
        operations.addAll(other.operations);
        traits.addAll(other.traits);
        pairsSeen.addAll(other.pairsSeen);
        pairsTried.addAll(other.pairsTried);
        other.undecidedTraces.forEach((reason, traces) -> undecidedTraces.merge(reason, traces, Long::sum));
        other.undecidedRaces.forEach((reason, races) -> undecidedRaces.merge(reason, races, Long::sum));
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
        Arrays.setAll(rules, i -> rules[i] + other.rules[i]);
        Arrays.setAll(boundaries, i -> boundaries[i] + other.boundaries[i]);
    }

    public long of(Count count) {
        return counts[count.ordinal()];
    }

    public long of(Rule rule) {
        return rules[rule.ordinal()];
    }

    public long of(Boundary boundary) {
        return boundaries[boundary.ordinal()];
    }
}
