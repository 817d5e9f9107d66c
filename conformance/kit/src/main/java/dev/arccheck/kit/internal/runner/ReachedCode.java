package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.Hits;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The code that all the batches so far have reached. Another thread may read it. */
final class ReachedCode {
    private @Nullable Hits hits;

    synchronized void add(Hits more) {
        if (hits == null) {
            hits = more;
        } else {
            hits.add(more);
        }
    }

    synchronized Optional<CodeCoverage> resolve() {
        return Optional.ofNullable(hits)
                .map(Hits::resolve)
                .filter(code -> !code.files().isEmpty() || !code.withoutLines().isEmpty());
    }
}
