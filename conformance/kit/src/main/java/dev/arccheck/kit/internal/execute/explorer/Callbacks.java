package dev.arccheck.kit.internal.execute.explorer;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread be stopped inside a function that it has given to a concurrent or synchronized collection.
 *
 * <p>A map runs the function of {@code compute} with a real lock held, on which the next thread could block for good. So the
 * function is run first, under a model of that lock, and the map is given one that only returns the result. A
 * {@code ConcurrentHashMap} is locked key by key, which is all that it promises.
 */
final class Callbacks {
    private static final Pattern FOLLOWED = Pattern.compile(
            "(compute(IfAbsent|IfPresent)?|merge)\\((Ljava/lang/Object;)+Ljava/util/function/(Bi)?Function;\\).*"
                    + "|forEach\\(Ljava/util/function/(Bi)?Consumer;\\)V");
    private static final Pattern MAY_LOCK = Pattern.compile(
            "java\\.util\\.(concurrent\\.(?!atomic|locks).*|Hashtable|Vector|Stack|Collections\\$Synchronized.*)");
    private static final Pattern WALKS_WITHOUT_LOCK =
            Pattern.compile("java\\.util\\.concurrent\\.(Concurrent|CopyOnWrite).*");

    private final Scheduler scheduler;

    /** For each map, the keys that are being computed, and by which thread. */
    private final IdentityHashMap<Object, Map<Object, Integer>> computing = new IdentityHashMap<>(2);

    Callbacks(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Whether the last argument of such a call goes through {@link #inPlaceOf}. */
    static boolean areFollowed(String method, String descriptor) {
        return FOLLOWED.matcher(method + descriptor).matches();
    }

    static boolean mayLock(String jdkClass) {
        return MAY_LOCK.matcher(jdkClass).matches();
    }

    /** The method of the JDK's that is calling the runtime back on this thread, if the thread cannot be stopped there. */
    static Optional<String> unfollowed() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> mayLock(frame.getClassName())
                                && !(frame.getMethodName().matches("forEach(From)?")
                                        && WALKS_WITHOUT_LOCK
                                                .matcher(frame.getClassName())
                                                .matches()))
                        .reduce((inner, outer) -> outer))
                .map(frame -> frame.getClassName() + "." + frame.getMethodName());
    }

    /** Before a call that changes a collection: waits while another thread computes the key, or any key if there is none. */
    void awaitKey(Object storage, @Nullable Object key, Site site) {
        Map<Object, Integer> keys = computing.isEmpty() ? null : computing.get(storage);
        if (keys == null) {
            return;
        }
        int self = scheduler.current();
        while (key == null
                ? keys.values().stream().anyMatch(one -> one != self)
                : keys.getOrDefault(key, self) != self) {
            scheduler.yieldTurn();
            scheduler.log(storage, Accesses.WHOLE, Mode.WRITE, site);
        }
    }

    /** The function to give the JDK's method in place of the runtime's. {@code value} is that of a {@code merge}. */
    Object inPlaceOf(Object function, Object receiver, @Nullable Object key, @Nullable Object value, Site site) {
        JdkCall.Handling handling = JdkCall.handling(receiver, site);
        boolean isStorage = handling.kind() == JdkCall.Kind.OBJECT;
        if (site.member.equals("forEach")) {
            return isStorage && handling.callsBackUnderLock() ? stepping(function, receiver, handling, site) : function;
        } else if (key == null || !(receiver instanceof Map<?, ?> map)) {
            return function;
        } else if (handling.kind() == JdkCall.Kind.SYNCHRONIZED) {
            scheduler.locks.enter(map, site);
            return computed(function, map, key, value, site, () -> scheduler.locks.exit(map, site));
        } else if (isStorage && map instanceof ConcurrentHashMap<?, ?>) {
            // No thread is stopped inside a call to a concurrent map, so none is in a key's own equals either.
            Map<Object, Integer> keys = computing.computeIfAbsent(map, unused -> new ConcurrentHashMap<>());
            boolean isOutermost = keys.putIfAbsent(key, scheduler.current()) == null;
            int calledAt = scheduler.accesses.size();
            return computed(function, map, key, value, site, () -> {
                if (scheduler.accesses.size() > calledAt) {
                    scheduler.access(map, Accesses.WHOLE, Mode.WRITE, site);
                }
                if (isOutermost) {
                    keys.remove(key);
                }
            });
        }
        return function;
    }

    private static Object computed(
            Object function, Map<?, ?> map, Object key, @Nullable Object value, Site site, Runnable unlock) {
        try {
            Optional<Supplier<@Nullable Object>> application = application(function, map, key, value, site.member);
            if (application.isEmpty()) {
                return function;
            }
            Object result = application.get().get();
            return site.member.equals("computeIfAbsent")
                    ? (Function<Object, @Nullable Object>) unused -> result
                    : (BiFunction<Object, Object, @Nullable Object>) (one, other) -> result;
        } finally {
            unlock.run();
        }
    }

    /** How the map would apply the function, if it would. */
    @SuppressWarnings("unchecked") // the map would pass the same arguments
    private static Optional<Supplier<@Nullable Object>> application(
            Object function, Map<?, ?> map, Object key, @Nullable Object value, String method) {
        Object old;
        try {
            old = Dispatch.mayOverride(map)
                    ? Dispatch.callInherited(map, "get", Object.class, key).orElse(null)
                    : map.get(key);
        } catch (ClassCastException badKey) {
            // The real call throws the same, from the runtime's code.
            return Optional.empty();
        }
        if (method.equals("computeIfAbsent")) {
            return old != null
                    ? Optional.empty()
                    : Optional.of(() -> ((Function<Object, @Nullable Object>) function).apply(key));
        }
        var remapping = (BiFunction<@Nullable Object, @Nullable Object, @Nullable Object>) function;
        if (method.equals("merge")) {
            return old == null || value == null ? Optional.empty() : Optional.of(() -> remapping.apply(old, value));
        }
        return old == null && method.equals("computeIfPresent")
                ? Optional.empty()
                : Optional.of(() -> remapping.apply(key, old));
    }

    /** A walk reads the collection again after each element, and acquires what it finds there. */
    @SuppressWarnings("unchecked") // the collection would pass the same arguments
    private Object stepping(Object action, Object collection, JdkCall.Handling handling, Site site) {
        Consumer<Runnable> step = element -> {
            handling.promise().keep(new JdkOrders.Call(scheduler, false, collection, null, Accesses.WHOLE, site));
            int calledAt = scheduler.accesses.size();
            element.run();
            if (scheduler.accesses.size() > calledAt) {
                scheduler.access(scheduler.views.storage(collection), Accesses.WHOLE, Mode.READ, site);
            }
        };
        return site.descriptor.contains("BiConsumer")
                ? (BiConsumer<Object, Object>)
                        (key, value) -> step.accept(() -> ((BiConsumer<Object, Object>) action).accept(key, value))
                : (Consumer<Object>) element -> step.accept(() -> ((Consumer<Object>) action).accept(element));
    }
}
