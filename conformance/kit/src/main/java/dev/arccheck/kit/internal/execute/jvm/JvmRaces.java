package dev.arccheck.kit.internal.execute.jvm;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.execute.explorer.CannotFollow;
import dev.arccheck.kit.internal.execute.explorer.Explorer;
import dev.arccheck.kit.internal.execute.explorer.SiteRecorder;
import dev.arccheck.kit.internal.execute.lincheck.Agent;
import dev.arccheck.kit.internal.execute.lincheck.ModelChecker;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Step;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
    private final Function<ClassLoader, RuntimeProvider> opener;
    private final OwnThreads ownThreads;
    private final Consumer<@Nullable Progress> watch;
    private @Nullable Explorer explorer;
    private @Nullable SiteRecorder sites;
    private @Nullable CannotFollow cannotOpen;

    JvmRaces(
            RuntimeProvider provider,
            Function<ClassLoader, RuntimeProvider> opener,
            OwnThreads ownThreads,
            Consumer<@Nullable Progress> watch) {
        this.provider = provider;
        this.opener = opener;
        this.ownThreads = ownThreads;
        this.watch = watch;
    }

    Exploration explore(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        boolean[] rejected = {false};
        Predicate<List<Event>> watched = history -> {
            rejected[0] = !acceptable.test(history);
            return !rejected[0];
        };
        ModelChecker lincheck = new ModelChecker(program, provider, ownThreads, watch);
        Exploration first;
        try {
            first = explorer().explore(program, effort, watched);
        } catch (CannotFollow unknown) {
            return lincheck.explore(effort == Effort.TWO_SWITCHES ? Effort.QUICK : effort, acceptable)
                    .with(Reach.handedOver("left to Lincheck, because the explorer cannot follow the runtime: "
                            + unknown.getMessage()));
        }
        if (rejected[0] || !(LINCHECK.equals(program.schedule()) || effort.compareTo(Effort.DEEP) >= 0)) {
            Agent.idle();
            return first;
        }
        try {
            Exploration second =
                    lincheck.explore(effort.compareTo(Effort.DEEP) >= 0 ? Effort.DEEP : Effort.QUICK, watched);
            return new Exploration(
                    first.histories() + second.histories(),
                    second.switches(),
                    rejected[0] ? LINCHECK : null,
                    first.reach().noting("also searched by Lincheck"));
        } catch (Undecided | ToolException e) {
            return first.with(first.reach().noting("searched by the explorer alone, because " + e.getMessage()));
        }
    }

    /** Where the lock was taken that a sequential program waits for. Only the explorer sees that, so its steps are run as a thread. */
    List<CallStack> whoLocked(Program program) {
        Program onThread = new Program(
                List.of(), List.of(program.before()), null, List.of(), List.of(), false, program.movesEndSource());
        try {
            return explorer().explore(onThread, Effort.QUICK, history -> false).stacks().stream()
                    .filter(stack -> stack.role() == CallStack.Role.LOCKED)
                    .toList();
        } catch (CannotFollow | Undecided unknown) {
            return List.of();
        }
    }

    List<BitSet> sitesReached(List<Step> steps) {
        try {
            // The races of a runtime that only Lincheck can follow are too slow to derive by the thousand.
            explorer();
            sites = sites == null ? new SiteRecorder(provider.getClass().getClassLoader(), opener) : sites;
            return sites.sitesReached(steps, watch);
        } catch (CannotFollow unknown) {
            return List.of();
        }
    }

    private Explorer explorer() {
        if (cannotOpen != null) {
            throw cannotOpen;
        }
        try {
            explorer = explorer == null ? new Explorer(provider.getClass().getClassLoader(), opener, watch) : explorer;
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
