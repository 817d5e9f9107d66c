package dev.arccheck.natives;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.TraceParser;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The standard litmus tests, each as a runtime that fails if its outcome comes about, under the search of a replay. */
class LitmusTest {
    private static final StaleSearch.Budget BUDGET =
            new StaleSearch.Budget(1, new StaleSearch.Runs(200, 300), StaleSearch.Runs.NONE);

    private static final class Built {
        static final Path ADAPTER = AdapterSource.compile(
                Libraries.resource("litmus.c"),
                List.of(AdapterSource.INSTRUMENT, "-Wall", "-Wextra", "-Werror", "-Wno-tsan"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "litmus.csv", delimiter = '|')
    void onTheJvm(String name, String threads, String outcome, String expected) {
        try (Target target =
                new JvmTarget(new LitmusRuntime(threads, outcome), loader -> copy(loader, threads, outcome))) {
            check(target, threads, expected);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "litmus.csv", delimiter = '|')
    @EnabledOnOs(OS.LINUX)
    void inC(String name, String threads, String outcome, String expected) {
        List<String> command = List.of(
                "env",
                "THREADS=" + threads,
                "OUTCOME=" + outcome,
                Libraries.DRIVER.toString(),
                Built.ADAPTER.toString());
        try (Target target =
                ProtocolTarget.open(new Launch(name, command, Duration.ofMinutes(1), Duration.ofMinutes(1)))) {
            check(target, threads, expected);
        }
    }

    private static void check(Target target, String threads, String expected) {
        int count = threads.split("/", -1).length;
        String race = each(count, "alloc o%d; ") + "parallel { " + each(count, "thread { retain o%d }; ") + "}";
        Coverage coverage = new Coverage();
        TraceChecker checker = new TraceChecker(target, Level.ARC, coverage);

        Verdict verdict = checker.relax(ValidTrace.of(TraceParser.parse(race).numbered()), new StaleSearch(), BUDGET);

        assertThat(coverage.of(Coverage.Count.RELAXED_RACES)).isOne();
        if (expected.equals("allowed")) {
            assertThat(verdict).isInstanceOfSatisfying(Failure.class, failure -> {
                assertThat(failure.rule()).isEqualTo(Rule.RUN_NO_CRASH);
                assertThat(checker.judge(failure.trace(), Sampling.SAVED)).isInstanceOf(Failure.class);
            });
        } else {
            assertThat(verdict).isEqualTo(new Verdict.Passed());
        }
    }

    private static String each(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(joining());
    }

    private static RuntimeProvider copy(ClassLoader loader, String threads, String outcome) {
        try {
            Constructor<?> constructor =
                    loader.loadClass(LitmusRuntime.class.getName()).getDeclaredConstructor(String.class, String.class);
            constructor.setAccessible(true);
            return (RuntimeProvider) constructor.newInstance(threads, outcome);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
