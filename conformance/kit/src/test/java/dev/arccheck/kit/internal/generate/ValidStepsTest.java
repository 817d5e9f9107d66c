package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValidStepsTest {
    @Test
    void itIsUnchangedByWhatItTurnsDown() {
        ValidSteps trace = new ValidSteps(needs -> !needs.capabilities().contains(Capability.WEAK));

        assertThat(trace.offer(steps("alloc a; onDealloc a { release a }"))).isTrue();
        assertThat(trace.offer(steps("release a"))).isFalse();
        assertThat(trace.offer(steps("retain a; release a x3"))).isFalse();
        assertThat(trace.offer(steps("retain a; initWeak w a"))).isFalse();

        assertThat(trace.steps()).hasSize(2);
        assertThat(trace.validity().owned("a")).isEqualTo(1);
    }

    private static List<Step> steps(String text) {
        return TraceParser.parse(text).steps();
    }
}
