package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Signature;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.kit.internal.shrink.Parts;
import dev.arccheck.kit.internal.shrink.Shrinker;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.Replayed;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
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
    private final boolean groups;
    private final Findings findings;
    private final Set<String> sampledSymptoms = new HashSet<>();

    /** From the search alone, so that what was replayed before it does not change what it finds. */
    private final Set<Signature> searched = new LinkedHashSet<>();

    private int shrinks;
    private int unrepeated;
    private volatile boolean overLimit;

    public Triage(TraceWorker worker, boolean failFast, List<ListedFailure> known, TriageListener listener) {
        this.worker = worker;
        this.listener = listener;
        // A run that stops at its first failure has nothing to group it with, unless there is a baseline.
        groups = !failFast || !known.isEmpty();
        findings = new Findings(known);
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

    /** Judges the trace of a baseline's entry, and sees whether the target now fails on less than that. */
    public void replay(ListedFailure entry) {
        replayed(entry.trace()).ifPresent(failure -> {
            if (failure.id().equals(entry.id())) {
                worker.worsened(failure).ifPresent(smaller -> {
                    findings.withdraw(entry);
                    take(smaller);
                });
            }
            take(failure);
        });
    }

    /** Judges a trace that an earlier run saved. */
    public void replay(Trace trace) {
        replayed(trace).ifPresent(this::take);
    }

    private Optional<Failure> replayed(Trace trace) {
        Replayed replayed = worker.replay(trace, null);
        // It may have taken a longer search than this to find.
        listener.replayed(trace, replayed.outOfTime() ? Verdict.Inconclusive.OUT_OF_TIME : replayed.verdict());
        return replayed.verdict() instanceof Failure failure ? Optional.of(failure) : Optional.empty();
    }

    private void take(Failure replayed) {
        // Shrinking a known failure further would give it another id.
        record(findings.isListed(replayed) ? replayed : shrink(replayed), replayed);
    }

    /** Takes a failure of the search, if it is worth the cost of shrinking. */
    public void consider(Failure raw) {
        if (isExplained(raw)) {
            return;
        }
        if (unrepeated >= MOST_UNREPEATABLE || (shrinks >= MOST_SHRINKS && findings.anyNew())) {
            overLimit = true;
            return;
        }
        shrinks++;
        record(shrink(raw), raw).ifPresent(finding -> {
            searched.add(Signature.of(finding));
            // The shrinker exchanges operations, so it may have left this trace's kinds behind, or arrived at another
            // race.
            if (raw.trace().isConcurrent()
                    ? !raw.kinds().equals(finding.kinds())
                    : !Signature.explain(signatures(), raw)) {
                Failure pruned = worker.prune(raw);
                searched.add(Signature.of(pruned));
                if (pruned.exploration().switchesElsewhereThan(finding.exploration())) {
                    record(pruned, raw);
                }
            }
        });
    }

    private boolean isExplained(Failure raw) {
        List<Signature> candidates = Signature.explaining(signatures(), raw).toList();
        if (!raw.trace().isConcurrent()) {
            return !candidates.isEmpty() && (raw.rule() == Rule.RUN_NO_HANG || !sampledSymptoms.add(raw.symptom()));
        }
        // Races are few, and most break one of two rules. So this one must really fail with only a finding's
        // operations.
        return candidates.stream()
                .flatMap(signature -> Parts.within(raw.trace(), signature.kinds()).stream())
                .distinct()
                .anyMatch(part -> Failure.kinds(part).equals(raw.kinds())
                        || (worker.judge(part, Effort.QUICK) instanceof Failure failure
                                && failure.rule() == raw.rule()));
    }

    /** Takes a failure that only real threads can show, and so cannot be run again. */
    public void report(Failure failure) {
        if (findings.wouldKeep(failure)) {
            add(failure);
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
        if (!findings.has(failure.id())) {
            findings.expect(failure);
            listener.found(failure);
            // A known failure is left whole. Its parts could be new ids, and fail a build in which nothing has changed.
            if (groups && !findings.isListed(failure) && Diagnosis.suits(failure)) {
                diagnosis = Diagnosis.of(
                                failure,
                                worker.oracleFor(failure, BatchRequest.HANG_TIMEOUT),
                                findings::isListed,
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
                : worker.shrink(Shrinker.withoutNeedlessMisuse(failure, trace -> worker.judge(trace, Effort.QUICK)));
    }
}
