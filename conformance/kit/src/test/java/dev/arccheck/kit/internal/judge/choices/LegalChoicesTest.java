package dev.arccheck.kit.internal.judge.choices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchLog;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.kit.internal.generate.race.Races;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A correct runtime passes whichever legal choices it makes, so any alarm here is arccheck's own bug. Traces are dealt
 * to the combinations in turn; {@code -Darccheck.choices.depth=N} draws N times as many.
 */
@Execution(ExecutionMode.CONCURRENT)
class LegalChoicesTest {
    private static final int DEPTH = Integer.getInteger("arccheck.choices.depth", 1);

    private static final int LONGEST_SHORT_RACE = 40;

    private static final Descriptor TARGET =
            new ConfigurableTarget(Choices.all().get(0)).descriptor();

    private final Coverage coverage = new Coverage();
    private final List<Choices> combinations = new ArrayList<>(Choices.all());
    private final List<TraceChecker> judges;
    private int turn;

    LegalChoicesTest() {
        Collections.shuffle(combinations, new Random(1));
        judges = combinations.stream()
                .map(choices -> new TraceChecker(new ConfigurableTarget(choices), Level.ARC, coverage))
                .toList();
    }

    @Test
    void storedTracesPass() {
        List<Trace> traces = StoredTraces.all().values().stream()
                .filter(trace -> trace.scope().admits(TARGET.claim()))
                .filter(trace -> !ValidTrace.of(trace).needs().capabilities().contains(Capability.SINGLE_OVERRIDES))
                .toList();
        traces.forEach(trace -> passes(trace, Math.min(judges.size(), 48 * DEPTH)));

        assertThat(traces).hasSizeGreaterThan(40);
    }

    @Test
    void generatedTracesPass() {
        Generator.generate(TARGET, 1, 2_000 * DEPTH, trace -> passes(trace, 3));

        assertThat(coverage.of(Count.STEPS)).isGreaterThan(50_000);
    }

    @Test
    void whateverIsValidIsDefined() {
        BlindTraces traces = new BlindTraces(TARGET, 1);
        for (int i = 0; i < 4_000 * DEPTH; i++) {
            Trace trace = traces.next();
            if (ValidTrace.isValid(trace)) {
                passes(trace, 3);
            }
        }

        assertThat(coverage.of(Count.TRACES)).isGreaterThan(1_000);
        assertThat(coverage.of(Count.SCENARIOS)).isGreaterThan(500);
    }

    @Test
    void theRacesOfADefaultCheckPass() {
        List<Batch> batches =
                new Races().standard(new RunSetup(ServiceTargets.spec("choices", List.of(), null), TARGET, 1));
        new BatchLog(TARGET, race -> new Verdict.Passed(), batches)
                .traces.stream()
                        .filter(race -> race.callsInThreads() <= LONGEST_SHORT_RACE)
                        .forEach(race -> passes(race, 2 * DEPTH));

        assertThat(coverage.of(Count.SCENARIOS)).isGreaterThan(100);
    }

    /** This target overlaps calls so often that the monitor gives up on some long races. None may fail, and most are judged. */
    @Test
    void longRacesNeverFail() {
        List<Verdict> verdicts = RaceGenerator.longRaces(TARGET, 1)
                .filter(race -> race.trace().callsInThreads() > LONGEST_SHORT_RACE)
                .limit(30L * DEPTH)
                .map(race -> judges.get(turn++ % judges.size()).judge(race.trace(), Depth.QUICK))
                .toList();

        assertThat(verdicts).noneMatch(Failure.class::isInstance);
        assertThat(verdicts).filteredOn(Verdict.Passed.class::isInstance).hasSizeGreaterThan(verdicts.size() / 2);
    }

    @Test
    void aWholeCallCanRunInsideAnotherAndASeedFixesTheOrder() {
        ConfigurableTarget target = new ConfigurableTarget(combinations.get(0));
        Program program = Program.of(
                TraceParser.parse(
                        "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }"),
                TARGET);
        Set<String> orders = new HashSet<>();
        for (int seed = 0; seed < 200; seed++) {
            List<Event> history = target.history(program, seed);
            assertThat(target.history(program, seed)).isEqualTo(history);
            orders.add(history.stream()
                    .filter(event -> event.thread() > 0)
                    .map(event -> event.getClass().getSimpleName() + event.thread())
                    .collect(Collectors.joining(" ")));
        }

        assertThat(orders)
                .contains("Call1 Call2 Return2 Return1", "Call1 Call2 Return2 Enter1 Leave1 Return1")
                .anyMatch(order -> order.matches("Call2 Call1 .*Return1 Return2"));
    }

    /** Each of these holds only under some choices, which shows that the runtime really makes them. */
    @Test
    void eachChoiceCanBeSeen() {
        List<String> probes = List.of(
                "push p; autorelease a; autorelease b; onDealloc a { expect dead b }; pop p",
                "initWeak w a; moveWeak x w; loadWeakRetained w => nil",
                "setAssociated a k b retainNonatomic; push p; getAssociated a k; release b; release a; expect dead b",
                "onDealloc a { initWeak w a => a }; release a",
                "onDealloc a { release b; expect dead b }; release a",
                "push p; autoreleaseReturnValue a; unsafeClaimAutoreleasedReturnValue a; expect dead a",
                "push p; autoreleaseReturnValue a; retain b; retainAutoreleasedReturnValue a; release a; expect live a",
                "alloc o ivars; setIvar o strong a; setAssociated o k b retain; release a; release b"
                        + "; onDealloc a { expect live b }; release o");
        assertThat(probes).allSatisfy(probe -> {
            Trace trace = TraceParser.parse("alloc a; alloc b; " + probe);
            assertThat(judges.stream().limit(48).map(judge -> judge.judge(trace, Depth.QUICK)))
                    .anyMatch(Failure.class::isInstance)
                    .anyMatch(Verdict.Passed.class::isInstance);
        });
    }

    private void passes(Trace trace, int times) {
        for (int i = 0; i < times; i++) {
            turn = (turn + 1) % judges.size();
            if (!(judges.get(turn).judge(trace, Depth.QUICK) instanceof Verdict.Passed)) {
                Verdict verdict = judges.get(turn).judge(trace.numbered(), Depth.QUICK);
                fail(
                        "%s%n%s",
                        combinations.get(turn),
                        verdict instanceof Failure failure
                                ? FailureText.of(failure, trace.toString())
                                : verdict + "\n" + trace);
            }
        }
    }
}
