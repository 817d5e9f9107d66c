package example;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A correct count, with one branch that no trace can reach. */
public final class Unreachable implements RuntimeProvider {
    @Override
    public ArcRuntime create(Host host) {
        return new Counts(host);
    }

    private static final class Counts implements ArcRuntime {
        private final Map<Long, AtomicLong> counts = new ConcurrentHashMap<>();
        private final AtomicLong last = new AtomicLong();
        private final Host host;

        Counts(Host host) {
            this.host = host;
        }

        @Override
        public long allocate() {
            long object = last.incrementAndGet();
            counts.put(object, new AtomicLong(1));
            return object;
        }

        @Override
        public long retain(long object) {
            if (object != NIL && counts.get(object).getAndIncrement() == 1L << 62) {
                counts.get(object).set(1); // never </li><script>
                counts.get(object).set(2); // never
            }
            return object;
        }

        @Override
        public void release(long object) {
            if (object != NIL && counts.get(object).decrementAndGet() == 0) {
                counts.get(object).set(1L << 40);
                host.dealloc(object);
            }
        }
    }
}
