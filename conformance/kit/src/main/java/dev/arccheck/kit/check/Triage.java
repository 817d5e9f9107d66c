package dev.arccheck.kit.check;

import dev.arccheck.kit.judge.Failure;
import dev.arccheck.kit.judge.Signature;
import dev.arccheck.kit.judge.Verdict;
import dev.arccheck.kit.shrink.Shrinker;
import dev.arccheck.kit.target.Effort;
import dev.arccheck.kit.worker.Order;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Trace;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the failures of a run into its findings. A shallow defect fails thousands of traces, so only a few are shrunk:
 * for each symptom, some that no earlier finding explains, and one that an earlier finding may.
 */
final class Triage {
    private static final int UNEXPLAINED_PER_SYMPTOM = 3;

    private final Examiner examiner;
    private final Listener listener;
    private final boolean groups;
    private final Findings findings;
    private final Set<String> seen = new HashSet<>();
    private final Map<String, Integer> shrinks = new HashMap<>();

    /** From the search alone, so that what was replayed before it does not change what it finds. */
    private final Set<Signature> searched = new LinkedHashSet<>();

    Triage(Examiner examiner, Options options, Listener listener) {
        this.examiner = examiner;
        this.listener = listener;
        // A run that stops at its first failure has nothing to group it with, unless there is a baseline.
        groups = !options.failFast() || !options.known().isEmpty();
        findings = new Findings(options.known());
    }

    Findings findings() {
        return findings;
    }

    List<Signature> signatures() {
        return List.copyOf(searched);
    }

    /** Judges a trace of the baseline or of an earlier run. */
    void replay(Trace trace) {
        // It may have taken a long run to find.
        Verdict verdict = examiner.judge(trace, Effort.DEEP);
        listener.replayed(trace, verdict);
        if (verdict instanceof Failure failure) {
            // Shrinking a known failure further would give it another id.
            record(findings.isListed(failure) ? failure : shrink(failure));
        }
    }

    /** Takes a failure of the search, if it is worth the cost of shrinking. */
    void consider(Failure raw) {
        boolean explained = Signature.explain(signatures(), raw);
        boolean costly = raw.trace().isConcurrent() || raw.rule() == Rule.RUN_NO_HANG;
        int most = !explained ? UNEXPLAINED_PER_SYMPTOM : costly ? 0 : 1;
        if (shrinks.merge(raw.symptom() + explained, 1, Integer::sum) <= most) {
            Failure shrunk = shrink(raw);
            searched.add(Signature.of(shrunk));
            record(shrunk);
        }
    }

    /** Records a shrunk failure, after any simpler one that a part of its trace shows. */
    void record(Failure failure) {
        boolean fresh = seen.add(failure.id());
        if (fresh) {
            findings.expect(failure);
            listener.found(failure);
        }
        // A known failure is left whole. Its parts could be new ids, and fail a build in which nothing has changed.
        Optional<Diagnosis> diagnosis = groups && fresh && !findings.isListed(failure) && Diagnosis.suits(failure)
                ? Diagnosis.of(failure, examiner.oracleFor(failure, Order.PATIENCE), findings::isListed, this::shrink)
                : Optional.empty();
        diagnosis.map(Diagnosis::part).ifPresent(this::record);
        findings.add(failure, diagnosis);
    }

    private Failure shrink(Failure failure) {
        // An expectation is true of the trace that it was written for. In a smaller one it could be false of any
        // runtime.
        return failure.rule() == Rule.TRACE_EXPECTATION
                ? failure
                : examiner.shrink(Shrinker.withoutIdleMisuse(failure, trace -> examiner.judge(trace, Effort.QUICK)));
    }
}
