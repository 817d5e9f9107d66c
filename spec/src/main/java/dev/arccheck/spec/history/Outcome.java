package dev.arccheck.spec.history;

import dev.arccheck.spec.rule.Rule;
import java.util.Optional;

/** How a run ended. */
public enum Outcome {
    COMPLETED,
    /** The runtime reported a fatal error. */
    ABORTED,
    /** An exception, a signal, or an exit in the middle of a call. */
    CRASHED,
    HUNG,
    USED_AFTER_FREE,
    /** The runtime touched the bytes just before a block of memory, as it would to find a header that is not there. */
    OUT_OF_BOUNDS,
    BAD_UNLOCK;

    /** The rule that ending so breaks, unless the trace calls for it. */
    public Optional<Rule> broken() {
        return switch (this) {
            case COMPLETED -> Optional.empty();
            case ABORTED, CRASHED -> Optional.of(Rule.RUN_NO_CRASH);
            case HUNG -> Optional.of(Rule.RUN_NO_HANG);
            case USED_AFTER_FREE, OUT_OF_BOUNDS -> Optional.of(Rule.MEMORY_NO_USE_AFTER_FREE);
            case BAD_UNLOCK -> Optional.of(Rule.LOCK_OWNER);
        };
    }
}
