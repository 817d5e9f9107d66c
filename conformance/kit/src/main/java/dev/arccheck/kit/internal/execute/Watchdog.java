package dev.arccheck.kit.internal.execute;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a call that does not return. It goes by the thread's own CPU time, so that a busy machine raises no alarm. */
public final class Watchdog {
    public static final Duration TICK = Duration.ofMillis(50);

    /** A thread that is runnable but uses no CPU is either starved or waiting inside native code. */
    private static final int STARVATION_FACTOR = 30;

    private final Thread watched;
    private @Nullable Progress progress;
    private long progressCount;
    private long cpuAtFirstTick;
    private long ticks;
    private long ticksWaiting;

    public Watchdog(Thread watched) {
        this.watched = watched;
    }

    /** Call it once a tick. */
    @SuppressWarnings("ReferenceEquality") // one run, not an equal one
    public boolean isStuck(@Nullable Progress now, Supplier<Duration> hangTimeout) {
        if (now == null || now != progress || now.progressCount() != progressCount) {
            progress = now;
            progressCount = now == null ? 0 : now.progressCount();
            ticks = 0;
            ticksWaiting = 0;
            return false;
        }
        @SuppressWarnings("deprecation") // threadId() came with Java 19
        long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(watched.getId());
        if (ticks++ == 0) {
            cpuAtFirstTick = cpu;
        }
        ticksWaiting = watched.getState() == Thread.State.RUNNABLE ? 0 : ticksWaiting + 1;
        long limit = hangTimeout.get().toNanos();
        return cpu - cpuAtFirstTick > limit
                || ticksWaiting * TICK.toNanos() > limit
                || ticks * TICK.toNanos() > STARVATION_FACTOR * limit;
    }

    /** Where the thread is, in the first code that is the runtime's own. */
    public String whereabouts() {
        return StackLog.of(CallStack.Role.WAITS, 0, watched.getStackTrace()).frames().stream()
                .findFirst()
                .map(frame -> " in " + frame.function())
                .orElse("");
    }

    public boolean isExiting() {
        return Stream.of(watched.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
    }
}
