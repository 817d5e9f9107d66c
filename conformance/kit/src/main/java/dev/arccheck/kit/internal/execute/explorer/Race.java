package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.kit.internal.execute.SerialRun;
import dev.arccheck.kit.internal.execute.order.Finding;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one program. */
final class Race {
    private static final int MOST_FIELDS_NAMED = 5;

    private final RuntimeCopy copy;
    private final Program program;

    /** See {@link Scheduler#offerTurnBack}. It more than doubles the schedules, so a search with one switch does without. */
    boolean returnsAreFree;

    Race(RuntimeCopy copy, Program program) {
        this.copy = copy;
        this.program = program;
    }

    /** Runs the rejected schedule again, to say where its threads were switched and where it went wrong. */
    Exploration narrate(Plan plan, Search.Run rejected, long histories, @Nullable String words) {
        Narrator narrator = new Narrator(rejected.hangs());
        Search.Run run = run(plan, narrator);
        Exploration found = new Exploration(histories, narrator.switches, words)
                .withStacks(narrator.stacks(run.scheduler().accesses, run.failedAt()))
                .foundBy(Finder.EXPLORER);
        // A thread that hangs gives way to the others, but may hang just the same if it does not.
        boolean needsNoSwitch = !rejected.scheduler().interleaved
                || (rejected.hangs()
                        && run(Plan.inTurn(SerialRun.order(program, rejected.history())), null)
                                .hangs());
        return needsNoSwitch && rejected.scheduler().orders.relaxations().isEmpty() ? found.needingNoSwitch() : found;
    }

    /** Runs a schedule again whose declared memory orders broke a rule, and offers its history up to that. */
    Exploration offerUnordered(
            Plan plan, Accesses accesses, long histories, @Nullable String words, Predicate<List<Event>> acceptable) {
        Narrator narrator = new Narrator(false);
        Search.Run run = run(plan, narrator);
        Finding finding = run.scheduler()
                .orders
                .failure()
                .orElseThrow(() -> new Undecided("a missing memory order did not show again under the same schedule"
                        + likelyCause(accesses.staticsWritten())));
        List<Event> history = run.scheduler().orders.upTo(finding, run.history());
        narrator.switches.removeIf(place -> place.position() > finding.position());
        boolean unused = acceptable.test(history);
        return new Exploration(histories + 1, narrator.switches, words).foundBy(Finder.EXPLORER);
    }

    /** Why two runs differ, as the end of a sentence. It names the static fields that a run changes, with those given. */
    String likelyCause(Stream<String> written) {
        List<String> fields = Stream.concat(
                        written, copy.statics.changedBy(() -> run(Plan.of(List.of()), null)).stream())
                .distinct()
                .limit(MOST_FIELDS_NAMED)
                .toList();
        return fields.isEmpty()
                ? "; it may depend on a clock, on random numbers or on identity hashes"
                : "; it keeps static state in " + String.join(", ", fields);
    }

    Search.Run run(Plan plan, @Nullable Narrator narrator) {

        try {
            Search.Run run = copy.ownThreads.watch(() -> runOnce(plan, narrator));
            copy.ownThreads.complaint().ifPresent(complaint -> {
                throw new CannotFollow(complaint);
            });
            return run.scheduler().classInitialized ? run(plan, narrator) : run;
        } catch (CannotFollow unknown) {
            // A thread may be blocked for good.
            copy.close();
            throw unknown;
        } finally {
            copy.watch.accept(null);
        }
    }

    private Search.Run runOnce(Plan plan, @Nullable Narrator narrator) {
        Scheduler scheduler = new Scheduler(copy.threads(program.threads().size()), plan, narrator);
        RaceRun run = new RaceRun(program, copy.provider::create, event -> {
            if (event.thread() != 0 && !(event instanceof Event.End)) {
                scheduler.requireRunning();
                if (returnsAreFree
                        && event instanceof Event.Call call
                        && call.step().line() != Step.CLEAN_UP) {
                    scheduler.offerTurnBack();
                }
                scheduler.beforeEvent(event);
            }
            scheduler.orders.observe(event);
            if (event.thread() == 0) {
                AfterJoin.follow(scheduler.orders.followsMainThread() ? scheduler : null);
            }
            if (narrator != null) {
                narrator.observe(event);
            }
        });
        copy.watch.accept(run);
        run.play(Interpreter::before, Race::triage);
        if (!run.isOver()) {
            scheduler.run(thread -> {
                run.play(interpreter -> interpreter.thread(thread, scheduler::unscheduled), thrown -> {
                    triage(thrown);
                    scheduler.requireRunning();
                });
                if (run.isOver()) {
                    scheduler.stop();
                }
            });
        }
        copy.copies.pausedAt(scheduler.pausedAt);
        if (scheduler.isDeadlocked()) {
            run.hung();
        }

        try {
            run.play(Interpreter::after, Race::triage);
        } finally {
            AfterJoin.follow(null);
        }
        List<Event> history = scheduler.orders.annotated(run.history());
        return new Search.Run(scheduler, history, narrator == null ? Optional.empty() : run.failedAt());
    }

    private static void triage(Throwable thrown) {
        if (thrown instanceof CannotFollow unknown) {
            throw unknown;
        }
        if (thrown instanceof VerifyError || thrown instanceof UnsatisfiedLinkError) {
            throw new CannotFollow("its rewritten classes do not run: " + thrown);
        }
    }
}
