package dev.arccheck.kit.internal.execute.lincheck;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.SerialRun;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs one program with threads under every schedule of one switch, and then under some of more. */
public final class ModelChecker {
    private static final int MOST_WITH_ONE_SWITCH = 5_000;
    private static final int QUICK_WITH_MORE_FOR_THREE_THREADS = 100;
    private static final int DEEP_WITH_MORE = 2_000;

    /**
     * Lincheck takes a loop of so many iterations to be waiting, and switches. A low figure makes contended locks cheap,
     * but hides what follows an honest loop from the one-switch schedules. So it is raised until no such loop is left.
     */
    private static final int FEWEST_SPINS = 32;

    private static final int MOST_SPINS = 1 << 14;

    private static final String LONG_LOOP = "a call has a loop too long for Lincheck, which takes it for waiting";

    private final Program program;
    private final RuntimeProvider provider;
    private final Consumer<@Nullable Progress> watch;
    private final OwnThreads ownThreads;
    private long histories;

    /**
     * Prepares to explore a program.
     *
     * @param watch is given what runs on the calling thread, where Lincheck would not notice a hang, and null after it
     */
    public ModelChecker(
            Program program, RuntimeProvider provider, OwnThreads ownThreads, Consumer<@Nullable Progress> watch) {
        this.ownThreads = ownThreads;
        this.program = program;
        this.provider = provider;
        this.watch = watch;
    }

    /**
     * Stops at the first history that is not acceptable.
     *
     * @throws Undecided if there is none, but some schedules with one switch were not tried
     */
    public Exploration explore(Depth depth, Predicate<List<Event>> acceptable) {
        return explore(MOST_WITH_ONE_SWITCH, depth, acceptable);
    }

    Exploration explore(int mostWithOneSwitch, Depth depth, Predicate<List<Event>> acceptable) {
        int threads = program.threads().size();
        long more = switch (depth) {
            case QUICK -> threads > 2 ? QUICK_WITH_MORE_FOR_THREE_THREADS : 0;
            case TWO_SWITCHES, DEEP -> DEEP_WITH_MORE;
            case ENDLESS -> Long.MAX_VALUE;
        };
        try {
            Agent.install();
            Optional<Exploration> exploration = Optional.empty();
            for (int spins = FEWEST_SPINS; exploration.isEmpty(); spins *= 8) {
                try (Schedules schedules = new Schedules(threads, spins)) {
                    exploration = search(schedules, mostWithOneSwitch, more, spins < MOST_SPINS, acceptable);
                }
            }
            return exploration.get().foundBy(Finder.LINCHECK);
        } catch (ReflectiveOperationException | IllegalStateException | LinkageError e) {
            throw new ToolException("Lincheck failed", e);
        }
    }

    /** Gives nothing if it should start again with more spins. */
    private Optional<Exploration> search(
            Schedules schedules,
            int mostWithOneSwitch,
            long more,
            boolean mayRestart,
            Predicate<List<Event>> acceptable)
            throws IllegalAccessException {
        histories = 0;
        long beyond = 0;
        boolean longLoop = false;
        while (schedules.next()) {
            if ((schedules.switches() > 1 || histories >= mostWithOneSwitch) && ++beyond > more) {
                if (schedules.switches() <= 1) {
                    throw new Undecided(
                            "it has more schedules with one switch than the " + histories + " that were tried");
                }
                break;
            }
            Execution execution = begin(event -> {});
            if (histories++ == 0) {
                Agent.instrument(execution.runtime());
            }
            if (execution.run.isOver()) {
                boolean unused = acceptable.test(execution.run.history());
                break;
            }
            ownThreads.complaint().ifPresent(complaint -> {
                throw new Undecided(complaint);
            });
            boolean finished = schedules.run(execution::thread);
            if (schedules.switches() == 0 && !(finished && execution.isSerial()) && !execution.run.isOver()) {
                if (mayRestart) {
                    return Optional.empty();
                }
                longLoop = true;
                if (schedules.endedInLongLoop()) {
                    return Optional.of(withoutLincheck(execution.run.historySoFar(), acceptable));
                }
            }
            if (!finished) {
                execution.run.hung();
            }
            watched(execution, execution::after);
            if (!acceptable.test(execution.run.history())) {
                Exploration found = new Exploration(histories, switches(schedules), null);
                boolean needsNoSwitch = found.switches().isEmpty() && schedules.switches() == 0 && execution.isSerial();
                return Optional.of(needsNoSwitch ? found.needingNoSwitch() : found);
            }
        }
        Optional<String> gap =
                longLoop ? Optional.of(LONG_LOOP) : schedules.unseenCall().or(ownThreads::complaint);
        if (gap.isPresent()) {
            throw new Undecided(gap.get());
        }
        return Optional.of(Exploration.of(histories));
    }

    /** Tells an endless loop from one that is only too long for Lincheck, by running the threads to their ends in turn. */
    private Exploration withoutLincheck(List<Event> sofar, Predicate<List<Event>> acceptable) {
        List<Integer> order = SerialRun.order(program, sofar);
        if (acceptable.test(SerialRun.history(program, provider, order, watch))) {
            throw new Undecided(LONG_LOOP);
        }
        return Exploration.of(histories);
    }

    private List<Exploration.Switch> switches(Schedules schedules) {
        List<Integer> stamps = new ArrayList<>();
        Execution again = begin(event -> stamps.add(event.thread() == 0 ? Integer.MIN_VALUE : schedules.now()));
        return Switches.of(schedules.rerun(again::thread), stamps);
    }

    private Execution begin(Consumer<Event> observer) {
        Execution execution = ownThreads.watch(() -> new Execution(program, provider, observer));
        watched(execution, execution::before);
        return execution;
    }

    private void watched(Execution execution, Runnable part) {
        watch.accept(execution.run);
        try {
            ownThreads.watch(() -> {
                part.run();
                return execution;
            });
        } finally {
            watch.accept(null);
        }
    }
}
