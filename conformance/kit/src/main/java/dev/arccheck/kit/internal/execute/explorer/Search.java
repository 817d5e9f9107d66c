package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.spec.history.Event;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The schedules of one race, those with the fewest preemptions first.
 *
 * <p>Suppose thread A was preempted, and B ran until A resumed. Preempting A later gives the same run for as long as A's
 * further accesses conflict with none of B's. So the next schedule preempts A just after the first one that does.
 */
final class Search {
    private static final int NEVER = Integer.MAX_VALUE / 2;

    /** Counting the pairs of sites that conflict takes the square of a run's length. */
    private static final int MOST_ACCESSES_COMPARED = 1_000;

    /** A path that depends on chance, or on what earlier runs left in static fields, is mostly taken again within a few tries. */
    private static final int TRIES_OF_A_SCHEDULE = 8;

    /** If it is not, then the run that the schedule was drawn from may have been the odd one. */
    private static final int TRIES_OF_A_SEARCH = 3;

    /** The accesses of an earlier run, so many of which come before the last departure of a schedule that was drawn from it. */
    private record Prefix(Accesses accesses, int length) {}

    /** A schedule that has been run. */
    record Run(Scheduler scheduler, List<Event> history, Optional<CallStack> failedAt) {
        boolean hangs() {
            return RaceRun.hangs(history);
        }
    }

    private final Function<List<Departure>, Run> runner;
    private final Predicate<List<Event>> acceptable;
    private final boolean prunes;
    private final List<Departure> schedule = new ArrayList<>();

    /** For each departure that preempts, how much later it must come to make a difference to any run below it. */
    private final Map<Integer, Integer> advance = new HashMap<>();

    // Each is the numbers of two sites.
    private final Set<Long> pairsSeen = new HashSet<>();
    private final Set<Long> pairsTried = new HashSet<>();
    long histories;

    /** The run whose history was not acceptable, once there has been one. */
    @Nullable
    Run rejected;

    /** The first schedule whose declared memory orders break a rule, and its accesses. Its history was offered without that. */
    record Unordered(List<Departure> schedule, Accesses accesses) {}

    @Nullable
    Unordered unordered;

    /** Where the runtime first left the path that a schedule was drawn for. The search is then not complete. */
    @Nullable
    String strayedAt;

    /** The whole of the latest run with no departure. Each round of the search begins with another, which must be the same. */
    private @Nullable Prefix byDefault;

    private long limit;

    Search(Function<List<Departure>, Run> runner, Predicate<List<Event>> acceptable, boolean prunes) {
        this.runner = runner;
        this.acceptable = acceptable;
        this.prunes = prunes;
    }

    Reach reach(boolean twoSwitches) {
        return Reach.ofSearch(twoSwitches, named(pairsSeen), named(pairsTried));
    }

    private static Set<String> named(Set<Long> pairs) {
        return pairs.stream()
                .map(pair -> Site.at((int) (pair >> Integer.SIZE)).where + " then " + Site.at(pair.intValue()).where)
                .collect(toSet());
    }

    /** The schedule that was rejected, once one has been. */
    List<Departure> schedule() {
        return schedule;
    }

    /**
     * Offers up to {@code most} schedules with exactly so many preemptions. Returns whether that was all, and none was rejected.
     *
     * @throws CannotFollow if a thread cannot be stopped at a place where that may matter
     */
    boolean offerAll(int preemptions, long most) {
        for (int tries = strayedAt == null ? TRIES_OF_A_SEARCH : 1; ; ) {
            limit = histories + most;
            schedule.clear();
            boolean all = extend(preemptions, byDefault);
            if (!all || strayedAt == null || --tries == 0) {
                return all;
            }
            strayedAt = null;
        }
    }

    private Run runAlong(@Nullable Prefix prefix) {
        for (int tries = 1; ; tries++) {
            Run run = runner.apply(schedule);
            String strayed = prefix == null || strayedAt != null ? null : leftAt(prefix, run.scheduler());
            if (strayed == null) {
                return run;
            } else if (tries == TRIES_OF_A_SCHEDULE) {
                strayedAt = strayed;
                return run;
            }
        }
    }

    /** Where a run did not do as the earlier one had, if it did not. */
    private @Nullable String leftAt(Prefix prefix, Scheduler scheduler) {
        // A preemption is not made if the next thread is blocked, say. The access that it was due before then comes
        // next.
        boolean isRefused = !scheduler.followedSchedule()
                && schedule.get(schedule.size() - 1).preempts();
        int expected = prefix.length() + (isRefused ? 1 : 0);
        int common = prefix.accesses().inCommonWith(scheduler.accesses, expected);
        if (common == expected && (isRefused || scheduler.followedSchedule())) {
            return null;
        }
        // The last place that both runs reached is where they part.
        return common == 0 || prefix.accesses().mode(common - 1) == Mode.EVENT
                ? "the start of a call"
                : prefix.accesses().site(common - 1).where;
    }

