package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Schedule.Point;
import dev.arccheck.spec.trace.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Switches threads at random. Each place in the runtime's code gets the same share of the pauses, however seldom it runs,
 * and a paused thread often waits until another has come upon the memory that it was using.
 */
final class SampledStrategy implements Strategy {
    /** As in the native driver, whose schedule has to fit on a line. */
    private static final int MOST_DEPARTURES = 1_000;

    /** A thread's first call is not counted, and a race of one call each needs pauses too. */
    private static final int LEAST_CALLS = 2;

    private static final int RECENT_USES = 8;

    private record Use(@Nullable Object object, long index, Mode mode) {
        @SuppressWarnings("ReferenceEquality") // the runtime's own equals must not run here
        boolean conflictsWith(Use other) {
            return object == other.object
                    && mode.conflictsWith(other.mode)
                    && (index == other.index || index == Accesses.WHOLE || other.index == Accesses.WHOLE);
        }
    }

    private static final class ThreadState {
        /** What its call has touched last. */
        final Deque<Use> recent = new ArrayDeque<>();

        /** While it is paused: how many calls of the others, conflicts and points are left until it is due. 0 is for none. */
        int callsLeft;

        int conflictsLeft;
        int pointsLeft;
        boolean resumesInCall;

        int calls;

        /** How many of its next points lie beside an access that threads conflict on. */
        int pointsNearConflict;
    }

    private final Contention contention;
    private final List<ThreadState> threads =
            Stream.generate(ThreadState::new).limit(Limits.THREADS + 1).toList();
    private final SplittableRandom random;

    /** How many pauses a place can expect, and how much of that is left while another thread is paused. */
    private final double share;

    private final double nesting;

    /** The chance of a pause at a place in focus, and the most at any one visit. */
    private final double focusChance;

    private final double mostChance;

    /** The most calls that a pause lasts, unless it waits for a conflict, and how many a turn has on average. */
    private final int longestPause;

    private final int turnCalls;

    /** Whether the thread that has made the fewest calls is the next. */
    private final boolean keepsLevel;

    private int paused;
    private int departures;

    /** One of a program's samples. The first is 0, and counts the visits to each place. */
    SampledStrategy(int seed, int sample, Contention contention) {
        this.contention = contention;
        contention.beginRun(sample == 0);
        random = new SplittableRandom(seed + ((long) sample << Integer.SIZE));
        boolean focuses = sample > 0 && contention.hasFocus();
        share = sample == 0
                ? 0.5
                : Math.max(contention.callsInFirstRun, LEAST_CALLS)
                        / (contention.placesVisited() + 1.0)
                        / (1 << random.nextInt(4))
                        * (focuses ? random.nextInt(3) / 8.0 : 1);
        focusChance = focuses ? (1 << random.nextInt(5)) / (contention.visitsInFocus() + 1.0) : 0;
        mostChance = 1.0 / (2 << random.nextInt(4));
        nesting = random.nextInt(3) / 2.0;
        longestPause = 1 << (2 * random.nextInt(5));
        keepsLevel = random.nextInt(4) > 0;
        turnCalls = 1 << random.nextInt(keepsLevel ? 3 : 6);
    }

    private int sizeUpTo(int most) {
        return 1 + random.nextInt(1 << random.nextInt(Integer.numberOfTrailingZeros(most) + 1));
    }

    private int anyOf(int set) {
        int rest = set;
        for (int skipped = random.nextInt(Integer.bitCount(set)); skipped > 0; skipped--) {
            rest &= rest - 1;
        }
        return Integer.numberOfTrailingZeros(rest);
    }

