package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.kit.internal.triage.Fate;
import dev.arccheck.kit.internal.triage.ListedFailure;
import dev.arccheck.spec.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a check found, or has found so far.
 *
 * @param target the target, at the level that was checked
 * @param code which of the runtime's code was reached, if that could be seen
 * @param causes each distinct failure, shrunk, in groups by cause and in the order found
 * @param unrepeatable failures that did not show again on a fresh worker
 * @param fates what became of each entry of the baseline whose trace is valid
 * @param enginesRun those that judged at least one batch
 * @param unsupported why each engine that was asked for and did not run could not
 * @param problems what kept planned work from finishing
 */
public record Result(
        String label,
        Descriptor target,
        Options options,
        Coverage coverage,
        @Nullable CodeCoverage code,
        List<Cause> causes,
        List<Failure> unrepeatable,
        Map<ListedFailure, Fate> fates,
        List<Search> searches,
        Set<Engine> enginesRun,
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
    public enum RuleStatus {
        PASSED,
        FAILED,
        /** It failed, but only in ways that were known. */
        KNOWN,
        /** The target does not claim the rule's level, or lacks the capability that the rule is about. */
        UNSUPPORTED,
        NOT_EXERCISED
    }

    public List<Failure> failures() {
        return causes.stream().flatMap(cause -> cause.failures().stream()).toList();
    }

    /** The group of one of this run's failures. */
    public Cause causeOf(Failure failure) {
        return causes.stream()
                .filter(cause -> cause.failures().contains(failure))
                .findFirst()
                .orElseThrow();
    }

    public boolean isLead(Failure failure) {
        return failure.equals(causeOf(failure).lead());
    }

    /** Whether the baseline covers the failure, or the lead of its cause. */
    public boolean isKnown(Failure failure) {
        return causeOf(failure).known();
    }

    public Status status() {
        if (!failures().stream().allMatch(this::isKnown)) {
            return Status.BROKEN;
        }
        return problems.isEmpty() ? Status.CONFORMS : Status.INCONCLUSIVE;
    }

    /** Whether the run ended at its first new failure, as it was told to, so that there may be others. */
    public boolean stoppedEarly() {
        return options.failFast() && status() == Status.BROKEN;
    }

    /** The engines that were asked for and could have run, but had no turn before the run ended or no batch in its shard. */
    public List<Engine> enginesNotReached() {
        return options.engines().stream()
                .filter(engine -> !enginesRun.contains(engine) && !unsupported.containsKey(engine))
                .sorted()
                .toList();
    }

    public List<Failure> failures(Rule rule) {
        return failures().stream().filter(failure -> failure.rule() == rule).toList();
    }

    /** The rule's failures that are not known. */
    public List<Failure> fresh(Rule rule) {
        return failures(rule).stream().filter(failure -> !isKnown(failure)).toList();
    }

    /** How often the rule could have been broken. A failure that a replay or the shrinker came upon counts too. */
    public long tested(Rule rule) {
        return Math.max(coverage.of(rule), failures(rule).size());
    }

    public RuleStatus standing(Rule rule) {
        if (!failures(rule).isEmpty()) {
            return fresh(rule).isEmpty() ? RuleStatus.KNOWN : RuleStatus.FAILED;
        }
        return target.lacks(rule).isPresent()
                ? RuleStatus.UNSUPPORTED
                : coverage.of(rule) > 0 ? RuleStatus.PASSED : RuleStatus.NOT_EXERCISED;
    }
}
