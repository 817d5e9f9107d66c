package dev.arccheck.spec.runtime;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Describes a class whose objects count their own references.
 *
 * <pre>{@code
 * Counted.of(Buffer::new, Buffer::retain, Buffer::release)
 *         .withCount(Buffer::refCnt)
 *         .refusingRetainWith(IllegalStateException.class)
 * }</pre>
 *
 * <p>No function is given null, and an object is not retained during its own dealloc unless that is to be refused.
 *
 * @param <T> the class
 */
public final class Counted<T> implements RuntimeProvider {
    /** The {@code Runnable} reports the object's dealloc. */
    private final Function<Runnable, T> allocate;

    private final Consumer<T> retain;

    /** It says whether the dealloc is to be reported now. */
    private final Predicate<T> release;

    private @Nullable ToLongFunction<T> count;
    private @Nullable Predicate<T> tryRetain;
    private @Nullable Class<? extends RuntimeException> refusalOfRelease;
    private long countLimit = Claim.NO_LIMIT;

    private Counted(Function<Runnable, T> allocate, Consumer<T> retain, Predicate<T> release) {
        this.allocate = allocate;
        this.retain = retain;
        this.release = release;
    }

    /** For a class whose {@code release} returns whether that was the last reference. A new object has one. */
    public static <T> Counted<T> of(Supplier<T> allocate, Consumer<T> retain, Predicate<T> release) {
        return new Counted<>(dealloc -> allocate.get(), retain, release);
    }

    /** For a class that calls back when the last reference goes. {@code allocate} is given what that call must run. */
    public static <T> Counted<T> callingBack(Function<Runnable, T> allocate, Consumer<T> retain, Consumer<T> release) {
        return new Counted<>(allocate, retain, object -> {
            release.accept(object);
            return false;
        });
    }

    /** The number of references can be read. */
    public Counted<T> withCount(ToLongFunction<T> count) {
        Counted<T> copy = copy();
        copy.count = count;
        return copy;
    }

    /** It may be called with no reference held, and must return false once the count has reached zero. */
    public Counted<T> withTryRetain(Predicate<T> tryRetain) {
        Counted<T> copy = copy();
        copy.tryRetain = tryRetain;
        return copy;
    }

    /** The same is true of {@code retain}, which must then throw this. */
    public Counted<T> refusingRetainWith(Class<? extends RuntimeException> refusal) {
        return withTryRetain(object -> !refuses(refusal, () -> retain.accept(object)));
    }

    /** The release of a dead object must throw this. */
    public Counted<T> refusingReleaseWith(Class<? extends RuntimeException> refusal) {
        Counted<T> copy = copy();
        copy.refusalOfRelease = refusal;
        return copy;
    }

    /** No object is given more references than this. */
    public Counted<T> withCountLimit(long most) {
        Counted<T> copy = copy();
        copy.countLimit = most;
        return copy;
    }

    private Counted<T> copy() {
        Counted<T> copy = new Counted<>(allocate, retain, release);
        copy.count = count;
        copy.tryRetain = tryRetain;
        copy.refusalOfRelease = refusalOfRelease;
        copy.countLimit = countLimit;
        return copy;
    }

    private static boolean refuses(Class<? extends RuntimeException> refusal, Runnable call) {
        try {
            call.run();
            return false;
        } catch (RuntimeException thrown) {
            if (refusal.isInstance(thrown)) {
                return true;
            }
            throw thrown;
        }
    }

    @Override
    public Claim claim() {
        return Claim.arc(Deviation.NO_NIL_COUNTS, Deviation.NO_DYING_RETAINS).withCountLimit(countLimit);
    }

    @Override
    public ArcRuntime create(Host host) {
        return new ByAddress(host);
    }

    /** The explorer does not look into this package, so the map neither orders the threads nor gives them places to switch. */
    private final class ByAddress implements ArcRuntime, RetainCounts, SurplusReleases {
        private final Host host;
        private final Map<Long, T> objects = new ConcurrentHashMap<>();
        private final AtomicLong lastAddress = new AtomicLong();

        ByAddress(Host host) {
            this.host = host;
        }

        @Override
        public boolean offers(Capability capability) {
            return switch (capability) {
                case COUNTS -> count != null;
                case DEAD_OBJECTS -> tryRetain != null;
                case SURPLUS_RELEASES -> refusalOfRelease != null;
                default -> true;
            };
        }

        private T at(long address) {
            return requireNonNull(objects.get(address));
        }

        @Override
        public long allocate() {
            long address = lastAddress.incrementAndGet();
            objects.put(address, allocate.apply(() -> host.dealloc(address)));
            return address;
        }

        @Override
        public long retain(long object) {
            retain.accept(at(object));
            return object;
        }

        @Override
        public void release(long object) {
            if (release.test(at(object))) {
                host.dealloc(object);
            }
        }

        @Override
        public long retainCount(long object) {
            return requireNonNull(count).applyAsLong(at(object));
        }

        @Override
        public boolean isDeallocating(long object) {
            return retainCount(object) == 0;
        }

        /** Its caller holds a reference, or is the object's own dealloc. */
        @Override
        public boolean tryRetain(long object) {
            return (tryRetain != null ? retainIfLive(object) : isDeallocating(object) ? NIL : retain(object)) != NIL;
        }

        @Override
        public long retainIfLive(long object) {
            return requireNonNull(tryRetain).test(at(object)) ? object : NIL;
        }

        @Override
        public boolean refusesRelease(long object) {
            return refuses(requireNonNull(refusalOfRelease), () -> release(object));
        }
    }
}
