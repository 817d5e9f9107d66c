package dev.arccheck.stress;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.rule.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** One run of jcstress, as a batch. Each of its tests must run, and give samples. */
record Round(TargetSpec spec, List<Class<?>> tests, List<String> options) implements Batch {
    private static final int MOST_OUTCOMES_SHOWN = 3;

    @Override
    public void run(BatchContext context) {
        List<TestResult> results = Forks.run(spec, tests, options);
        for (Class<?> test : tests) {
            TestResult result = results.stream()
                    .filter(candidate -> candidate.getName().equals(test.getCanonicalName()))
                    .findFirst()
                    .orElseThrow(() -> new ToolException("jcstress did not run " + test.getSimpleName()));
            violation(test, result).ifPresent(violation -> {
                context.coverage().add(Count.FAILED, 1);
                context.report(new Failure(
                        Stress.trace(test, context.target()),
                        violation,
                        List.of(),
                        Exploration.of(result.getTotalCount())));
            });
            context.coverage().add(Count.SCENARIOS, 1);
            context.coverage().add(Count.INTERLEAVINGS, result.getTotalCount());
            context.coverage().tested(Rule.RACE_LINEARIZABLE);
        }
    }

    private static Optional<Violation> violation(Class<?> test, TestResult result) {
        String where = " (jcstress test " + test.getSimpleName() + ")";
        if (result.status() == Status.TIMEOUT_ERROR) {
            return Optional.of(new Violation(Rule.RUN_NO_HANG, 0, "both threads finish", "they did not" + where));
        }
        if (result.status() != Status.NORMAL || result.getTotalCount() == 0) {
            throw new ToolException("jcstress took no samples" + where + ": " + result.status() + " "
                    + result.getMessages().stream().limit(5).toList());
        }
        String forbidden = result.grading().gradingResults.values().stream()
                .filter(outcome -> outcome.count > 0 && outcome.expect != Expect.ACCEPTABLE)
                .limit(MOST_OUTCOMES_SHOWN)
                .map(outcome -> "'" + outcome.id + "' in " + outcome.count)
                .collect(joining(", "));
        String acceptable = Stream.of(test.getAnnotationsByType(Outcome.class))
                .filter(outcome -> outcome.expect() == Expect.ACCEPTABLE)
                .map(outcome -> "'" + outcome.id()[0] + "'")
                .collect(joining(" or "));
        return forbidden.isEmpty()
                ? Optional.empty()
                : Optional.of(new Violation(
                        Rule.RACE_LINEARIZABLE,
                        0,
                        acceptable,
                        forbidden + " of " + result.getTotalCount() + " samples" + where));
    }
}
