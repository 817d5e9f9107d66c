package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A runtime with the core alone, and ways for it to go wrong that no exception reports. */
public final class CounterTargets implements TargetFactory {
    enum Flaw {
        NONE,
        /** At a count of 3, retain never returns; and the third object never dies. */
        SPINS_AND_LEAKS,
        WAITS,
        EXITS,
        HALTS,
        PRINTS,
        RUNS_OUT_OF_MEMORY,
        RUNS_OUT_OF_DIRECT_MEMORY,
        LACKS_A_CLASS,
        CANNOT_START
    }

    static TargetSpec with(Flaw flaw) {
        return new TargetSpec(flaw.name(), List.of(), CounterTargets.class, List.of(flaw.name()));
    }

    /** One that makes a temporary file, writes its path in {@code note}, and later halts. */
    static TargetSpec littering(Path note) {
        return new TargetSpec("litter", List.of(), CounterTargets.class, List.of(Flaw.HALTS.name(), note.toString()));
    }

    @Override
    public Target open(List<String> arguments) {
        if (arguments.size() > 1) {
            try {
                Files.writeString(
                        Path.of(arguments.get(1)),
                        Files.createTempFile("litter", "").toString());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new JvmTarget(host -> new Counter(host, Flaw.valueOf(arguments.get(0))));
    }

    private static final class Counter implements ArcRuntime {
        private final List<Long> counts = new ArrayList<>(List.of(0L));
        private final Host host;
        private final Flaw flaw;

        Counter(Host host, Flaw flaw) {
            if (flaw == Flaw.CANNOT_START) {
                throw new IllegalStateException("no licence");
            }
            this.host = host;
            this.flaw = flaw;
        }

        @Override
        public long allocate() {
            counts.add(1L);
            return counts.size() - 1L;
        }

        @Override
        public long retain(long object) {
            if (change(object, 1) == 3 && object != NIL) {
                misbehave();
            }
            return object;
        }

        private void misbehave() {
            switch (flaw) {
                case SPINS_AND_LEAKS -> {
                    while (true) {
                        Thread.onSpinWait();
                    }
                }
                case WAITS -> new CompletableFuture<Void>().join();
                case EXITS -> System.exit(0);
                case HALTS -> Runtime.getRuntime().halt(0);
                case PRINTS -> System.out.print(' ');
                case RUNS_OUT_OF_MEMORY -> counts.add((long) new long[Integer.MAX_VALUE].length);
                case RUNS_OUT_OF_DIRECT_MEMORY -> throw new IllegalStateException(new OutOfMemoryError("direct"));
                case LACKS_A_CLASS -> throw new NoClassDefFoundError("org/example/Gone");
                case NONE, CANNOT_START -> {}
            }
        }

        @Override
        public void release(long object) {
            if (object != NIL && !(flaw == Flaw.SPINS_AND_LEAKS && object == 3) && change(object, -1) == 0) {
                change(object, Long.MIN_VALUE / 2);
                host.dealloc(object);
            }
        }

        private long change(long object, long by) {
            counts.set((int) object, counts.get((int) object) + by);
            return counts.get((int) object);
        }
    }
}
