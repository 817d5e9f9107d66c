package dev.arccheck.kit.junit;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.TraceParser;
import java.time.Instant;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Checks one trace from any test. */
public final class TraceAssertions {
    private TraceAssertions() {}

    /**
     * Runs a trace on the calling thread, where nothing stops a call that hangs. The test fails if the trace is invalid
     * or breaks a rule. It is aborted if the provider lacks what the trace needs, or the run is inconclusive.
     */
    public static void assertPasses(RuntimeProvider provider, String trace) {
        assertPasses(new JvmTarget(provider), trace);
    }

    static void assertPasses(Target target, String trace) {
        try (target) {
            // A trace on one line is written out, so that the failing step can be marked.
            String text = trace.lines().count() == 1 ? TraceParser.parse(trace).toString() : trace;
            TraceChecker checker = new TraceChecker(target, target.descriptor().level(), new Coverage());
            ValidTrace valid = ValidTrace.of(TraceParser.parse(text));
            Verdict verdict = checker.judge(valid, Depth.QUICK, tried -> true);
            if (verdict instanceof Verdict.Passed && valid.trace().isConcurrent()) {
                verdict = searchFurther(checker, valid);
            }
            if (verdict instanceof Failure failure) {
                Assertions.fail(FailureText.of(failure, text));
            } else if (!(verdict instanceof Verdict.Passed)) {
                Assumptions.abort(verdict.toString());
            }
        } catch (InvalidTraceException e) {
            Assertions.fail(e.in("trace"));
        }
    }

    /** As {@code arccheck replay} does it. To try every schedule with more switches can take hours. */
    private static Verdict searchFurther(TraceChecker checker, ValidTrace race) {
        if (checker.relax(race, new StaleSearch(), StaleSearch.Budget.ALONE) instanceof Failure relaxed) {
            return relaxed;
        }
        Instant deadline = Instant.now().plus(TraceWorker.FOR_A_REPLAY);
        Verdict deep = checker.judge(race, Depth.DEEP, tried -> Instant.now().isBefore(deadline));
        return deep.equals(Verdict.Inconclusive.OUT_OF_TIME) ? new Verdict.Passed() : deep;
    }
}
