package dev.arccheck.kit.internal.execute.explorer;

import static dev.arccheck.kit.internal.execute.order.HappensBefore.ANYWHERE;
import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.order.Action;
import dev.arccheck.kit.internal.execute.order.Change;
import dev.arccheck.kit.internal.execute.order.Fence;
import dev.arccheck.kit.internal.execute.order.Order;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The memory order that the JDK's documentation promises for a call. */
final class JdkOrders {
    /** The index of a collection's size and shape, among the locations of its elements. */
    private static final long STRUCTURE = -3;

    private static final Map<String, Fence> FENCES = Map.of(
            "acquireFence",
            Fence.ACQUIRE,
            "loadFence",
            Fence.ACQUIRE,
            "releaseFence",
            Fence.RELEASE,
            "storeFence",
            Fence.RELEASE,
            "fullFence",
            Fence.FULL,
            "loadLoadFence",
            Fence.LOAD_LOAD,
            "storeStoreFence",
            Fence.STORE_STORE);

    private static final Pattern UPDATES =
            Pattern.compile("\\w*And[A-Z]\\w*|attempt\\w+|add|accumulate|(in|de)crement|\\w*[rR]eset");
    private static final Pattern WRITES = Pattern.compile("(set|lazySet|put)\\w*");
    private static final Pattern READS = Pattern.compile("get\\w*|is\\w+|\\w+Value|sum|toString");
    private static final Pattern LOCKS =
            Pattern.compile("lock\\w*|(read|write)Lock\\w*|acquire\\w*|try\\w+|drainPermits");
    private static final Pattern UNLOCKS = Pattern.compile("unlock\\w*|release|try(Unlock|Convert)\\w+");
    private static final Pattern CHANGES_COLLECTION = Pattern.compile(
            "(add|put|remove|offer|poll|compute|replace|retain|set|drain)\\w*|push|pop|merge|clear|sort");

