package dev.arccheck.stress;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.kit.internal.generate.race.StartCount.Route;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.CountPresets;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RetainCounts;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.runtime.WeakReferences;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One sample of a race: a fresh runtime, with the object {@code a} on the race's boundary. Nothing here synchronizes the
 * two threads, since that would hide a missing fence.
 */
abstract class Stage implements Host {
    /** How every acceptable outcome ends. */
    static final String CLEAN = "clean";

    private static final ClassValue<Route> ROUTES = new ClassValue<>() {
        @Override
        protected Route computeValue(Class<?> test) {
            Race race = test.getAnnotation(Race.class);
            return race.count().route(Forks.provider().claim(), race.fewest());
        }
    };

    final ArcRuntime runtime;
    final long a;

    /** The count of {@code a} when the threads start. */
    final long count;

    private final boolean preset;
    private final AtomicInteger deallocs = new AtomicInteger();
    private final List<Long> slots = new ArrayList<>();
    private final List<Long> others = new ArrayList<>();
    private @Nullable String fault;

    Stage() {
        runtime = Forks.provider().create(this);
        a = runtime.allocate();
        Route route = ROUTES.get(getClass());
        count = route.count();
        preset = route.isLong() && runtime instanceof CountPresets;
        if (preset) {
            ((CountPresets) runtime).presetCount(a, count, route.peak() > count);
        } else {
            for (long held = 1; held < route.peak(); held++) {
                runtime.retain(a);
            }
            release(route.peak() - count);
        }
    }

    final WeakReferences weak() {
        return (WeakReferences) runtime;
    }

    final long other() {
        long object = runtime.allocate();
        others.add(object);
        return object;
    }

    /** Storage for a slot that will have been initialized by the end. */
    final long slot() {
        long slot = weak().allocateSlot();
        slots.add(slot);
        return slot;
    }

    final long slot(long value) {
        long slot = slot();
        weak().initWeak(slot, value);
        return slot;
    }

    final void release(long times) {
        for (long done = 0; done < times; done++) {
            runtime.release(a);
        }
    }

    final String name(long object) {
        return object == NIL ? "nil" : object == a ? "a" : others.contains(object) ? "b" : "garbage";
    }

    /** What a slot holds, once the threads are done. */
    final String content(long slot) {
        String[] content = {"unread"};
        attempt(() -> {
            long object = weak().loadWeakRetained(slot);
            runtime.release(object);
            content[0] = name(object);
        });
        return content[0];
    }

    /** Makes what the runtime throws an outcome. After that, the runtime is left alone. */
    final void attempt(Runnable calls) {
        try {
            if (fault == null) {
                calls.run();
            }
        } catch (RuntimeException e) {
            fault = e.getClass().getSimpleName() + ": " + e.getMessage();
        }
    }

    /** Lets go of everything, and returns {@link #CLEAN} or what was wrong. */
    final String end(long held) {
        attempt(() -> {
            if (held > 0) {
                require(deallocs.get() == 0, "early dealloc");
                releaseAllButOne(held);
                require(deallocs.get() == 0, "early dealloc");
                runtime.release(a);
            }
            require(deallocs.get() == 1, deallocs.get() + " deallocs");
            others.forEach(runtime::release);
            for (long slot : slots) {
                require(weak().loadWeakRetained(slot) == NIL, "a slot was not cleared");
                weak().destroyWeak(slot);
            }
            if (runtime instanceof HeapAccounting heap) {
                require(heap.liveObjects() + heap.staleEntries() == 0, "a leak");
            }
        });
        return fault == null ? CLEAN : fault;
    }

    private void releaseAllButOne(long held) {
        if (preset && runtime instanceof RetainCounts counts) {
            require(counts.retainCount(a) == held, "a wrong count");
            ((CountPresets) runtime).presetCount(a, 1, false);
        } else {
            release(held - 1);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    /** Runs inside the dealloc of {@code a}. */
    void dying() {}

    @Override
    public final void dealloc(long object) {
        if (object == a) {
            dying();
            deallocs.incrementAndGet();
        }
    }

    @Override
    public final long copy(long object) {
        return runtime.retain(object);
    }

    @Override
    public final void destruct(long object, long cls) {}

    @Override
    public final void initialize(long cls) {}

    @Override
    public final void warn(Warning warning) {
        fault = "warning: " + warning;
    }
}
