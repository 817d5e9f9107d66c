package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.order.Action;
import dev.arccheck.kit.internal.execute.order.Change;
import dev.arccheck.kit.internal.execute.order.HappensBefore;
import dev.arccheck.kit.internal.execute.order.Order;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What rewritten code calls. Each method's last parameter is the number of a {@link Site}. */
public final class Probes {
    private Probes() {}

    /** The scheduler of the calling thread's run, if the orders of its accesses are being followed. */
    private static @Nullable Scheduler followed() {
        return Thread.currentThread() instanceof RaceThread thread ? thread.scheduler() : AfterJoin.scheduler();
    }

    /** Before an access to an element, or to the field of this number. The object of a static field is null. */
    public static void access(@Nullable Object object, int index, int site) {
        Scheduler scheduler = followed();
        if (scheduler != null) {
            Site at = Site.at(site);
            boolean racing = scheduler.current() != 0;
            if (racing) {
                scheduler.access(object, index, at.mode, at);
            }
            if (racing && at.order == Order.VOLATILE && at.mode == Mode.READ) {
                scheduler.relaxer.load(object, index, at.order, at.where);
            } else if (at.mode == Mode.READ && (racing || at.order != Order.PLAIN)) {
                scheduler.orders.access(object, index, Action.READ, at.order, at.where);
            }
        }
    }

