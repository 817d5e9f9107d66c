package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.cause.SameCause;
import dev.arccheck.kit.internal.cause.Signature;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.kit.internal.triage.KnownFailures.Cover;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.Replayed;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the failures of a run into its findings. A shallow defect fails thousands of traces, so not all are shrunk: only
 * those that no earlier finding explains, and for each symptom one that an earlier finding may.
 */
public final class Triage {
    /** These limits apply only once the run cannot pass, so that they never change its verdict. */
    private static final int MOST_SHRINKS = 100;

    private static final int MOST_UNREPEATABLE = 5;

    private final TraceWorker worker;
    private final TriageListener listener;
    private final boolean failFast;
    private final KnownFailures known;
    private final Findings findings;
    private final Set<String> sampledSymptoms = new HashSet<>();

    /** From the search alone, so that what was replayed before it does not change what it finds. */
    private final Set<Signature> searched = new LinkedHashSet<>();

    private final WaitingRaces races = new WaitingRaces(raw -> SameCause.mayContain(raw, signatures()));

    private int shrinks;
    private int unrepeated;
    private volatile boolean overLimit;

    public Triage(TraceWorker worker, boolean failFast, List<ListedFailure> baseline, TriageListener listener) {
        this.worker = worker;
        this.listener = listener;
        this.failFast = failFast;
        known = new KnownFailures(baseline);
        findings = new Findings(known);
    }

    public Map<ListedFailure, Fate> fates() {
        return known.fates();
    }

    /** Whether the run was to stop at its first new failure, and has one. */
    public boolean hasEnough() {
        return failFast && findings.anyNew();
    }

    public Findings findings() {
        return findings;
    }

    public List<Signature> signatures() {
        return List.copyOf(searched);
    }

    /** Whether failures were left unshrunk that may have causes of their own. */
    public boolean isOverLimit() {
        return overLimit;
    }

    /** Judges the baseline's traces, and then those that earlier runs saved. */
    public void replay(List<Trace> saved) {
        // Every entry is settled first, since what one covers depends on what became of it.
        List<Failure> failing = new ArrayList<>();
        fates().keySet().forEach(entry -> failing.addAll(settle(entry)));
        for (Failure failure : failing) {
            if (!hasEnough()) {
                take(failure);
            }
        }
        for (Trace trace : saved) {
            if (!hasEnough() && worker.replay(trace, null).verdict() instanceof Failure failure) {
                take(failure);
            }
        }
    }

    /** Judges an entry's trace, sees whether the target now fails on less than that, and returns what failed. */
    private List<Failure> settle(ListedFailure entry) {
        Replayed replayed = worker.replay(entry.trace(), null);
        if (!(replayed.verdict() instanceof Failure failure)) {
            if (replayed.verdict() instanceof Verdict.Passed) {
                // A race may have taken a longer search than this to find.
                known.settle(entry, replayed.outOfTime() ? Fate.NOT_CHECKED : Fate.NO_LONGER_FAILS, Cover.ITS_TRACE);
            }
            return List.of();
        }
        if (!failure.mayHaveId(entry.id())) {
            // Which rule a race breaks depends on its schedule, so it may still break the listed one too.
            known.settle(entry, Fate.FAILS_DIFFERENTLY, entry.trace().isConcurrent() ? Cover.ITS_CAUSE : Cover.NOTHING);
            return List.of(failure);
        }
        Optional<Failure> smaller = worker.worsened(failure);
        if (smaller.isPresent()) {
            known.settle(entry, Fate.FAILS_SOONER, Cover.NOTHING);
            return List.of(smaller.get(), failure);
        }
        known.settle(entry, Fate.STILL_FAILS, Cover.ITS_CAUSE);
        return List.of(failure);
    }

    private void take(Failure replayed) {
        // Shrinking a known failure further would give it another id.
        record(known.covers(replayed) ? replayed : shrink(replayed), replayed);
    }

    /** Takes a failure of the search, if it is worth the cost of shrinking. That of a race may wait for {@link #catchUp}. */
    public void consider(Failure raw) {
        if (!raw.trace().isConcurrent()) {
            examine(raw);
            return;
        }
        races.add(raw);
        // The first sign that the run fails must not wait.
        if (searched.isEmpty() || failFast) {
            catchUp();
        }
    }

