package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.jqwik.Traces;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import org.opentest4j.TestAbortedException;

/** The kit inside a user's own jqwik property. */
class TracesTest {
    private static final RuntimeProvider CORRECT = host -> new Counter(host, Long.MAX_VALUE);
    private static final RuntimeProvider BROKEN = host -> new Counter(host, 5);

    /** Has no capabilities, and loses the retains that would take a count above {@code most}. */
    private static final class Counter implements ArcRuntime {
        private final Map<Long, Long> counts = new HashMap<>();
        private final Host host;
        private final long most;

        Counter(Host host, long most) {
            this.host = host;
            this.most = most;
        }

        @Override
        public long allocate() {
            long object = 16L * (counts.size() + 1);
            counts.put(object, 1L);
            return object;
        }

        @Override
        public long retain(long object) {
            counts.computeIfPresent(object, (unused, count) -> count == 0 ? 0 : Math.min(count + 1, most));
            return object;
        }

        @Override
        public void release(long object) {
            if (counts.getOrDefault(object, 0L) > 0 && counts.merge(object, -1L, Long::sum) == 0) {
                host.dealloc(object);
            }
        }
    }

    /** Passes a property only if it fails, and jqwik shrinks its trace to the smallest. */
    static final class ShrinksToSixReferences implements PerProperty.Lifecycle {
        @Override
        public void onSuccess() {
            throw new AssertionError("the defect was not found");
        }

        @Override
        public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
            Trace shrunk = (Trace) result.falsifiedParameters().orElseThrow().get(0);
            assertThat(shrunk)
                    .hasToString(TraceParser.parse("alloc a; retain a x5").toString());
            assertThat(result.throwable().orElseThrow()).hasMessageContaining("life.not-early");
            return result.mapToSuccessful();
        }
    }

    @Provide
    Arbitrary<Trace> traces() {
        return Traces.validOn(CORRECT);
    }

    @Property(seed = "1", tries = 100)
    void aCorrectRuntimePassesAndNoTraceNeedsWhatItLacks(@ForAll("traces") Trace trace) {
        assertThatCode(() -> Traces.assertPasses(CORRECT, trace)).doesNotThrowAnyException();
    }

    @Property(seed = "1", tries = 100)
    @PerProperty(ShrinksToSixReferences.class)
    void aFailureOfABrokenRuntimeShrinksToTheSmallestTrace(@ForAll("traces") Trace trace) {
        Traces.assertPasses(BROKEN, trace);
    }

    @Example
    void aTraceThatNeedsMoreThanTheRuntimeHasIsDiscarded() {
        assertThatThrownBy(() -> Traces.assertPasses(CORRECT, TraceParser.parse("alloc a; initWeak w a")))
                .isInstanceOf(TestAbortedException.class);
    }
}
