package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.SerialRun;
import dev.arccheck.kit.internal.execute.order.Finding;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    private static final int MOST_FIELDS_NAMED = 5;

    private final RuntimeProvider provider;
    private final StaticState statics;
    private final OwnThreads ownThreads = new OwnThreads();
    private final Consumer<@Nullable Progress> watch;
    private final List<RaceThread> threads = new ArrayList<>();

    /**
     * Loads the copy.
     *
     * @param opener makes the provider from the classes of a loader
     * @param watch is given each run in progress, and null after it
     * @throws CannotFollow if the copy cannot be made
     */
    public Explorer(
            ClassLoader source, Function<ClassLoader, RuntimeProvider> opener, Consumer<@Nullable Progress> watch) {
        this.watch = watch;
        Members members = new Members(source);
        ProbedLoader loader = new ProbedLoader(source, classFile -> ProbeInserter.insert(classFile, members));
        statics = loader.statics;
        provider = ownThreads.watch(() -> loader.open(opener));
    }

    /**
     * Stops at the first history that is not acceptable.
     *
     * @throws Undecided if there is none, but some schedules with one switch were not tried
     * @throws CannotFollow if the runtime does what has no model here
     */
    public Exploration explore(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        return explore(program, effort, acceptable, true);
    }

    /** The same. Without pruning it switches at every access, which shows whether pruning loses anything. */
    public Exploration explore(Program program, Effort effort, Predicate<List<Event>> acceptable, boolean prunes) {
        Matcher saved = SAVED.matcher(requireNonNullElse(program.schedule(), ""));
        int needed = saved.matches() ? Integer.parseInt(saved.group(1)) : 1;
        int most = Math.max(
                needed,
                switch (effort) {
                    case QUICK -> 1;
                    case TWO_SWITCHES -> 2;
                    case DEEP -> 3;
                    case ENDLESS -> MOST_SWITCHES;
                });
        Race race = new Race(program);
        Search search = new Search(schedule -> race.run(schedule, List.of(), null), acceptable, prunes);
        int switches = 0;
        while (switches <= most
                && search.offerAll(switches, switches <= needed ? MOST_WITH_ONE_SWITCH : budget(effort))) {
            if (switches > 0 && (search.unordered != null || search.strayedAt != null)) {
                break;
            } else if (switches == 1 && most > 1 && !race.returnsAreFree) {
                // One switch is searched again, with free returns, which count as a second.
                race.returnsAreFree = true;
            } else {
                switches++;
            }
        }
        Reach reach = new Reach(switches > 2, false, null, search.pairsSeen, search.pairsTried);
        String words = race.returnsAreFree ? "switches " + Math.max(2, switches) : null;
        if (search.rejected != null) {
            return race.narrate(search, search.rejected, words).with(reach);
        }
        // A wrong result says more than the missing order behind it, so that is offered only when no schedule has shown
        // one.
        if (search.unordered != null) {
            Narrator narrator = new Narrator(false);
            Search.Run run = race.run(search.unordered.schedule(), List.of(), narrator);
            Optional<Finding> finding = run.scheduler().orders.failure();
            if (finding.isEmpty()) {
                throw new Undecided("a missing memory order did not show again under the same schedule"
                        + race.likelyCause(search.unordered.accesses().staticsWritten()));
            }
            int position = finding.get().position();
            List<Event> history = new ArrayList<>(run.history().subList(0, position));
            history.add(finding.get().event());
            narrator.switches.removeIf(place -> place.position() > position);
            boolean unused = acceptable.test(history);
            return new Exploration(search.histories + 1, narrator.switches, words, reach).foundBy(Finder.EXPLORER);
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

    private static long budget(Effort effort) {
        return switch (effort) {
            case QUICK, TWO_SWITCHES -> MOST_WITH_MORE;
            case DEEP -> MOST_WHEN_DEEP;
            case ENDLESS -> Integer.MAX_VALUE;
        };
    }

    private void startThreads(int count) {
        while (threads.size() < count) {
            threads.add(new RaceThread(threads.size() + 1));
            threads.get(threads.size() - 1).start();
        }
    }

    /** The runs of one search. */
    private final class Race {
        private final Program program;

        /** See {@link Scheduler#offerTurnBack}. It more than doubles the schedules, so a search with one switch does without. */
        boolean returnsAreFree;

        Race(Program program) {
            this.program = program;
        }

        /** Runs the rejected schedule again, to say where its threads were switched and where it went wrong. */
        Exploration narrate(Search search, Search.Run rejected, @Nullable String words) {
            Narrator narrator = new Narrator(rejected.hangs());
            Search.Run run = run(search.schedule(), List.of(), narrator);
            Exploration found = new Exploration(search.histories, narrator.switches, words)
                    .withStacks(narrator.stacks(run.scheduler().accesses, run.failedAt()))
                    .foundBy(Finder.EXPLORER);
            // A thread that hangs gives way to the others, but may hang just the same if it does not.
            boolean needsNoSwitch = !rejected.scheduler().interleaved
                    || (rejected.hangs()
                            && run(List.of(), SerialRun.order(program, rejected.history()), null)
                                    .hangs());
            return needsNoSwitch ? found.needingNoSwitch() : found;
        }

        /** Why two runs differ, as the end of a sentence. It names the static fields that a run changes, with those given. */
        String likelyCause(Stream<String> written) {
            List<String> fields = Stream.concat(
                            written, statics.changedBy(() -> run(List.of(), List.of(), null)).stream())
                    .distinct()
                    .limit(MOST_FIELDS_NAMED)
                    .toList();
            return fields.isEmpty()
                    ? "; it may depend on a clock, on random numbers or on identity hashes"
                    : "; it keeps static state in " + String.join(", ", fields);
        }

        Search.Run run(List<Departure> schedule, List<Integer> serialOrder, @Nullable Narrator narrator) {
            startThreads(program.threads().size());
            try {
                Search.Run run = ownThreads.watch(() -> runOnce(schedule, serialOrder, narrator));
                ownThreads.complaint().ifPresent(complaint -> {
                    throw new CannotFollow(complaint);
                });
                return run.scheduler().classInitialized ? run(schedule, serialOrder, narrator) : run;
            } catch (CannotFollow unknown) {
                // A thread may be blocked for good.
                close();
                throw unknown;
            } finally {
                watch.accept(null);
            }
        }

        private Search.Run runOnce(List<Departure> schedule, List<Integer> serialOrder, @Nullable Narrator narrator) {
            Scheduler scheduler =
                    new Scheduler(threads.subList(0, program.threads().size()), schedule, serialOrder, narrator);
            RaceRun run = new RaceRun(program, provider::create, event -> {
                if (event.thread() != 0 && !(event instanceof Event.End)) {
                    scheduler.requireRunning();
                    if (returnsAreFree
                            && event instanceof Event.Call call
                            && call.step().line() != Step.CLEAN_UP) {
                        scheduler.offerTurnBack();
                    }
                    scheduler.access(Site.EVENT, 0, Mode.EVENT, Site.EVENT);
                }
                scheduler.orders.observe(event);
                if (event.thread() == 0) {
                    AfterJoin.follow(scheduler.orders.followsMainThread() ? scheduler : null);
                }
                if (narrator != null) {
                    narrator.observe(event);
                }
            });
            watch.accept(run);
            run.play(Interpreter::before, Explorer::triage);
            if (!run.isOver()) {
                scheduler.run(thread -> {
                    run.play(interpreter -> interpreter.thread(thread), thrown -> {
                        triage(thrown);
                        scheduler.requireRunning();
                    });
                    if (run.isOver()) {
                        scheduler.stop();
                    }
                });
            }
            if (scheduler.isDeadlocked()) {
                run.hung();
            }

            try {
                run.play(Interpreter::after, Explorer::triage);
            } finally {
                AfterJoin.follow(null);
            }
            List<Event> history = run.history();
            if (history.get(history.size() - 1).equals(Event.End.COMPLETED)) {
                history.addAll(history.size() - 1, scheduler.orders.notes());
            }
            return new Search.Run(scheduler, history, narrator == null ? Optional.empty() : run.failedAt());
        }
    }

    private static void triage(Throwable thrown) {
        if (thrown instanceof CannotFollow unknown) {
            throw unknown;
        }
        if (thrown instanceof VerifyError || thrown instanceof UnsatisfiedLinkError) {
            throw new CannotFollow("its rewritten classes do not run: " + thrown);
        }
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
        threads.clear();
    }
}
