package dev.arccheck.kit.internal.runner;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.Exhaustive;
import dev.arccheck.kit.internal.generate.GeneratedTraces;
import dev.arccheck.kit.internal.generate.RunSetup;
import dev.arccheck.kit.internal.generate.Search;
import dev.arccheck.kit.internal.generate.Source;
import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.generate.race.Races;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.triage.Triage;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.kit.internal.worker.WorkerPool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run against one target. Batches run in parallel, but their results are taken in order, so that the same seed
 * gives the same result.
 */
public final class Check implements AutoCloseable {
    /** How long one engine runs before the next has its turn, in a run with a time limit. */
    private static final Duration TURN = Duration.ofSeconds(15);

    private static final int MOST_DISTINCT_HANGS = 5;

    private final TargetSpec spec;
    private final Options options;
    private final Earlier earlier;
    private final Listener listener;
    private final Instant start = Instant.now();
    private final TraceWorker worker;
    private final Triage triage;
    private final Descriptor target;
    private volatile Map<Engine, WorkerPool> pools;

    private final Coverage coverage = new Coverage();
    private final List<Search> searches = new CopyOnWriteArrayList<>();
    private final Map<Engine, String> unsupported = new ConcurrentHashMap<>();
    private final Set<Engine> enginesRun = ConcurrentHashMap.newKeySet();
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final Gaps gaps = new Gaps();
    private final List<Set<String>> hangs = new ArrayList<>();
    private final ReachedCode code = new ReachedCode();
    private boolean isClosed;
    private int lostWorkers;
    private long planned;
    private long done;

    /**
     * Opens the target.
     *
     * @throws SetupException if that fails
     */
    public Check(TargetSpec spec, Options options, Earlier earlier, Listener listener) {
        this.earlier = earlier;
        this.spec = spec;
        this.options = options;
        this.listener = listener;
        worker = new TraceWorker(spec, options.level());
        triage = new Triage(worker, options.failFast(), earlier.known(), listener);
        target = worker.target();
        pools = WorkerPool.forEachEngine(spec, options.time() != null);
    }

    /** The kit's own sources. */
    public static List<Source> sources() {
        return List.of(new StoredTraces(), new GeneratedTraces(), new Exhaustive(), new Races());
    }

    public static Result run(TargetSpec spec, Options options, List<Source> sources) {
        return run(spec, options, Earlier.NONE, sources);
    }

    public static Result run(TargetSpec spec, Options options, Earlier earlier, List<Source> sources) {
        try (Check check = new Check(spec, options, earlier, Listener.SILENT)) {
            return check.run(sources);
        }
    }

    /**
     * Runs those of the sources whose engines the options name.
     *
     * @throws SetupException if the target turns out to lack a class or library
     */
    public Result run(List<Source> sources) {
        try {
            List<Iterator<Work>> backlogs = plan(sources);
            triage.replay(earlier.saved());
            Duration time = options.time();
            if (time == null) {
                drain(inOrder(backlogs), Instant.MAX, null);
            } else {
                takeTurns(backlogs, time);
            }
            if (!triage.findings().anyNew()
                    && Gaps.decidedNothing(coverage)
                    && allProblems().isEmpty()) {
                problems.add("nothing was checked");
            }
        } catch (ToolException e) {
            problem(e);
        }
        return result();
    }

    /** Each source's batches. */
    private List<Iterator<Work>> plan(List<Source> sources) {
        RunSetup setup = new RunSetup(spec, target, options.seed());
        List<Iterator<Work>> backlogs = new ArrayList<>();
        for (Source source : sources.stream()
                .filter(source -> options.engines().contains(source.engine()))
                .toList()) {
            Optional<String> missing = source.unsupported(setup);
            if (missing.isPresent()) {
                unsupported.put(source.engine(), missing.get());
                continue;
            }
            Stream<Batch> deeper = options.time() == null ? Stream.of() : source.deeper(setup);
            backlogs.add(options.shard()
                    .select(Stream.concat(
                            source.standard(setup).stream().map(batch -> new Work(source.engine(), batch, true)),
                            deeper.map(batch -> new Work(source.engine(), batch, false)))));
        }
        return backlogs;
    }

    /**
     * All of the fixed work. As a rule one source follows another, since a sequential failure explains many races. A run that
     * stops at its first failure spreads each source evenly over the whole, so that it meets every kind of search early.
     */
    private Iterator<Work> inOrder(List<Iterator<Work>> backlogs) {
        List<Map.Entry<Double, Work>> all = new ArrayList<>();
        for (Iterator<Work> backlog : backlogs) {
            List<Work> works = new ArrayList<>();
            backlog.forEachRemaining(works::add);
            for (int i = 0; i < works.size(); i++) {
                all.add(Map.entry(options.failFast() ? (double) i / works.size() : 0, works.get(i)));
            }
        }
        planned = all.size();
        return all.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .iterator();
    }