    @Override
    public void touches(int thread, @Nullable Object object, long index, Mode mode) {
        if (contention.touch(thread, object, index, mode)) {
            threads.get(thread).pointsNearConflict = 2;
        }
        Use use = new Use(object, index, mode);
        Deque<Use> recent = threads.get(thread).recent;
        recent.add(use);
        if (recent.size() > RECENT_USES) {
            recent.remove();
        }
        for (int rest = paused; rest != 0; rest &= rest - 1) {
            ThreadState other = threads.get(Integer.numberOfTrailingZeros(rest));
            if (other.conflictsLeft == 0
                    || other.recent.stream().noneMatch(use::conflictsWith)
                    || --other.conflictsLeft > 0) {
                continue;
            }
            if (other.resumesInCall) {
                other.pointsLeft = sizeUpTo(16);
            } else {
                other.callsLeft = sizeUpTo(4);
            }
        }
    }

    private void pause(int thread) {
        ThreadState self = threads.get(thread);
        boolean awaitsConflict = random.nextBoolean();
        paused |= 1 << thread;
        self.callsLeft = awaitsConflict ? 8 * longestPause : sizeUpTo(longestPause);
        self.conflictsLeft = awaitsConflict ? sizeUpTo(random.nextInt(4) > 0 ? 8 : 256) : 0;
        self.resumesInCall = random.nextBoolean();
        self.pointsLeft = 0;
    }

    /** A paused thread whose time has come, or 0. */
    private int dueThread(Point point, int candidates) {
        int due = 0;
        for (int rest = paused & candidates; rest != 0; rest &= rest - 1) {
            ThreadState other = threads.get(Integer.numberOfTrailingZeros(rest));
            boolean hasHadPoints = other.pointsLeft > 0 && --other.pointsLeft == 0;
            if (hasHadPoints || (point.isBetweenCalls() && (other.callsLeft == 0 || --other.callsLeft == 0))) {
                due = Integer.numberOfTrailingZeros(rest);
            }
        }
        return due;
    }

    @Override
    public int choose(Point point, int candidates) {
        int next = departures < MOST_DEPARTURES ? draw(point, candidates) : 0;
        departures += next == 0 ? 0 : 1;
        return next;
    }

    private int draw(Point point, int candidates) {
        if (!point.isPreemption()) {
            return random.nextInt(Integer.bitCount(candidates) + 1) > 0 ? anyOf(candidates) : 0;
        }
        int unpaused = candidates & ~paused;
        int due = dueThread(point, candidates);
        if (point.isBetweenCalls()) {
            int next = drawBetweenCalls(point, unpaused);
            return due != 0 ? due : next;
        }
        if (due == 0 && !wantsPause(point)) {
            return 0;
        }
        pause(point.thread());
        return due != 0 ? due : nextOf(unpaused != 0 ? unpaused : candidates);
    }

    private int nextOf(int set) {
        int next = anyOf(set);
        for (int rest = keepsLevel ? set : 0; rest != 0; rest &= rest - 1) {
            int other = Integer.numberOfTrailingZeros(rest);
            next = threads.get(other).calls < threads.get(next).calls ? other : next;
        }
        return next;
    }

    private int drawBetweenCalls(Point point, int unpaused) {
        ThreadState self = threads.get(point.thread());
        self.recent.clear();
        self.calls = point.call();
        contention.noteCall();
        int next = unpaused == 0 || random.nextInt(turnCalls) > 0 ? 0 : nextOf(unpaused);
        return keepsLevel && threads.get(next).calls > self.calls ? 0 : next;
    }

    /** Between two conflicting accesses one pause is as good as another. A conflict may be yet to come, so the rest get a few. */
    private boolean wantsPause(Point point) {
        ThreadState self = threads.get(point.thread());
        boolean isNearConflict = self.pointsNearConflict > 0;
        self.pointsNearConflict -= isNearConflict ? 1 : 0;
        Contention.Place place = contention.visit(point.place());
        place.isContended |= isNearConflict;
        double chance =
                (share / place.usualVisits() + (place.isInFocus ? focusChance : 0)) * (paused == 0 ? 1 : nesting);
        return random.nextDouble() < Math.min(mostChance, chance) / (place.isContended ? 1 : 16);
    }

    @Override
    public void resumed(int thread) {
        paused &= ~(1 << thread);
    }
}
