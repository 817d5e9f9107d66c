package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.order.Language;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the threads of one race under one schedule. They are real, but only one runs at a time. */
final class Scheduler {
    /** A correct runtime gets on after a few waits, since each lets another thread run for as long as it can. */
    private static final int MOST_FRUITLESS_WAITS = 1_000;

    /** So many accesses that repeat one short cycle are a thread spinning, with no call to say that it waits. */
    private static final int SPIN_ACCESSES = 256;

    private static final int LONGEST_SPIN_CYCLE = 16;
    private static final int MOST_ACCESSES = 4_000_000;
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int POLLS_UNTIL_BLOCKED = 10;

    private static final ThreadLocal<@Nullable Scheduler> OF_SET_UP = new ThreadLocal<>();

    /** Unwinds the threads of a run that is over. */
    static final class Stopped extends Error {
        Stopped() {
            super(null, null, false, false);
        }
    }

    /** A place where the default thread was one of several, as bits by number, that could have run, after so many accesses. */
    record Choice(int position, int others, int accesses) {}

    /** Accesses of one thread with no switch between. Those of a spin at the end are left out. */
    record Turn(int from, int to, int others) {}

    final Accesses accesses = new Accesses();
    final Views views = new Views();
    final CollectionSizes sizes = new CollectionSizes();
    final Locks locks = new Locks(this);
    final Callbacks callbacks = new Callbacks(this);
    final OrderChecker orders;
    final Relaxer relaxer;

    /** The choices and turns that followed the last departure. */
    final List<Choice> choices = new ArrayList<>();

    final List<Turn> turns = new ArrayList<>();

    /** Where a thread was forced aside. */
    final List<Site> pausedAt = new ArrayList<>();

    /** Whether a class was initialized, which adds accesses that no later run will have. */
    boolean classInitialized;

    boolean mayHoldRealLock;

    /** The method of the JDK's that was calling the runtime back when a preemption was due, so that it could not be made. */
    @Nullable
    String refusedInside;

    /** Whether any thread ran between the start of another and its end. */
    boolean interleaved;

    private final List<Departure> schedule;
    private final List<Integer> serialOrder;
    private final @Nullable Points points;
    private final List<RaceThread> threads;
    private final Thread main = Thread.currentThread();
    private final @Nullable BooleanSupplier[] blockedUntil = new BooleanSupplier[Limits.THREADS + 1];
    private final boolean[] hasWaited = new boolean[Limits.THREADS + 1];
    private final boolean[] isUnscheduled = new boolean[Limits.THREADS + 1];
    private final Set<List<Object>> threadLocalsUsed = new HashSet<>();
    private final @Nullable Narrator narrator;
    private IntConsumer body = thread -> {};
    private volatile int current;
    private int unfinished;
    private int preempted;
    private int departuresTaken;
    private int choicesMade;
    private int turnBegan;
    private int progressAt;
    private int fruitlessWaits;
    private boolean over;
    private boolean deadlocked;
    private @Nullable CannotFollow unfollowed;

    /** Prepares a run, whose set-up the calling thread is about to play. */
    Scheduler(List<RaceThread> threads, Plan plan, @Nullable Narrator narrator) {
        serialOrder = plan.serialOrder();
        points = plan.strategy() == null ? null : new Points(plan.strategy().get());
        this.threads = List.copyOf(threads);
        schedule = plan.departures();
        this.narrator = narrator;
        orders = new OrderChecker(
                Language.JAVA,
                this::current,
                narrator == null ? null : Narrator::placeInRuntime,
                plan.relaxations() != null);
        relaxer = new Relaxer(orders, this::current, requireNonNullElse(plan.relaxations(), List.of()));
        OF_SET_UP.set(this);
    }

    static Optional<Scheduler> ofSetUp() {
        return Optional.ofNullable(OF_SET_UP.get());
    }

    /**
     * Runs the threads to their ends, or to a deadlock.
     *
     * @throws CannotFollow if the runtime did what has no model here
     */
    void run(IntConsumer eachThread) {
        body = eachThread;
        unfinished = (2 << threads.size()) - 2;
        threads.forEach(thread -> thread.assign(this));
        giveTurn(choose());
        for (int blockedPolls = 0; current != 0; ) {
            int before = accesses.size();
            LockSupport.parkNanos(POLL.toNanos());
            int running = current;
            boolean blocked = running != 0
                    && accesses.size() == before
                    && threads.get(running - 1).getState() != Thread.State.RUNNABLE
                    && !isWaking(threads.get(running - 1));
            blockedPolls = blocked ? blockedPolls + 1 : 0;
            if (blockedPolls > POLLS_UNTIL_BLOCKED) {
                throw new CannotFollow("a thread blocks inside the JDK"
                        + Frames.firstOutsideJava(threads.get(running - 1).getStackTrace())
                                .map(frame -> ", at " + Frames.name(frame))
                                .orElse(""));
            }
        }
        if (unfollowed != null) {
            throw unfollowed;
        }
    }

