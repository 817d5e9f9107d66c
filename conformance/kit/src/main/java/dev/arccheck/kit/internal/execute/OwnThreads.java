package dev.arccheck.kit.internal.execute;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a runtime that makes a thread of its own, which no scheduler here can put in order with the others. */
public final class OwnThreads {
    private @Nullable String complaint;

    /** Java asks this for a value on the thread that makes another, and so with the maker on the stack. */
    @SuppressWarnings("ThreadLocalUsage") // one for each target, and set only while the runtime has control
    private final InheritableThreadLocal<Boolean> watching = new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parent) {
            complaint = complaint(new Throwable().getStackTrace());
            return parent;
        }
    };

    /** Runs code of the runtime on the calling thread. */
    public <T> T watch(Supplier<T> code) {
        watching.set(true);
        try {
            return code.get();
        } finally {
            watching.remove();
        }
    }

    /** Says where the runtime made a thread, if it ever has. */
    public Optional<String> complaint() {
        return Optional.ofNullable(complaint);
    }

    /** The same words, given the stack on which a thread was made or started. */
    public static String complaint(StackTraceElement[] stack) {
        return "the runtime starts a thread of its own, which the scheduler cannot control"
                + Stream.of(stack)
                        .dropWhile(frame -> !Frames.isJava(frame))
                        .filter(frame -> !Frames.isJava(frame))
                        .findFirst()
                        .map(frame -> ", at " + frame)
                        .orElse("");
    }
}
