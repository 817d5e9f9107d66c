package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ThreadContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** A runtime with counts and pools, whose defect is named by its arguments. */
public class PoolTargets implements TargetFactory {

    /** For a runtime that never hangs, and so needs no JVM of its own. */
    public static final class OnAThread extends PoolTargets implements TargetFactory.OutOfProcess {}

    static TargetSpec saturatingAt(long most) {
        return new TargetSpec("saturates", List.of(), OnAThread.class, List.of("saturates", Long.toString(most)));
    }

    /** The first retain of all, in any process, throws or hangs. It makes the file to say that it has. */
    static TargetSpec failingOnce(String how, Path marker) {
        return spec(how, marker.toString());
    }

    static TargetSpec withBackgroundThread() {
        return spec("sweeps", "");
    }

    private static TargetSpec spec(String defect, String detail) {
        return new TargetSpec(defect, List.of(), PoolTargets.class, List.of(defect, detail));
    }

    @Override
    public Target open(List<String> arguments) {
        if (arguments.get(0).equals("sweeps")) {
            return new JvmTarget(host -> {
                new Thread(() -> {}).start();
                return new Counts(host, "", "");
            });
        }
        return new JvmTarget(host -> new Counts(host, arguments.get(0), arguments.get(1)));
    }

    private static final class Pool implements ThreadContext {
        final List<Long> objects = new ArrayList<>();
    }

    private static final class Counts implements ArcRuntime, AutoreleasePools {
        private static final long DEALLOCATING = 1L << 40;

        private final Map<Long, AtomicLong> counts = new HashMap<>();
        private final Host host;
        private final String defect;
        private final String detail;
        private final long most;

        Counts(Host host, String defect, String detail) {
            this.host = host;
            this.defect = defect;
            this.detail = detail;
            most = defect.equals("saturates") ? Long.parseLong(detail) : Long.MAX_VALUE;
        }

        @Override
        public synchronized long allocate() {
            counts.put(counts.size() + 1L, new AtomicLong(1));
            return counts.size();
        }

        private synchronized AtomicLong count(long object) {
            return counts.get(object);
        }

        @Override
        public long retain(long object) {
            if (defect.equals("throws") || defect.equals("hangs")) {
                failOnce();
            }
            if (object != NIL && count(object).get() != most) {
                count(object).incrementAndGet();
            }
            return object;
        }

        private void failOnce() {
            try {
                Files.createFile(Path.of(detail));
            } catch (IOException alreadyFailed) {
                return;
            }
            if (defect.equals("hangs")) {
                new CompletableFuture<Void>().join();
            }
            throw new IllegalStateException("just this once");
        }

        @Override
        public void release(long object) {
            if (object != NIL && count(object).decrementAndGet() == 0) {
                count(object).set(DEALLOCATING);
                host.dealloc(object);
            }
        }

        @Override
        public ThreadContext attachThread() {
            return new Pool();
        }

        @Override
        public long autoreleasePoolPush(ThreadContext thread) {
            return ((Pool) thread).objects.size();
        }

        @Override
        public void autoreleasePoolPop(ThreadContext thread, long token) {
            List<Long> objects = ((Pool) thread).objects;
            while (objects.size() > token) {
                release(objects.remove(objects.size() - 1));
            }
        }

        @Override
        public long autorelease(ThreadContext thread, long object) {
            ((Pool) thread).objects.add(object);
            return object;
        }

        @Override
        public long retainAutorelease(ThreadContext thread, long object) {
            return autorelease(thread, retain(object));
        }
    }
}
