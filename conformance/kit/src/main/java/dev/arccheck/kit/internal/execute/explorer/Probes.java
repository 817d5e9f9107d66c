package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What rewritten code calls. Each method's last parameter is the number of a {@link Site}. */
public final class Probes {
    private Probes() {}

    /** Before an access to a field. The object of a static one is null. */
    public static void field(@Nullable Object object, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            Site at = Site.at(site);
            thread.scheduler().access(object, at.field, at.mode, at);
        }
    }

    public static void element(@Nullable Object array, int index, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            Site at = Site.at(site);
            thread.scheduler().access(array, index, at.mode, at);
        }
    }

    /** Before a call that is given an array or a collection. */
    public static void argument(@Nullable Object argument, int site) {
        if (Thread.currentThread() instanceof RaceThread thread && argument != null) {
            Site at = Site.at(site);
            thread.scheduler().access(thread.scheduler().views.storage(argument), Accesses.WHOLE, at.mode, at);
        }
    }

    /** Before a call into the JDK or into native code, with its first argument and the one that may be an index. */
    public static void call(@Nullable Object receiver, @Nullable Object first, long index, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            JdkCall.before(thread.scheduler(), receiver, first, index, Site.at(site));
        } else if (receiver instanceof ThreadLocal<?> local) {
            Scheduler.ofSetUp().ifPresent(scheduler -> scheduler.forgetEarlierRuns(local));
        }
    }

    /** After such a call, if it returns an object. */
    public static void returned(@Nullable Object result, @Nullable Object receiver, int site) {
        if (result != null && receiver != null && Site.at(site).returnsViews && Views.isView(result)) {
            (Thread.currentThread() instanceof RaceThread thread
                            ? Optional.of(thread.scheduler())
                            : Scheduler.ofSetUp())
                    .ifPresent(scheduler -> scheduler.views.add(result, receiver));
        }
    }

    public static void classInitializer(int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().classInitialized = true;
        }
    }

    // Monitors and conditions. Outside a race there is one thread, so there is nothing to do.

    public static void enter(Object monitor, int site) {
        requireNonNull(monitor);
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().locks.enter(monitor, Site.at(site));
        }
    }

    public static void exit(Object monitor, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().locks.exit(monitor, Site.at(site));
        }
    }

    public static void await(Object monitorOrCondition, int site) {
        if (!(Thread.currentThread() instanceof RaceThread thread)) {
            throw new CannotFollow("it waits outside a race, at " + Site.at(site).where);
        }
        thread.scheduler().locks.await(monitorOrCondition, Site.at(site));
    }

    public static void signal(Object monitorOrCondition, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().locks.signal(monitorOrCondition, false, Site.at(site));
        }
    }

    public static void signalAll(Object monitorOrCondition, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().locks.signal(monitorOrCondition, true, Site.at(site));
        }
    }
}
