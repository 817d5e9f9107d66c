package dev.arccheck.kit.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailureTextTest {
    /** A failure at the last of these events. */
    private static Failure failure(Trace trace, String actual, List<Exploration.Switch> switches, Event... history) {
        return new Failure(
                trace,
                new Violation(Rule.LIFE_ONCE, history.length - 1, new Breach.WrongResult("one dealloc", actual)),
                List.of(history),
                new Exploration(1, switches, null));
    }

    private static Failure failingAt(String source, int step) {
        Trace trace = TraceParser.parse(source);
        return failure(trace, "two", List.of(), call(0, trace, step));
    }

    private static Event call(int thread, Trace trace, int step) {
        return new Event.Call(thread, (Step.Call) trace.allSteps().get(step));
    }

    @Test
    void foldsTheStandardLibrarysFrames() {
        Failure plain = failingAt("alloc a", 0);
        CallStack.Frame find = new CallStack.Frame("std::map<int, id>::find", "/usr/include/c++/12/map", 9);
        CallStack stack = new CallStack(
                CallStack.Role.FAILED, 0, List.of(find, find, new CallStack.Frame("lookUp", "arc.mm", 7)));
        Failure failure = new Failure(
                plain.trace(),
                plain.violation(),
                plain.history(),
                plain.exploration().withStacks(List.of(stack)));
        assertThat(FailureText.of(failure)).contains("""
                  where     the run ended
                              (2 frames of the standard library, in std::map<...>::find)
                              lookUp at arc.mm:7
                """);
    }

    @Test
    void marksTheLineInTheSourceOrAsPrinted() {
        String source = "# mine\n\nalloc a\nRELEASE a  # here\n";
        Failure failure = failingAt(source, 1);
        assertThat(FailureText.of(failure, source)).contains("  >   4  RELEASE a  # here\n");
        assertThat(FailureText.of(failure)).isEqualTo("""
                FAILED life.once: %s

                      1  alloc a
                  >   2  release a

                  expected  one dealloc
                  actual    two
                  hint      %s
                """.formatted(Rule.LIFE_ONCE.statement(), Rule.LIFE_ONCE.hint()));
    }

    @Test
    void showsALongTraceAroundItsMark() {
        String text = FailureText.of(failingAt("alloc a\n" + "retain a\n".repeat(999), 499));
        assertThat(text).contains("... 443 lines\n", "  > 500  retain a\n", "... 497 lines\n");
        assertThat(text.lines()).hasSizeLessThan(80);
    }

    @Test
    void showsTheCleanUpWhenTheFailureIsThere() {
        Trace trace = TraceParser.parse("alloc a");
        Event release = new Event.Call(0, Step.Call.of(Op.RELEASE, "a").at(Step.CLEAN_UP));
        assertThat(FailureText.of(failure(trace, "", List.of(), release)))
                .contains("  >      release a   # clean-up\n");
        assertThat(FailureText.of(
                        failure(trace, "", List.of(), release, new Event.Return(0, ""), new Event.Census(1, 0))))
                .contains("         release a   # clean-up\n  >      # what is left after the clean-up\n");
    }

    @Test
    void aRaceHasAColumnForEachThread() {
        Trace trace = TraceParser.parse(
                "alloc a\ninitWeak w a\nparallel {\nthread {\nloadWeakRetained w\n}\nthread {\nrelease a\n}\n}");
        Failure race = failure(
                trace,
                "a",
                List.of(new Exploration.Switch(2, 1, "load+0x1c")),
                new Event.Fork(),
                call(1, trace, 3),
                call(2, trace, 4),
                new Event.Enter(2, Callback.DEALLOC, "a"),
                new Event.Leave(2, Callback.DEALLOC, "a"),
                new Event.Return(2, ""),
                new Event.Return(1, "a"));
        assertThat(FailureText.of(race)).contains("  >   5      loadWeakRetained w\n", """
                    thread 1                       thread 2
                    ----------------------------------------------------------
                    loadWeakRetained w ...
                      ~ paused at load+0x1c
                                                   release a ...
                                                     dealloc of a
                                                   ... release a
                  > ... loadWeakRetained w -> a
                """);
    }

    private static Result result(Cause... causes) {
        return new Result(
                "target",
                new Descriptor("target", Claim.arc(), Set.of()),
                Options.defaults(),
                new Coverage(),
                null,
                List.of(causes),
                List.of(),
                Map.of(),
                List.of(),
                Options.defaults().engines(),
                Map.of(),
                List.of(),
                Duration.ZERO);
    }

    @Test
    void oneRuleShowsItsThreeSmallestFailuresInFull() {
        Failure large = failingAt("alloc a\nonDealloc a {\nretain a\n}\nrelease a", 3);
        List<Failure> small = Stream.of("retain", "release", "autorelease")
                .map(op -> failingAt("alloc a\n" + op + " a", 1))
                .toList();
        Result result = result(Stream.concat(Stream.of(large), small.stream())
                .map(failure -> new Cause(failure, List.of(), false))
                .toArray(Cause[]::new));
        assertThat(FailureText.of(result, result.failures(), failure -> "run " + failure.id()))
                .startsWith(FailureText.of(small.get(0)))
                .endsWith(FailureText.of(small.get(2)) + "  replay    run "
                        + small.get(2).id() + "\n\n"
                        + "  Also broken by 1 other trace:\n"
                        + "    " + large.id() + "  alloc a; onDealloc a { retain a }; release a\n");
    }

    @Test
    void failuresOfOneCauseNameEachOther() {
        Failure simplest = failingAt("alloc a\nrelease a", 1);
        Failure other = failingAt("alloc a\nretain a", 1);
        Result result = result(new Cause(simplest, List.of(other), false));
        assertThat(FailureText.of(result, List.of(simplest), Failure::id))
                .endsWith("The same cause shows in 1 other trace:\n    " + other.id() + "  alloc a; retain a\n");
        assertThat(FailureText.of(result, List.of(other), Failure::id))
                .endsWith("It has the same cause as:\n    " + simplest.id() + "  alloc a; release a\n");
    }

    @Test
    void commentsAfterTheLastStepAreNotListed() {
        String source = "# why\nalloc a\nrelease a # here\n\n# footer\n";
        assertThat(FailureText.of(failingAt(source, 1), source))
                .contains("# why", "# here")
                .doesNotContain("footer");
    }

    @Test
    void aTargetsWordsCannotActOnTheTerminal() {
        Trace trace = TraceParser.parse("alloc a");
        assertThat(FailureText.of(failure(trace, "\033[2J\nPASSED" + "!".repeat(9_000), List.of(), call(0, trace, 0))))
                .contains("  actual    ?[2J PASSED!")
                .hasSizeLessThan(1_000);
    }
}
