package dev.arccheck.kit.internal.worker;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.cause.Signature;
import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.StackLog;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Samples;
import dev.arccheck.kit.internal.judge.StaleSearch;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request being carried out, as a rule inside a worker. */
public final class BatchRun implements BatchContext {
    /** Each call of a bulk step or a drain may take this long, on top of the request's timeout. */
    private static final Duration PER_CALL = Duration.ofNanos(2_000);

    /** Enough that the commonest symptom is the same under most seeds. */
    private static final int ENOUGH_FAILURES = 100;

    private static final class Enough extends RuntimeException {}

    private final BatchRequest request;

    private final Descriptor descriptor;
    private final Coverage coverage = new Coverage();
    private final TraceChecker judge;
    private final Optional<CodeRecorder> recorder;
    private final Map<String, Failure> failures = new LinkedHashMap<>();
    /** Two defects may share a symptom, and the larger failure be the only sign of its own. */
    private final Map<Signature, Failure> unexplained = new LinkedHashMap<>();

    private final Map<String, Integer> frequency = new HashMap<>();
    private final List<Failure> reported = new ArrayList<>();
    private final List<Search> searches = new ArrayList<>();

    private @Nullable Verdict last;
    private volatile Trace current = Trace.of(List.of());

    public BatchRun(Target target, BatchRequest request) {
        this.request = request;

        descriptor = target.descriptor().at(request.level());
        recorder = request.recordsCode() ? target.recorder() : Optional.empty();
        judge = new TraceChecker(target, request.level(), coverage, request.locates());
    }

    public BatchResult run() {
        try {
            request.batch().run(this);
        } catch (Enough expected) {
            // What was done by then is the result.
        }
        return result(false);
    }

    /** The result of a batch whose current trace will never finish. */
    BatchResult cutShort(Progress progress, Outcome outcome, String detail, StackTraceElement[] stack) {
        List<Event> history = progress.historySoFar();
        history.removeIf(Objects::isNull);
        history.add(new Event.End(
                history.isEmpty() ? 0 : history.get(history.size() - 1).thread(), outcome, detail));
        last = judge.judgeCutShort(
                current,
                history,
                StackLog.of(
                        outcome == Outcome.HUNG ? CallStack.Role.WAITS : CallStack.Role.FAILED,
                        history.get(history.size() - 1).thread(),
                        stack));
        return result(true);
    }

    private BatchResult result(boolean cutShort) {
        Set<Failure> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Failure> commonestFirst = Stream.concat(
                        failures.values().stream()
                                .sorted(Comparator.comparing(failure -> -frequency.getOrDefault(failure.symptom(), 0))),
                        unexplained.values().stream()
                                .sorted(Comparator.comparing(
                                        failure -> failure.trace().size())))
                .filter(kept::add)
                .toList();
        return new BatchResult(
                coverage,
                commonestFirst,
                reported,
                searches,
                last,
                cutShort,
                cutShort ? null : recorder.map(CodeRecorder::take).orElse(null));
    }

    Duration hangTimeout() {
        long calls = current.allSteps().stream()
                .mapToLong(step -> step instanceof Step.Call call ? call.times() : 0)
                .sum();
        return request.hangTimeout().plus(PER_CALL.multipliedBy(calls));
    }

    @Override
    public Verdict judge(ValidTrace valid, Effort effort) {
        // Every schedule with two switches can take many minutes.
        return judge(
                valid.trace(),
                () -> judge.judge(
                        valid,
                        effort,
                        tried -> tried < request.mostSchedules()
                                && ((!effort.reaches(Depth.DEEP) && !request.cutsQuickRaces()) || !isLate())));
    }

    @Override
    public Samples sample(ValidTrace race, Sampling sampling, boolean isNew) {
        List<String> places = new ArrayList<>();
        return new Samples(
                judge(race.trace(), () -> {
                    Samples samples = judge.sample(race, sampling, isNew);
                    places.addAll(samples.places());
                    return samples.verdict();
                }),
                places);
    }

    @Override
    public Verdict relax(ValidTrace race, StaleSearch search, StaleSearch.Budget budget) {
        return judge(race.trace(), () -> judge.relax(race, search, budget));
    }

    private Verdict judge(Trace trace, Supplier<Verdict> run) {
        boolean enough =
                request.failFast() && coverage.of(Count.FAILED) >= (trace.isConcurrent() ? 1 : ENOUGH_FAILURES);
        if (enough || (last != null && isLate())) {
            throw new Enough();
        }
        if (request.avoid().stream().anyMatch(kinds -> Failure.kinds(trace).containsAll(kinds))) {
            coverage.add(Count.AVOIDED, 1);
            return new Verdict.Inconclusive("it may hang as an earlier trace did");
        }
        current = trace;
        Verdict verdict = run.get();
        last = verdict;
        if (verdict instanceof Failure failure) {
            frequency.merge(failure.symptom(), 1, Integer::sum);
            boolean explained = SameCause.mayContain(failure, request.found());
            // Traces given by name are each worth keeping; of generated ones, the smallest of a kind comes first.
            keepSmaller(
                    failures,
                    request.batch() instanceof Replay ? trace.toString() : failure.symptom() + explained,
                    failure);
            if (!explained && !request.failFast()) {
                keepSmaller(unexplained, Signature.of(failure), failure);
            }
        }
        return verdict;
    }

    private static <K> void keepSmaller(Map<K, Failure> kept, K key, Failure failure) {
        kept.merge(
                key, failure, (old, fresh) -> fresh.trace().size() < old.trace().size() ? fresh : old);
    }

    private boolean isLate() {
        return request.deadline() != null && Instant.now().isAfter(request.deadline());
    }

    @Override
    public Descriptor target() {
        return descriptor;
    }

    @Override
    public void report(Failure failure) {
        reported.add(failure);
    }

    @Override
    public void bounded(Search search) {
        searches.add(search);
    }

    @Override
    public Optional<CodeRecorder> recorder() {
        return recorder;
    }

    @Override
    public Coverage coverage() {
        return coverage;
    }
}