    /** Goes through the failures of races that have been put off. */
    public void catchUp() {
        for (Optional<Failure> next = races.next(); next.isPresent() && !hasEnough(); next = races.next()) {
            examine(next.get());
        }
    }

    private void examine(Failure raw) {
        if (isExplained(raw)) {
            return;
        }
        if (unrepeated >= MOST_UNREPEATABLE || (shrinks >= MOST_SHRINKS && findings.anyNew())) {
            overLimit = true;
            return;
        }
        shrinks++;
        record(shrink(raw), raw).ifPresent(finding -> {
            boolean isNew = searched.add(Signature.of(finding));
            // The shrinker exchanges operations and modifiers, so it may have left this trace's behind, or arrived at
            // another race.
            if (isLong(raw)) {
                searched.add(Signature.of(finding).within(Signature.of(raw)));
            } else if (!SameCause.mayContain(raw, signatures())
                    || (raw.trace().isConcurrent() && !raw.kinds().equals(finding.kinds()))) {
                Failure pruned = worker.prune(raw);
                searched.add(Signature.of(pruned));
                if (pruned.exploration().switchesElsewhereThan(finding.exploration())) {
                    record(pruned, raw);
                }
            }
            if (!isNew && raw.trace().isConcurrent()) {
                races.broughtNothingNew(raw);
            }
        });
    }

    private boolean isLong(Failure raw) {
        return worker.leastEffort(raw.trace()) instanceof Sampling;
    }

    private boolean isExplained(Failure raw) {
        if (isLong(raw)) {
            return SameCause.longRaceContains(raw, signatures(), part -> worker.judge(part, Sampling.SAVED));
        } else if (raw.trace().isConcurrent()) {
            return SameCause.raceContains(raw, signatures(), part -> worker.judge(part, Depth.QUICK));
        }
        return SameCause.mayContain(raw, signatures())
                && (raw.rule() == Rule.RUN_NO_HANG || !sampledSymptoms.add(raw.symptom()));
    }

    /** Takes a failure that only real threads can show, and so cannot be run again. */
    public void report(Failure failure) {
        if (findings.wouldKeep(failure)) {
            add(findings.named(failure));
        }
    }

    /** Records the shrunk failure or else the raw one, if it shows again on a fresh worker, and returns that one. */
    public Optional<Failure> record(Failure shrunk, Failure raw) {
        if (!findings.wouldKeep(shrunk)) {
            return Optional.of(shrunk);
        }
        Optional<Failure> repeated = worker.repeat(shrunk)
                .or(() -> shrunk.trace().equals(raw.trace()) ? Optional.empty() : worker.repeat(raw));
        repeated.ifPresentOrElse(this::report, () -> {
            unrepeated++;
            findings.addUnrepeatable(raw);
        });
        return repeated;
    }

    /** Adds a failure, after any simpler one that a part of its trace shows. */
    private void add(Failure failure) {
        Optional<Diagnosis> diagnosis = Optional.empty();
        if (findings.like(failure).isEmpty()) {
            findings.expect(failure);
            listener.found(failure);
            // A run that stops at its first failure has nothing to group it with, unless there is a baseline.
            boolean groups = !failFast || !known.isEmpty();
            // A known failure is left whole. Its parts could be new ids, and fail a build in which nothing has changed.
            if (groups && !known.covers(failure) && Diagnosis.suits(failure)) {
                diagnosis = Diagnosis.of(
                                failure,
                                worker.oracleFor(failure, BatchRequest.HANG_TIMEOUT),
                                known::covers,
                                this::shrink)
                        .filter(found -> record(found.part(), found.part()).isPresent());
            }
        }
        findings.add(failure, diagnosis);
    }

    private Failure shrink(Failure failure) {
        listener.shrinking(failure);
        // An expectation is true of the trace that it was written for. In a smaller one it could be false of any
        // runtime.
        return failure.rule() == Rule.TRACE_EXPECTATION
                ? failure
                : worker.shrink(Shrinker.withoutNeedlessMisuse(failure, trace -> worker.judge(trace, Depth.QUICK)));
    }
}