    /** Stopping a thread one access later makes no difference, unless another thread touches what that access does. */
    private void requireRefusalHarmless(Scheduler scheduler) {
        int position = schedule.get(schedule.size() - 1).position();
        if (scheduler.refusedInside != null && scheduler.accesses.conflictsWithAnotherThread(position)) {
            throw new CannotFollow("it makes a shared access in a callback from " + scheduler.refusedInside + ", at "
                    + scheduler.accesses.site(position).where);
        }
    }

    private boolean extend(int preemptions, @Nullable Prefix prefix) {
        Run run = runAlong(prefix);
        Scheduler scheduler = run.scheduler();
        if (schedule.isEmpty()) {
            byDefault = new Prefix(scheduler.accesses, scheduler.accesses.size());
        }
        measure(scheduler);
        if (!scheduler.followedSchedule()) {
            if (strayedAt == null) {
                requireRefusalHarmless(scheduler);
            }
            return true;
        }
        if (preemptions == 0) {
            if (histories == limit) {
                return false;
            }
            histories++;
            if (!acceptable.test(run.history())) {
                rejected = run;
                return false;
            }
            if (unordered == null && scheduler.orders.failure().isPresent()) {
                unordered = new Unordered(List.copyOf(schedule), scheduler.accesses);
            }
            notePairs(scheduler.accesses);
        }
        for (Scheduler.Choice choice : scheduler.choices) {
            for (int next : threads(choice.others())) {
                Prefix before = new Prefix(scheduler.accesses, choice.accesses());
                if (!tryWith(new Departure(false, choice.position(), next), before, preemptions)) {
                    return false;
                }
            }
        }
        for (Scheduler.Turn turn : preemptions > 0 ? scheduler.turns : List.<Scheduler.Turn>of()) {
            for (int next : threads(turn.others())) {
                for (int position = turn.from() + 1;
                        position < turn.to();
                        position += prunes ? requireNonNull(advance.get(schedule.size())) : 1) {
                    advance.put(schedule.size(), NEVER);
                    Prefix before = new Prefix(scheduler.accesses, position);
                    if (!tryWith(new Departure(true, position, next), before, preemptions - 1)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private boolean tryWith(Departure departure, Prefix before, int preemptions) {
        schedule.add(departure);
        if (!extend(preemptions, before)) {
            return false;
        }
        schedule.remove(schedule.size() - 1);
        return true;
    }

    private static int[] threads(int bits) {
        return bits == 0
                ? new int[0]
                : BitSet.valueOf(new long[] {bits}).stream().toArray();
    }

    private void measure(Scheduler scheduler) {
        for (int i = 0; i < schedule.size(); i++) {
            if (schedule.get(i).preempts()) {
                advance.merge(
                        i,
                        scheduler.followedSchedule()
                                ? untilConflict(
                                        scheduler.accesses, schedule.get(i).position())
                                : 1,
                        Math::min);
            }
        }
    }

    /** How many accesses the preempted thread made once it resumed, up to and with the first that conflicts. */
    private static int untilConflict(Accesses accesses, int preemptedAt) {
        int thread = accesses.thread(preemptedAt - 1);
        int resumed = resumption(accesses, preemptedAt);
        for (int access = resumed; access < accesses.size() && accesses.thread(access) == thread; access++) {
            if (accesses.conflictsWithAny(access, preemptedAt, resumed)) {
                return access - resumed + 1;
            }
        }
        // If the run ended before the thread resumed, nothing is known of what it would have touched.
        return resumed == accesses.size() ? 1 : NEVER;
    }

    private static int resumption(Accesses accesses, int preemptedAt) {
        int resumed = preemptedAt;
        while (resumed < accesses.size() && accesses.thread(resumed) != accesses.thread(preemptedAt - 1)) {
            resumed++;
        }
        return resumed;
    }

    /** A pair is tried once its second access has come while the call that made its first was still in progress. */
    private void notePairs(Accesses accesses) {
        if (accesses.size() > MOST_ACCESSES_COMPARED) {
            return;
        }
        List<Departure> preemptions =
                schedule.stream().filter(Departure::preempts).toList();
        if (preemptions.isEmpty()) {
            IntStream.range(0, accesses.size())
                    .forEach(access -> addPairs(pairsSeen, accesses, access, access + 1, accesses.size()));
        } else if (preemptions.size() == 1) {
            int at = preemptions.get(0).position();
            int resumed = resumption(accesses, at);
            for (int first = at - 1; first >= 0 && accesses.mode(first) != Mode.EVENT; first--) {
                addPairs(pairsTried, accesses, first, at, resumed);
            }
        }
    }

    private static void addPairs(Set<Long> pairs, Accesses accesses, int first, int from, int to) {
        for (int second = from; second < to && accesses.mode(first) != Mode.EVENT; second++) {
            if (accesses.conflict(first, second) && accesses.thread(first) != accesses.thread(second)) {
                pairs.add((long) accesses.site(first).id << Integer.SIZE | accesses.site(second).id);
            }
        }
    }
}
