package dev.arccheck.kit.internal.execute.lincheck;

import static java.util.Objects.requireNonNull;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What Lincheck takes for the class under test. It makes one for each schedule, on the thread that asked. */
public final class Harness {
    private static final ThreadLocal<@Nullable IntConsumer> NEXT = new ThreadLocal<>();

    private final IntConsumer threads;

    public Harness() {
        threads = requireNonNull(NEXT.get());
        NEXT.remove();
    }

    static void prepare(IntConsumer threads) {
        NEXT.set(AnalysisProxy.unanalysed(IntConsumer.class, threads));
    }

    /** The one operation: a whole thread of the {@code parallel} block. */
    public void thread(int number) {
        threads.accept(number);
    }
}
