package dev.arccheck.kit.internal.execute;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread was in the runtime's code at a moment that explains a failure.
 *
 * @param frames innermost first
 * @param object for {@link Role#DEALLOC}, whose it was, once that has been worked out
 */
public record CallStack(Role role, int thread, List<Frame> frames, String object) implements Serializable {
    /** The moments, in the order that they are shown. */
    public enum Role {
        FAILED("the run ended"),
        WROTE("the write was made"),
        WAITS("it waits"),
        LOCKED("the lock was taken"),
        FREED("the block was freed"),
        ALLOCATED("the block was allocated"),
        LEAKED("a leaked block was allocated"),
        DEALLOC("dealloc was called"),
        PAUSED("it was paused");

        private final String words;

        Role(String words) {
            this.words = words;
        }
    }

    /** A function, with its file and line if the runtime has debug information. */
    public record Frame(String function, @Nullable String file, int line) implements Serializable {
        @Override
        public String toString() {
            return file == null ? function : function + " at " + file + ":" + line;
        }
    }

    public CallStack(Role role, int thread, List<Frame> frames) {
        this(role, thread, List.copyOf(frames), "");
    }

    public CallStack about(String name) {
        return new CallStack(role, thread, frames, name);
    }

    /** As in "thread 2: the block was freed". */
    public String heading(boolean withThread) {
        return (withThread ? "thread " + thread + ": " : "")
                + (object.isEmpty() ? role.words : "dealloc of " + object + " was called");
    }
}
