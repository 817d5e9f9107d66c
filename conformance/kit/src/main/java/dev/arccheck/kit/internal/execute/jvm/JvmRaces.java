package dev.arccheck.kit.internal.execute.jvm;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.SerialRun;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.explorer.CannotFollow;
import dev.arccheck.kit.internal.execute.explorer.Copies;
import dev.arccheck.kit.internal.execute.explorer.Explorer;
import dev.arccheck.kit.internal.execute.lincheck.Agent;
import dev.arccheck.kit.internal.execute.lincheck.ModelChecker;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives each race of a JVM runtime to the explorer, to Lincheck, or to both. Lincheck takes what the explorer cannot follow.
 * It also gives a second opinion on a race whose schedule line asks for one, and in a deep search.
 */
public final class JvmRaces {
    /** The schedule line that asks for Lincheck. */
    public static final String LINCHECK = "lincheck";

    private final RuntimeProvider provider;
    private final Copies copies;
    private final OwnThreads ownThreads;
    private final Consumer<@Nullable Progress> watch;
    private @Nullable Explorer explorer;

    private @Nullable CannotFollow cannotOpen;

    JvmRaces(RuntimeProvider provider, Copies copies, OwnThreads ownThreads, Consumer<@Nullable Progress> watch) {
        this.provider = provider;
        this.copies = copies;
        this.ownThreads = ownThreads;
        this.watch = watch;
    }

    /** With {@code locates}, a hang that needs no switch is tried with no scheduler too, which takes seconds. */
    Exploration explore(Program program, Effort effort, boolean locates, Predicate<List<Event>> acceptable) {
        Searches searches = new Searches(program, locates, acceptable);
        Exploration first;
        try {
            first = searches.byExplorer(effort);
        } catch (CannotFollow unknown) {
            String reason = "the explorer cannot follow the runtime: " + unknown.getMessage();
            return effort instanceof Depth depth
                    ? searches.byLincheck(depth == Depth.TWO_SWITCHES ? Depth.QUICK : depth)
                            .with(Reach.handedOver("left to Lincheck, because " + reason))
                    : Exploration.of(0).with(Reach.handedOver("not sampled, because " + reason));
        }
        if (searches.rejected != null
                || !((effort instanceof Depth && LINCHECK.equals(program.schedule())) || effort.reaches(Depth.DEEP))) {
            Agent.idle();
            return first;
        }
        try {
            Exploration second = searches.byLincheck(effort.reaches(Depth.DEEP) ? Depth.DEEP : Depth.QUICK);
            return second.after(first.histories() + second.histories())
                    .withSchedule(searches.rejected != null ? LINCHECK : null)
                    .with(first.reach().noting("also searched by Lincheck"));
        } catch (Undecided | ToolException e) {
            if (searches.rejected != null) {
                throw e;
            }
            return first.with(first.reach().noting("searched by the explorer alone, because " + e.getMessage()));
        }
    }

    /**
     * The searches of one race. A scheduler rewrites the runtime, and so can change what it does. If a failure needs no switch it
     * must therefore show with no scheduler as well, or it is the scheduler's.
     */
    private final class Searches {
        private static final String ONLY_SCHEDULED =
                "a failure that needs no switch does not show without the scheduler";

        private final Program program;
        private final boolean locates;
        private final Predicate<List<Event>> acceptable;

        /** The last history, if it was not acceptable. */
        @Nullable
        List<Event> rejected;

        Searches(Program program, boolean locates, Predicate<List<Event>> acceptable) {
            this.program = program;
            this.locates = locates;
            this.acceptable = acceptable;
        }

        Exploration byExplorer(Effort effort) {
            return confirmed(explorer().explore(program, effort, this::offer))
                    .orElseThrow(() -> new CannotFollow(ONLY_SCHEDULED));
        }

        Exploration byLincheck(Depth depth) {
            return confirmed(new ModelChecker(program, provider, ownThreads, watch).explore(depth, this::offer))
                    .orElseThrow(() -> new Undecided("under Lincheck, " + ONLY_SCHEDULED));
        }

        private boolean offer(List<Event> history) {
            rejected = acceptable.test(history) ? null : history;
            return rejected == null;
        }

        private Optional<Exploration> confirmed(Exploration found) {
            List<Event> scheduled = rejected;
            if (scheduled == null || !found.needsNoSwitch() || (RaceRun.hangs(scheduled) && !locates)) {
                return Optional.of(found);
            }
            List<Event> plain =
                    SerialRun.historyUpToHang(program, provider, SerialRun.order(program, scheduled), watch);
            if (plain.equals(scheduled) || (RaceRun.hangs(plain) && RaceRun.hangs(scheduled))) {
                return Optional.of(found);
            } else if (offer(plain)) {
                return Optional.empty();
            }
            // It is this history that is reported. The stacks are the other's, and fit only if both got as far.
            return Optional.of(
                    plain.size() == scheduled.size() || (completed(plain) && completed(scheduled))
                            ? found
                            : found.withStacks(List.of()));
        }

        private static boolean completed(List<Event> history) {
            return history.get(history.size() - 1).equals(Event.End.COMPLETED);
        }
    }

    /** Where the lock was taken that a sequential program waits for. Only the explorer sees that, so its steps are run as a thread. */
    List<CallStack> whoLocked(Program program) {
        Program onThread = new Program(
                List.of(), List.of(program.before()), null, List.of(), List.of(), false, program.movesEndSource());
        try {
            return explorer().explore(onThread, Depth.QUICK, history -> false).stacks().stream()
                    .filter(stack -> stack.role() == CallStack.Role.LOCKED)
                    .toList();
        } catch (CannotFollow | Undecided unknown) {
            return List.of();
        }
    }

    private Explorer explorer() {
        if (cannotOpen != null) {
            throw cannotOpen;
        }
        try {
            explorer = explorer == null ? new Explorer(copies, watch) : explorer;
            return explorer;
        } catch (CannotFollow unknown) {
            cannotOpen = unknown;
            throw unknown;
        }
    }

    void close() {
        Optional.ofNullable(explorer).ifPresent(Explorer::close);
    }
}
