package dev.arccheck.kit.check;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.engine.Search;
import dev.arccheck.kit.judge.Coverage;
import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.target.Descriptor;
import dev.arccheck.spec.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a check found, or has found so far.
 *
 * @param target the target, at the level that was checked
 * @param failures each distinct one, shrunk, in the order found
 * @param unsupported why each engine that was asked for and did not run could not
 * @param problems what kept planned work from finishing
 */
public record Result(
        String label,
        Descriptor target,
        Options options,
        Coverage coverage,
        List<Failure> failures,
        List<Search> searches,
        Map<Engine, String> unsupported,
        List<String> problems,
        Duration elapsed) {

    /** The verdicts, with their exit codes. Bad input, which is 2, has no result. */
    public enum Status {
        CONFORMS(0),
        BROKEN(1),
        INCONCLUSIVE(3);

        private final int exitCode;

        Status(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }

    /** What the run says about one rule. */
    public enum Standing {
        PASSED,
        FAILED,
        /** It failed, but only in ways that were known. */
        KNOWN,
        /** The target does not claim the rule's level, or lacks the capability that the rule is about. */
        UNSUPPORTED,
        NOT_EXERCISED
    }

    public boolean isKnown(Failure failure) {
        return options.known().contains(failure.id());
    }

    public Status status() {
        if (!failures.stream().allMatch(this::isKnown)) {
            return Status.BROKEN;
        }
        return problems.isEmpty() ? Status.CONFORMS : Status.INCONCLUSIVE;
    }

    public List<Failure> failures(Rule rule) {
        return failures.stream().filter(failure -> failure.rule() == rule).toList();
    }

    public Standing standing(Rule rule) {
        if (!failures(rule).isEmpty()) {
            return failures(rule).stream().allMatch(this::isKnown) ? Standing.KNOWN : Standing.FAILED;
        }
        return target.lacks(rule).isPresent()
                ? Standing.UNSUPPORTED
                : coverage.of(rule) > 0 ? Standing.PASSED : Standing.NOT_EXERCISED;
    }
}
