package example;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Loses a retain if another begins during it and has not ended, which takes two thread switches to show. */
public final class Overtaken implements RuntimeProvider {
    private static final long DEALLOCATING = 1L << 40;

    @Override
    public ArcRuntime create(Host host) {
        List<AtomicLong> counts = new CopyOnWriteArrayList<>(List.of(new AtomicLong()));
        AtomicLong retaining = new AtomicLong();
        return new ArcRuntime() {
            @Override
            public synchronized long allocate() {
                counts.add(new AtomicLong(1));
                return counts.size() - 1L;
            }

            @Override
            public long retain(long object) {
                boolean isOvertaken = retaining.getAndIncrement() == 0 && retaining.get() > 1;
                if (!isOvertaken) {
                    counts.get((int) object).incrementAndGet();
                }
                retaining.decrementAndGet();
                return object;
            }

            @Override
            public void release(long object) {
                if (object != NIL && counts.get((int) object).decrementAndGet() == 0) {
                    counts.get((int) object).set(DEALLOCATING);
                    host.dealloc(object);
                }
            }
        };
    }
}
