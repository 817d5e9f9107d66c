package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.trace.Trace;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GuidedTracesTest {

    private static final Descriptor TARGET = new Descriptor("core", Claim.arc(), Set.of());

    /** A target in which only the first long climb takes a new path, so that its plan is the only one to vary. */
    private static final class NewPathInAClimb implements BatchContext, CodeRecorder {
        int traces;
        long calls;
        private boolean hasClimbed;

        @Override
        public Descriptor target() {
            return TARGET;
        }

        @Override
        public void report(Failure failure) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void bounded(Search search) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Coverage coverage() {
            return new Coverage();
        }

        @Override
        public Verdict judge(ValidTrace valid, Effort effort) {
            calls += Trace.calls(valid.steps());
            hasClimbed |= Trace.calls(valid.steps()) > 500_000;
            traces++;
            return new Verdict.Passed();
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
        assertThat(target.traces).isBetween(1_500, 2_999);
    }
}
