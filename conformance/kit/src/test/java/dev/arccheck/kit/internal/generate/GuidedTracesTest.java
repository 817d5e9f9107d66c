package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GuidedTracesTest {

    private static final Descriptor TARGET = new Descriptor("core", Claim.arc(), Set.of());

    /** A target in which only the first long climb takes a new path, so that its plan is the only one to vary. */
    private static final class NewPathInAClimb extends BatchLog implements CodeRecorder {
        long calls;
        private boolean hasClimbed;

        NewPathInAClimb() {
            super(TARGET, trace -> new Verdict.Passed(), List.of());
        }

        @Override
        public Verdict judge(ValidTrace valid, Effort effort) {
            calls += Trace.calls(valid.steps());
            hasClimbed |= Trace.calls(valid.steps()) > 500_000;
            return super.judge(valid, effort);
        }

        @Override
        public Optional<CodeRecorder> recorder() {
            return Optional.of(this);
        }

        @Override
        public long count() {
            return hasClimbed ? 1 : 0;
        }

        @Override
        public void startAfresh() {
            hasClimbed = false;
        }

        @Override
        public Hits take() {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void aCostlyPlanIsVariedOnlySoOften() {
        NewPathInAClimb target = new NewPathInAClimb();
        new GuidedTraces(1, 3_000).run(target);

        assertThat(target.calls).isBetween(20_000_000L, 100_000_000L);
        assertThat(target.traces).hasSizeBetween(1_500, 2_999);
    }
}
