package dev.arccheck.kit.internal.generate;

import java.io.Serializable;
import java.util.List;

/**
 * How far one exhaustive search got.
 *
 * @param gaps each reason why some transition within its bounds was not run, or did not pass
 */
public record Search(String bounds, long states, long transitions, List<String> gaps) implements Serializable {
    public boolean complete() {
        return gaps.isEmpty();
    }
}
