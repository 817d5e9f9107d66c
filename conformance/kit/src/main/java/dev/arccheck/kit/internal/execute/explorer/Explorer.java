package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explores the schedules of races, on a copy of the runtime that has probes in it. It is used from one thread. */
public final class Explorer implements AutoCloseable {
    /** The schedule line of a race that took two switches to show, or more. */
    private static final Pattern SAVED = Pattern.compile("switches ([1-9])");

    private static final int MOST_WITH_ONE_SWITCH = 50_000;
    private static final int MOST_WITH_MORE = 5_000;
    private static final int MOST_WHEN_DEEP = 30_000;
    private static final int MOST_SWITCHES = 9;

    private final RuntimeCopy copy;

    /**
     * Loads the copy.
     *
     * @param watch is given each run in progress, and null after it
     * @throws CannotFollow if the copy cannot be made
     */
    public Explorer(Copies copies, Consumer<@Nullable Progress> watch) {
        copy = new RuntimeCopy(copies, watch);
    }

    /**
     * Stops at the first history that is not acceptable.
     *
     * @throws Undecided if there is none, but some schedules with one switch were not tried
     * @throws CannotFollow if the runtime does what has no model here
     */
    public Exploration explore(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        if (effort instanceof Sampling sampling) {
            Contention contention = new Contention(sampling.focus());
            List<Plan> plans =
                    new ArrayList<>(program.schedule() != null || sampling.samples() == 0 ? saved(program) : List.of());
            IntStream.range(0, sampling.samples())
                    .forEach(sample ->
                            plans.add(Plan.of(() -> new SampledStrategy(sampling.seed(), sample, contention))));
            if (sampling.seeksRelaxations()) {
                plans.replaceAll(plan -> plan.relaxedBy(requireNonNullElse(plan.relaxations(), List.of())));
            }
            List<Alternative> alternatives = new ArrayList<>();
            return follow(program, plans, acceptable, alternatives)
                    .orElseGet(() -> Exploration.of(plans.size())
                            .with(Reach.ofSamples(contention.places(), 0).with(alternatives)));
        }
        return follow(program, program.schedule() == null ? List.of() : saved(program), acceptable, new ArrayList<>())
                .orElseGet(() -> explore(program, (Depth) effort, acceptable, true));
    }

    private static List<Plan> saved(Program program) {
        return Schedule.parse(program.schedule()).map(Plan::of).stream().toList();
    }

    /** Gives nothing unless one of the plans breaks a rule. It adds the alternatives that the runs allow. */
    private Optional<Exploration> follow(
            Program program, List<Plan> plans, Predicate<List<Event>> acceptable, List<Alternative> alternatives) {
        Race race = new Race(copy, program);
        Scheduler unordered = null;
        for (int tried = 1; tried <= plans.size(); tried++) {
            Search.Run run = race.run(plans.get(tried - 1), null);
            if (!acceptable.test(run.history())) {
                Schedule taken = run.scheduler().taken();
                return Optional.of(race.narrate(Plan.of(taken), run, tried, taken.words()));
            } else if (unordered == null && run.scheduler().orders.failure().isPresent()) {
                unordered = run.scheduler();
            }
            if (plans.get(tried - 1).relaxations() != null) {
                alternatives.addAll(
                        run.scheduler().orders.alternatives(run.scheduler().taken()));
            }
        }
        return Optional.ofNullable(unordered)
                .map(first -> race.offerUnordered(
                        Plan.of(first.taken()),
                        first.accesses,
                        plans.size(),
                        first.taken().words(),
                        acceptable));
    }

    /** The complete search alone. Without pruning it switches at every access, which shows whether pruning loses anything. */
    public Exploration explore(Program program, Depth depth, Predicate<List<Event>> acceptable, boolean prunes) {
        Matcher saved = SAVED.matcher(requireNonNullElse(program.schedule(), ""));
        int needed = saved.matches() ? Integer.parseInt(saved.group(1)) : 1;
        int most = Math.max(
                needed,
                switch (depth) {
                    case QUICK -> 1;
                    case TWO_SWITCHES -> 2;
                    case DEEP -> 3;
                    case ENDLESS -> MOST_SWITCHES;
                });
        Race race = new Race(copy, program);
        Search search = new Search(schedule -> race.run(Plan.of(schedule), null), acceptable, prunes);
        int switches = 0;
        while (switches <= most
                && search.offerAll(switches, switches <= needed ? MOST_WITH_ONE_SWITCH : budget(depth))) {
            if (switches > 0 && (search.unordered != null || search.strayedAt != null)) {
                break;
            } else if (switches == 1 && most > 1 && !race.returnsAreFree) {
                // One switch is searched again, with free returns, which count as a second.
                race.returnsAreFree = true;
            } else {
                switches++;
            }
        }
        Reach reach = search.reach(switches > 2);
        String words = race.returnsAreFree ? "switches " + Math.max(2, switches) : null;
        if (search.rejected != null) {
            return race.narrate(Plan.of(search.schedule()), search.rejected, search.histories, words)
                    .with(reach);
        }
        // A wrong result says more than the missing order behind it, so that is offered only when no schedule has shown
        // one.
        if (search.unordered != null) {
            return race.offerUnordered(
                            Plan.of(search.unordered.schedule()),
                            search.unordered.accesses(),
                            search.histories,
                            words,
                            acceptable)
                    .with(reach);
        }
        String strayed = search.strayedAt == null
                ? null
                : "the runtime takes another path under the same schedule, after " + search.strayedAt
                        + race.likelyCause(Stream.empty());
        if (switches <= 1 && !race.returnsAreFree) {
            throw new Undecided(requireNonNullElse(
                    strayed,
                    "it has more schedules with one switch than the " + search.histories + " that were tried"));
        }
        return Exploration.of(search.histories)
                .with(
                        strayed == null
                                ? reach
                                : reach.noting("not searched in full beyond one switch, because " + strayed));
    }

    private static long budget(Depth depth) {
        return switch (depth) {
            case QUICK, TWO_SWITCHES -> MOST_WITH_MORE;
            case DEEP -> MOST_WHEN_DEEP;
            case ENDLESS -> Integer.MAX_VALUE;
        };
    }

    @Override
    public void close() {
        copy.close();
    }
}