    /** A thread that has been given its turn may not have had a processor yet. */
    private static boolean isWaking(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker instanceof Scheduler || blocker instanceof RaceThread;
    }

    boolean isDeadlocked() {
        return deadlocked;
    }

    boolean followedSchedule() {
        return departuresTaken == schedule.size();
    }

    /** The schedule that the run's strategy made. */
    Schedule taken() {
        return requireNonNull(points).schedule().relaxedBy(orders.relaxations());
    }

    int current() {
        return current;
    }

    /** Ends the run. The other threads unwind, and what they do meanwhile is not recorded. */
    void stop() {
        over = true;
    }

    /** Unwinds the calling thread if the run is over, in place of whatever the unwinding of its {@code finally} blocks threw. */
    void requireRunning() {
        if (over) {
            throw new Stopped();
        }
    }

    CannotFollow cannotFollow(String what) {
        unfollowed = requireNonNullElse(unfollowed, new CannotFollow(what));
        stop();
        return unfollowed;
    }

    /** The threads outlive a run, but a runtime must find its thread-local state fresh. */
    void forgetEarlierRuns(ThreadLocal<?> local) {
        if (threadLocalsUsed.add(List.of(local, current))) {
            local.remove();
        }
    }

    // What follows runs on the race's threads.

    void runThread(int number) {
        try {
            awaitTurn(number);
            body.accept(number);
        } catch (Stopped expected) {
            // Another thread ended the run.
        } catch (CannotFollow unknown) {
            unfollowed = cannotFollow(String.valueOf(unknown.getMessage()));
        } finally {
            endTurn(accesses.size());
            unfinished &= ~(1 << number);
            fruitlessWaits = 0;
            giveTurn(unfinished == 0 ? 0 : choose());
        }
    }

    /** The thread is not preempted in this, though it may have to wait. */
    void unscheduled(Runnable hook) {
        int self = current;
        isUnscheduled[self] = true;
        hook.run();
        isUnscheduled[self] = false;
    }

    /** Comes just before an access, and is where a thread can be preempted. */
    void access(@Nullable Object object, long index, Mode mode, Site site) {
        if (over || (isUnscheduled[current] && mode != Mode.EVENT)) {
            return;
        }
        int logged = accesses.size();
        if (!followedSchedule()) {
            preemptIfDue();
        } else if (points != null && mode != Mode.EVENT) {
            points.strategy.touches(current, object, index, mode);
            offerPause(points, site.place);
        }
        // The other threads have had a turn meanwhile.
        if (accesses.size() > logged) {
            pausedAt.add(site);
        }
        int sinceProgress = accesses.size() - progressAt;
        if (mode == Mode.EVENT) {
            progressAt = accesses.size();
            fruitlessWaits = 0;
            hasWaited[current] = false;
        } else if (sinceProgress >= SPIN_ACCESSES && sinceProgress % SPIN_ACCESSES == 0) {
            accesses.spinFrom(progressAt, SPIN_ACCESSES / 2, LONGEST_SPIN_CYCLE).ifPresent(this::waitAfter);
        }
        log(object, index, mode, site);
    }

    /** Records an access that cannot be preempted. */
    void log(@Nullable Object object, long index, Mode mode, Site site) {
        if (accesses.size() == MOST_ACCESSES) {
            throw cannotFollow("one schedule makes over " + MOST_ACCESSES + " accesses");
        }
        if (narrator != null && mode == Mode.WRITE) {
            narrator.wrote(current, accesses.size());
        }
        accesses.add(current, object, index, mode, site);
    }

    /** Comes before each event of a thread. */
    void beforeEvent(Event event) {
        if (points != null && event instanceof Event.Call) {
            if (points.hasBegun(current)) {
                offerPause(points, Schedule.CALL);
            }
            points.beginCall(current);
            relaxer.beginCall(current);
        } else if (points != null && event instanceof Event.Enter) {
            offerPause(points, Schedule.DEALLOC);
        }
        access(Site.EVENT, 0, Mode.EVENT, Site.EVENT);
    }

    private void offerPause(Points chooser, String place) {
        chooser.offer(current, place, runnableBut(current))
                .filter(wanted -> !classInitialized
                        && !(mayHoldRealLock && Callbacks.unfollowed().isPresent()))
                .ifPresent(departure -> {
                    if (place.equals(Schedule.CALL)) {
                        switchTo(chooser.take(departure));
                    } else {
                        preemptFor(chooser.take(departure));
                    }
                });
    }