    /** Just before a plain write of a number, with the value that is there and the new one. */
    public static void write(@Nullable Object object, int index, long before, long after, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().orders.plainWrite(object, index, Change.of(before, after), Site.at(site).where);
        }
    }

    public static void write(
            @Nullable Object object, int index, @Nullable Object before, @Nullable Object after, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().orders.plainWrite(object, index, Change.of(before, after), Site.at(site).where);
        }
    }

    /** Just before a volatile write, with the value that is there. */
    public static void overwrite(@Nullable Object object, int index, @Nullable Object before, int site) {
        Scheduler scheduler = followed();
        if (scheduler != null) {
            scheduler.orders.replacing(before);
            scheduler.orders.access(object, index, Action.WRITE, Order.VOLATILE, Site.at(site).where);
        }
    }

    /** After an atomic load: the value that it is to give. */
    public static long loaded(long latest, int site) {
        Optional<OrderChecker.Stale> stale = staleResult();
        if (stale.isEmpty()) {
            return latest;
        }
        Object value = stale.get().value();
        return value instanceof Boolean truth
                ? (truth ? 1 : 0)
                : value instanceof Character letter ? letter : ((Number) requireNonNull(value)).longValue();
    }

    public static @Nullable Object loaded(@Nullable Object latest, int site) {
        Optional<OrderChecker.Stale> stale = staleResult();
        return stale.isPresent() ? stale.get().value() : latest;
    }

    private static Optional<OrderChecker.Stale> staleResult() {
        return Thread.currentThread() instanceof RaceThread thread
                ? thread.scheduler().relaxer.result()
                : Optional.empty();
    }

    /** After a weak compare-and-set: whether it is to have succeeded. */
    public static boolean swapped(
            boolean succeeded, @Nullable Object receiver, @Nullable Object first, long index, int site) {
        return succeeded
                && !(Thread.currentThread() instanceof RaceThread thread
                        && thread.scheduler()
                                .relaxer
                                .undoes(old -> AtomicValues.write(receiver, first, index, old), Site.at(site).where));
    }

    /** At the end of a constructor that has set a final reference. */
    public static void constructed(Object object, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().orders.freeze(object);
        }
    }

    /** Before a call that is given an array or a collection. */
    public static void argument(@Nullable Object argument, int site) {
        if (Thread.currentThread() instanceof RaceThread thread && argument != null) {
            Site at = Site.at(site);
            Object storage = thread.scheduler().views.storage(argument);
            thread.scheduler().access(storage, Accesses.WHOLE, at.mode, at);
            if (at.mode == Mode.WRITE) {
                thread.scheduler().orders.forgetStores(storage, HappensBefore.ANYWHERE);
            }
        }
    }

    /** Before a call into the JDK or into native code, with its first argument and the one that may be an index. */
    public static void call(@Nullable Object receiver, @Nullable Object first, long index, int site) {
        if (Thread.currentThread() instanceof RaceThread thread) {
            JdkCall.before(thread.scheduler(), receiver, first, index, Site.at(site));
            if (thread.scheduler().relaxer.needsValues()) {
                thread.scheduler().relaxer.beforeWrite(AtomicValues.read(receiver, first, index));
            }
        } else if (receiver instanceof ThreadLocal<?> local) {
            Scheduler.ofSetUp().ifPresent(scheduler -> scheduler.forgetEarlierRuns(local));
        }
    }

    /** After such a call, with whether it succeeded if it is one that can fail. A call that takes a function also has one before it, as if it had failed. */
    public static void called(
            boolean succeeded, @Nullable Object receiver, @Nullable Object first, long index, int site) {
        Scheduler scheduler = followed();
        if (scheduler != null) {
            Site at = Site.at(site);
            if (at.takesFunction && scheduler.current() != 0) {
                JdkCall.afterFunction(scheduler, receiver, index, at);
            }
            JdkCall.handling(receiver, at)
                    .promise()
                    .keep(new JdkOrders.Call(scheduler, succeeded, receiver, first, index, at));
        }
    }

    /** Just before a call that {@link Callbacks} follows: the function to pass in place of the runtime's. */
    public static @Nullable Object function(
            @Nullable Object function,
            @Nullable Object receiver,
            @Nullable Object first,
            @Nullable Object second,
            int site) {
        return Thread.currentThread() instanceof RaceThread thread && function != null && receiver != null
                ? thread.scheduler().callbacks.inPlaceOf(function, receiver, first, second, Site.at(site))
                : function;
    }

    /** After the look-up of a field's handle. */
    public static void found(VarHandle handle, Class<?> lookedIn, String field, int site) {
        Fields.found(handle, lookedIn, field);
    }

    // Whether a compare-and-exchange found what it expected.

    public static boolean same(int found, int expected) {
        return found == expected;
    }

    public static boolean same(long found, long expected) {
        return found == expected;
    }

    @SuppressWarnings("ReferenceEquality") // as the call itself compares
    public static boolean same(@Nullable Object found, @Nullable Object expected) {
        return found == expected;
    }

    /** After such a call, if it returns an object. */
    public static void returned(@Nullable Object result, @Nullable Object receiver, int site) {
        Site at = Site.at(site);
        if (result != null
                && receiver != null
                && at.returnsViews
                && Views.isView(result)
                && !(Dispatch.mayOverride(receiver)
                        && JdkCall.handling(receiver, at).kind() == JdkCall.Kind.NOTHING)) {
            Scheduler scheduler = Thread.currentThread() instanceof RaceThread thread
                    ? thread.scheduler()
                    : Scheduler.ofSetUp().orElse(null);
            Views.add(result, receiver, scheduler == null ? null : scheduler.views);
        }
    }

    public static void classInitializer(int site) {
        Class<?> type = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .getCallerClass();
        if (type.getClassLoader() instanceof ProbedLoader loader) {
            loader.statics.add(type);
        }
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().classInitialized = true;
        }
    }

    // Monitors and conditions. Outside a race there is one thread, so none has to wait.

    public static void enter(Object monitor, int site) {
        requireNonNull(monitor);
        if (Thread.currentThread() instanceof RaceThread thread) {
            thread.scheduler().locks.enter(monitor, Site.at(site));
            return;
        }
        Scheduler scheduler = followed();
        if (scheduler != null) {
            scheduler.orders.lock(scheduler.locks.guarded(monitor), Locks.MONITOR, Site.at(site).where);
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
