package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.DeferredDeallocs;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.runtime.ThreadHooks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A runtime that puts off each release of a racing thread until that thread collects or ends. */
record Biased(String style) implements RuntimeProvider {
    enum Style {
        CORRECT,
        LOSES_A_RELEASE,
        RELEASES_TWICE
    }

    @Override
    public Claim claim() {
        return Claim.arc(Deviation.NO_NIL_COUNTS, Deviation.NO_DYING_RETAINS, Deviation.DEFERS_DEALLOCS);
    }

    @Override
    public ArcRuntime create(Host host) {
        return new Queues(host, Style.valueOf(style));
    }

    private static final class Queues implements ArcRuntime, DeferredDeallocs, ThreadHooks {
        private final Host host;
        private final Style style;
        private final Map<Long, Long> counts = new HashMap<>();

        /** Only a thread that has started and not ended has one. */
        @SuppressWarnings("ThreadLocalUsage") // each runtime has its own
        private final ThreadLocal<List<Long>> queue = new ThreadLocal<>();

        Queues(Host host, Style style) {
            this.host = host;
            this.style = style;
        }

        @Override
        public synchronized long allocate() {
            long object = counts.size() + 1L;
            counts.put(object, 1L);
            return object;
        }

        private synchronized long add(long object, long more) {
            return counts.merge(object, more, Long::sum);
        }

        @Override
        public long retain(long object) {
            add(object, 1);
            return object;
        }

        @Override
        public void release(long object) {
            if (queue.get() != null) {
                queue.get().add(object);
            } else if (add(object, -1) == 0) {
                host.dealloc(object);
            }
        }

        @Override
        public void threadStarted() {
            queue.set(new ArrayList<>());
        }

        /** All is left to the thread's end, which a runtime may do. */
        @Override
        public void collect() {}

        @Override
        public void threadEnded() {
            List<Long> due = queue.get();
            queue.remove();
            if (style == Style.RELEASES_TWICE && !due.isEmpty()) {
                due.add(due.get(0));
            }
            due.stream().skip(style == Style.LOSES_A_RELEASE ? 1 : 0).forEach(this::release);
        }
    }
}