    /** A wrapper from {@code Collections} hides what it wraps, so it is given the benefit of the doubt. */
    private static final ClassValue<Boolean> IS_CONCURRENT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                    .anyMatch(one ->
                            one.getName().matches("java\\.util\\.(concurrent\\..*|Collections\\$.*|Hashtable|Vector)"));
        }
    };

    /** What calls at one site promise, for one class of receiver. */
    interface Promise {
        void keep(Call call);
    }

    /**
     * A call that has returned, or is about to run a function of the runtime's.
     *
     * @param succeeded false if it is known to have written nothing and taken no lock
     * @param index the argument that may be one, or {@link Accesses#WHOLE}
     */
    record Call(
            Scheduler scheduler,
            boolean succeeded,
            @Nullable Object receiver,
            @Nullable Object first,
            long index,
            Site site) {
        OrderChecker checker() {
            return scheduler.orders;
        }

        Object storage() {
            return scheduler.views.storage(requireNonNull(receiver));
        }

        void access(@Nullable Object object, long at, Action action, Order order) {
            if (succeeded || action == Action.READ) {
                checker().access(object, at, action, order, site.where);
            } else {
                checker().access(object, at, Action.READ, order == Order.RELEASE ? Order.RELAXED : order, site.where);
            }
        }
    }

    static final Promise NONE = call -> {};

    private JdkOrders() {}

    static Promise promise(JdkCall.Kind kind, String owner, Site site) {
        Fence fence = FENCES.get(site.member);
        if (fence != null) {
            return call -> call.checker().fence(fence);
        }
        return switch (kind) {
            case VAR_HANDLE -> atomic(site, Order.PLAIN, JdkOrders::throughHandle);
            case ELEMENT -> atomic(site, Order.VOLATILE, call -> new Place(call.receiver(), call.index()));
            case FIRST_ARGUMENT ->
                atomic(site, owner.endsWith("Unsafe") ? Order.PLAIN : Order.VOLATILE, JdkOrders::inFirstArgument);
            case BUFFER ->
                isAbsolute(site)
                        ? atomic(site, Order.PLAIN, call -> inBuffer(call, requireNonNull(call.receiver())))
                        : NONE;
            case SYNCHRONIZED ->
                call -> {
                    call.checker().lock(call.storage(), Locks.MONITOR, site.where);
                    call.checker().unlock(call.storage(), Locks.MONITOR, site.where);
                };
            case LOCK -> lock(site);
            case OBJECT ->
                owner.contains(".atomic.")
                        ? atomic(site, Order.VOLATILE, call -> new Place(call.receiver(), 0))
                        : owner.contains(".locks.") || owner.equals(Semaphore.class.getName())
                                ? lock(site)
                                : collection(site);
            case NOTHING, PARK, UNPARK, YIELD, THREAD_LOCAL, UNKNOWN -> NONE;
        };
    }

    private record Place(@Nullable Object object, long index) {}

    /** {@code unqualified} is the order of the class's {@code get} and {@code set}. */
    private static Promise atomic(Site site, Order unqualified, Function<Call, Place> locate) {
        Optional<Action> known = action(site.member);
        if (known.isEmpty()) {
            return NONE;
        }
        Action action = known.get();
        Order order = order(site.member, action, unqualified);
        return call -> {
            Place place = locate.apply(call);
            if (call.site().isLoad
                    && order != Order.PLAIN
                    && place.index() != ANYWHERE
                    && call.scheduler().current() != 0) {
                call.scheduler().relaxer.load(place.object(), place.index(), order, site.where);
            } else {
                call.access(place.object(), place.index(), action, order);
            }
            if (action != Action.READ && site.takesFunction) {
                // The value that it replaced is not known, since other threads may have run during its function.
                call.checker().forgetStores(place.object(), place.index());
            }
        };
    }

    private static Optional<Action> action(String method) {
        return UPDATES.matcher(method).matches()
                ? Optional.of(Action.UPDATE)
                : WRITES.matcher(method).matches()
                        ? Optional.of(Action.WRITE)
                        : READS.matcher(method).matches() ? Optional.of(Action.READ) : Optional.empty();
    }

    private static Order order(String method, Action action, Order unqualified) {
        if (method.endsWith("Acquire")) {
            return Order.ACQUIRE;
        } else if (method.endsWith("Release") || method.equals("lazySet") || method.startsWith("putOrdered")) {
            return Order.RELEASE;
        } else if (method.endsWith("Plain")) {
            return action == Action.UPDATE ? Order.RELAXED : Order.PLAIN;
        } else if (method.endsWith("Opaque") || (method.equals("weakCompareAndSet") && unqualified == Order.VOLATILE)) {
            // The atomic classes' method of that name orders nothing, though a VarHandle's does.
            return Order.RELAXED;
        }
        return action == Action.UPDATE || method.endsWith("Volatile") ? Order.VOLATILE : unqualified;
    }

    private static Place throughHandle(Call call) {
        VarHandle handle = (VarHandle) requireNonNull(call.receiver());
        Object first = call.first();
        int field = call.site().fieldOf(handle);
        if (field >= 0) {
            return new Place(handle.coordinateTypes().isEmpty() ? null : first, field);
        } else if (first instanceof Buffer) {
            return inBuffer(call, first);
        }
        return first != null && first.getClass().isArray()
                ? new Place(first, call.index())
                : new Place(JdkCall.RAW_MEMORY, ANYWHERE);
    }

    /** An offset of {@code Unsafe}'s cannot be matched with a field's name, but an address can with another. */
    private static Place inFirstArgument(Call call) {
        return call.first() == null ? new Place(JdkCall.RAW_MEMORY, call.index()) : new Place(call.first(), ANYWHERE);
    }

    @SuppressWarnings("ReferenceEquality") // whether it is a view of another buffer, at an offset that is not known
    private static Place inBuffer(Call call, Object buffer) {
        Object storage = call.scheduler().views.storage(buffer);
        return new Place(storage, storage == buffer ? call.index() : ANYWHERE);
    }

    private static boolean isAbsolute(Site site) {
        return (site.member + site.descriptor).matches("get\\w*\\(I\\).|put\\w*\\(I.\\).*");
    }

    private static Promise lock(Site site) {
        boolean locks = LOCKS.matcher(site.member).matches() && !site.descriptor.endsWith(";");
        boolean unlocks = UNLOCKS.matcher(site.member).matches();
        boolean validates = site.member.equals("validate");
        return call -> {
            if (locks && call.succeeded()) {
                call.checker().lock(call.storage(), 0, site.where);
            }
            if (unlocks && call.succeeded()) {
                call.checker().unlock(call.storage(), 0, site.where);
            }
            if (validates) {
                call.checker().fence(Fence.LOAD_LOAD);
            }
        };
    }

    private static Promise collection(Site site) {
        boolean changes = CHANGES_COLLECTION.matcher(site.member).matches();
        return call -> {
            Object storage = call.storage();
            if (IS_CONCURRENT.get(storage.getClass())) {
                call.access(storage, element(call), changes ? Action.UPDATE : Action.READ, Order.VOLATILE);
            } else if (storage instanceof Collection<?> || storage instanceof Map<?, ?>) {
                plainCollection(call, storage, changes);
            }
        };
    }

    /** Only a change of size is structural. Threads may replace different elements with no lock in common. */
    private static void plainCollection(Call call, Object storage, boolean changes) {
        String where = call.site().where;
        if (changes && call.scheduler().sizes.hasChanged(storage)) {
            call.checker().plainWrite(storage, STRUCTURE, Change.OTHER, where);
            return;
        }
        call.checker().access(storage, STRUCTURE, Action.READ, Order.PLAIN, where);
        if (changes && call.site().member.matches("put|set|replace|merge|compute(IfPresent)?")) {
            call.checker().plainWrite(storage, element(call), Change.OTHER, where);
        } else if (call.site().member.startsWith("get")) {
            call.checker().access(storage, element(call), Action.READ, Order.PLAIN, where);
        }
    }

    /** Which element of a map or a plain list a call is about, if that can be told without running the runtime's code. */
    private static long element(Call call) {
        if (call.receiver() instanceof Map<?, ?>
                && call.site().descriptor.startsWith("(Ljava/lang/Object;")
                && !call.site().member.equals("containsValue")
                && (call.first() instanceof Long || call.first() instanceof Integer)) {
            return ((Number) call.first()).longValue() & Long.MAX_VALUE;
        }
        return call.receiver() instanceof ArrayList<?> && call.first() == null ? call.index() : ANYWHERE;
    }
}