    private void preemptIfDue() {
        Departure due = schedule.get(departuresTaken);
        if (due.preempts() && due.position() == accesses.size() && canRun(due.next()) && !classInitialized) {
            refusedInside = mayHoldRealLock ? Callbacks.unfollowed().orElse(null) : null;
            if (refusedInside != null) {
                return;
            }
            departuresTaken++;
            preemptFor(due.next());
        }
    }

    private void preemptFor(int next) {
        // This thread could have gone on, so the waits until now are the schedule's doing and no sign of a hang.
        fruitlessWaits = 0;
        if (narrator != null) {
            narrator.preempted(current);
        }
        int self = 1 << current;
        preempted |= self;
        switchTo(next);
        preempted &= ~self;
    }

    /** The current thread is between two calls, where it may give way at no cost to one that was stopped in the middle of its own.
     * A retry loop fails twice only if another thread gets a call in each time, and that would otherwise count as three switches. */
    void offerTurnBack() {
        if (preempted != 0 && !over) {
            int next = choose(current, preempted);
            if (next != current) {
                switchTo(next);
            }
        }
    }

    /** The current thread is waiting for another to do something, but cannot say what. */
    void yieldTurn() {
        waitAfter(accesses.size());
    }

    void blockUntil(BooleanSupplier condition) {
        int self = current;
        blockedUntil[self] = condition;
        yieldTurn();
        blockedUntil[self] = null;
    }

    private void waitAfter(int lastUsefulAccess) {
        if (++fruitlessWaits > MOST_FRUITLESS_WAITS) {
            deadlock();
        }
        requireRunning();
        endTurn(lastUsefulAccess);
        if (narrator != null && !hasWaited[current]) {
            narrator.waits(current);
        }
        // Only a call's first wait is a free choice, or a spin would be an endless supply of them.
        int next = hasWaited[current] ? successor() : choose();
        hasWaited[current] = true;
        switchTo(next);
    }

    private void deadlock() {
        deadlocked |= !over;
        stop();
    }

    private void endTurn(int to) {
        if (followedSchedule() && !over) {
            turns.add(new Turn(turnBegan, to, unfinished & ~(1 << current)));
        }
    }

    private boolean canRun(int thread) {
        BooleanSupplier condition = blockedUntil[thread];
        return (unfinished & 1 << thread) != 0 && (over || condition == null || condition.getAsBoolean());
    }

    /** The next thread by number that can run, which may be the current one. */
    private int successor() {
        for (int i = 0; i < serialOrder.size(); i++) {
            int thread = serialOrder.get(i);
            if ((unfinished & 1 << thread) != 0) {
                if (!canRun(thread)) {
                    deadlock();
                }
                return thread;
            }
        }
        for (int i = 0; i < threads.size(); i++) {
            int thread = (current + i) % threads.size() + 1;
            if (canRun(thread)) {
                return thread;
            }
        }
        deadlock();
        return successor();
    }

    /** The thread to run where none is forced aside. */
    private int choose() {
        return choose(successor(), unfinished);
    }

    private int choose(int byDefault, int candidates) {
        if (points != null && !over) {
            String place =
                    current == 0 ? Schedule.FORK : (unfinished & 1 << current) == 0 ? Schedule.END : Schedule.WAIT;
            return points.offer(current, place, runnableBut(byDefault))
                    .map(points::take)
                    .orElse(byDefault);
        }
        int position = choicesMade++;
        if (!followedSchedule()) {
            Departure due = schedule.get(departuresTaken);
            if (!due.preempts() && due.position() == position && canRun(due.next())) {
                departuresTaken++;
                return due.next();
            }
        } else if (!over) {
            choices.add(new Choice(position, runnableBut(byDefault) & candidates, accesses.size()));
        }
        return byDefault;
    }

    /** A bit for each thread that could run, but for the current one and this one. */
    private int runnableBut(int excluded) {
        int others = 0;
        for (int thread = 1; thread <= threads.size(); thread++) {
            others |= thread != current && thread != excluded && canRun(thread) ? 1 << thread : 0;
        }
        return others;
    }

    private void switchTo(int next) {
        int self = current;
        interleaved |= next != self;
        giveTurn(next);
        awaitTurn(self);
    }

    private void giveTurn(int next) {
        boolean same = next == current;
        turnBegan = progressAt = accesses.size();
        if (points != null) {
            points.strategy.resumed(next);
        }
        current = next;
        if (!same) {
            LockSupport.unpark(next == 0 ? main : threads.get(next - 1));
        }
    }

    private void awaitTurn(int self) {
        while (current != self) {
            LockSupport.park(this);
            if (Thread.currentThread().isInterrupted()) {
                throw new Stopped();
            }
        }
        requireRunning();
    }
}
