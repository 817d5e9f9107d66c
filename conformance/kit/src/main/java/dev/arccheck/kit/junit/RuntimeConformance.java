package dev.arccheck.kit.junit;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.DeepStack;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Earlier;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;

/**
 * Extend this and name a provider, and each rule becomes a test. A rule that was not put to the test is skipped with
 * the reason, and never passes.
 *
 * <p>The subclass is made again inside each worker JVM, so it needs a constructor with no parameters. The system
 * properties {@code arccheck.seed} and {@code arccheck.time} (as in {@code 10m}) vary a run without an edit.
 */
public abstract class RuntimeConformance {
    protected abstract RuntimeProvider provider();

    protected Options options() {
        String time = System.getProperty("arccheck.time");
        return Options.defaults()
                .seeded(Long.getLong("arccheck.seed", Options.DEFAULT_SEED))
                .lasting(time == null ? null : Duration.parse("PT" + time));
    }

    /** A file of known failures, as {@code arccheck baseline} writes it. A rule that fails only in those ways is skipped. */
    protected Optional<Path> baseline() {
        return Optional.empty();
    }

    /**
     * Asserts that a trace passes, running it on the calling thread: for a regression test, or under a debugger. Nothing
     * stops a call that hangs.
     */
    protected final void replay(String trace) {
        try {
            TraceAssertions.assertPasses(
                    new JvmTarget(
                            provider(),
                            loader -> SuiteTargets.provider(getClass().getName(), loader)),
                    trace);
        } catch (TestAbortedException undecided) {
            // A regression test that is skipped would protect nothing.
            Assertions.fail(undecided.getMessage());
        }
    }

    @TestFactory
    final Stream<DynamicTest> rules() {
        Result result = DeepStack.call(() -> {
            Baseline baseline = baseline().map(RuntimeConformance::read).orElse(Baseline.NONE);
            return Check.run(
                    SuiteTargets.spec(getClass()), options(), Earlier.knowing(baseline.listed()), Check.sources());
        });
        System.out.println(Summary.of(result));
        result.unrepeatable().forEach(failure -> System.out.println("Unrepeatable: " + replayCall(failure)));
        return Stream.concat(
                Stream.of(DynamicTest.dynamicTest(
                        "the planned work finished", () -> Assertions.assertEquals(List.of(), result.problems()))),
                Stream.of(Rule.values())
                        .map(rule -> DynamicTest.dynamicTest(rule.id(), () -> assertHolds(result, rule))));
    }

    private static Baseline read(Path file) {
        try {
            return Baseline.parse(TraceParser.text(file));
        } catch (InvalidTraceException e) {
            throw new SetupException(e.in(file.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String replayCall(Failure failure) {
        return "@org.junit.jupiter.api.Test void regression() { replay(\"" + FailureText.oneLine(failure) + "\"); }";
    }

    private static void assertHolds(Result result, Rule rule) {
        switch (result.standing(rule)) {
            case PASSED -> Assumptions.assumeTrue(result.problems().isEmpty(), "the run did not finish");
            case FAILED -> Assertions.fail(FailureText.of(result, result.fresh(rule), RuntimeConformance::replayCall));
            case KNOWN -> Assumptions.abort("fails only in known ways");
            case UNSUPPORTED ->
                Assumptions.abort(
                        "unsupported: it needs " + result.target().lacks(rule).orElseThrow());
            case NOT_EXERCISED -> Assumptions.abort("not exercised");
        }
    }
}
