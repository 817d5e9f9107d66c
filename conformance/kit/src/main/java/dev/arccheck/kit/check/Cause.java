package dev.arccheck.kit.check;

import dev.arccheck.kit.judge.Failure;
import java.util.List;
import java.util.stream.Stream;

/**
 * Failures that seem to have one cause: each of the others has a part that fails as one before it does.
 *
 * @param simplest the one to mend first
 */
public record Cause(Failure simplest, List<Failure> others) {
    public List<Failure> failures() {
        return Stream.concat(Stream.of(simplest), others.stream()).toList();
    }
}