    /** The source that has had the least time goes next, since one batch of an exhaustive search can take minutes. */
    private void takeTurns(List<Iterator<Work>> backlogs, Duration time) {
        Instant end = start.plus(time);
        Duration share = time.dividedBy(Math.max(1, backlogs.size()));
        Map<Iterator<Work>, Duration> spent = new LinkedHashMap<>();
        // Each has its first turn in full, even if that overruns: a run must not pass on some of its engines.
        backlogs.forEach(
                backlog -> spent.put(backlog, turn(backlog, Instant.now().plus(share))));
        while (true) {
            spent.keySet().removeIf(backlog -> !backlog.hasNext());
            if (spent.isEmpty() || isOver() || !Instant.now().isBefore(end)) {
                return;
            }
            Iterator<Work> next = Collections.min(spent.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            spent.merge(
                    next, turn(next, Collections.min(List.of(end, Instant.now().plus(share)))), Duration::plus);
        }
    }

    private Duration turn(Iterator<Work> backlog, Instant deadline) {
        Instant began = Instant.now();
        drain(backlog, Collections.min(List.of(deadline, began.plus(TURN))), deadline);
        return Duration.between(began, Instant.now());
    }

    /** Starts one batch, and more until {@code lastStart}, and waits for them. */
    private void drain(Iterator<Work> backlog, Instant lastStart, @Nullable Instant deadline) {
        BatchQueue queue = new BatchQueue(work -> submit(work, deadline), this::take, this::replaceWorkers);
        for (boolean mayStart = true;
                mayStart && backlog.hasNext();
                mayStart = !isOver() && Instant.now().isBefore(lastStart)) {
            Work work = backlog.next();
            // Another pool's workers need the same cores.
            while (queue.size() > 0 && !isOver() && !pool(queue.first()).equals(pool(work))) {
                queue.takeFirst();
            }
            queue.add(work);
            if (queue.size() == pool(work).capacity() && !isOver()) {
                queue.takeFirst();
            }
        }
        while (queue.size() > 0 && !isOver()) {
            queue.takeFirst();
        }
        if (!isOver()) {
            triage.catchUp();
        }
    }

    private synchronized void replaceWorkers() {
        if (!isClosed) {
            pools.values().forEach(WorkerPool::close);
            pools = WorkerPool.forEachEngine(spec, options.time() != null);
        }
    }

    private WorkerPool pool(Work work) {
        return requireNonNull(pools.get(work.engine()));
    }

    private BatchQueue.Sent submit(Work work, @Nullable Instant deadline) {
        BatchRequest request = new BatchRequest(
                work.batch(),
                target.level(),
                triage.signatures(),
                List.copyOf(hangs),
                BatchRequest.HANG_TIMEOUT,
                deadline,
                false,
                Long.MAX_VALUE,
                options.failFast() && earlier.known().isEmpty(),
                false,
                work.engine() != Engine.STRESS);
        return new BatchQueue.Sent(
                work, request, isOver() ? new CompletableFuture<>() : pool(work).submit(request));
    }

    private void take(BatchQueue.Sent sent) {
        Engine engine = sent.work().engine();
        if (isOver()) {
            return;
        }
        BatchResult result;
        try {
            result = sent.result().join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SetupException setUp && !isOver()) {
                throw setUp;
            }
            problem(requireNonNull(e.getCause()));
            return;
        }
        enginesRun.add(engine);
        result.reported().forEach(triage::report);
        for (Failure failure : result.failures()) {
            if (!isOver()) {
                triage.consider(failure);
            }
        }
        if (result.cutShort()) {
            resume(sent, result);
            return;
        }
        coverage.add(result.coverage());
        Optional.ofNullable(result.hits()).ifPresent(code::add);
        gaps.add(engine, result.coverage(), sent.work().standard());
        searches.addAll(result.searches());
        // Failed races wait, so that the shortest can be shrunk first. Were they all to wait to the end, every core but
        // one would then be idle.
        if (++done == planned / 2) {
            triage.catchUp();
        }
        Duration time = options.time();
        listener.progressed(
                engine,
                Math.min(
                        1,
                        time == null
                                ? (double) done / planned
                                : (double) elapsed().toMillis() / time.toMillis()),
                coverage);
    }

    /** Shrinks the trace that cost a worker, and runs its batch again without the traces like it. */
    private void resume(BatchQueue.Sent sent, BatchResult result) {
        if (!(result.last() instanceof Failure failure)) {
            problem(new ToolException("a worker was lost in a trace that the model could not judge"));
            return;
        }
        if (hangs.stream().noneMatch(failure.kinds()::containsAll)) {
            lostWorkers++;
            triage.record(worker.shrink(failure), failure).ifPresent(shrunk -> {
                // The shrinker may have brought in operations that the first trace lacks.
                hangs.add(shrunk.kinds().stream()
                        .filter(failure.kinds()::contains)
                        .collect(Collectors.toSet()));
            });
        }
        if (lostWorkers > MOST_DISTINCT_HANGS) {
            problem(new ToolException(
                    "the search stopped after " + lostWorkers + " different traces each cost a worker"));
        } else {
            take(submit(sent.work(), sent.request().deadline()));
        }
    }

    private boolean isOver() {
        return !problems.isEmpty() || triage.hasEnough();
    }

    private void problem(Throwable cause) {
        if (!isOver()) {
            problems.add(String.valueOf(cause.getMessage()));
        }
    }

    private Duration elapsed() {
        return Duration.between(start, Instant.now());
    }

    /** What stopped the run, and what it went on without. */
    private List<String> allProblems() {
        List<String> all = new ArrayList<>(problems);
        all.addAll(gaps.problems());
        triage.findings()
                .unrepeatable()
                .forEach(failure -> all.add("an unrepeatable failure: a trace broke " + failure.rule() + " ("
                        + failure.violation().actual() + "), but not when it was run again"));
        if (triage.isOverLimit()) {
            all.add(
                    "there were too many failures to shrink them all; mend these, or list them in a baseline, and run again");
        }
        return all;
    }

    private Result result() {
        return new Result(
                spec.label(),
                target,
                options,
                coverage,
                code.resolve().orElse(null),
                triage.findings().causes(),
                triage.findings().unrepeatable(),
                triage.fates(),
                List.copyOf(searches),
                new TreeSet<>(enginesRun),
                new TreeMap<>(unsupported),
                allProblems(),
                elapsed());
    }

    /** Stops the run from another thread, and returns what it had found. */
    public Result interrupt() {
        problem(new ToolException("the run was interrupted"));
        close();
        return result();
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        pools.values().forEach(WorkerPool::close);
        worker.close();
    }
}
