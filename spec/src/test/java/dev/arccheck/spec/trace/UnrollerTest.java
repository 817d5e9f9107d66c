package dev.arccheck.spec.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class UnrollerTest {
    @Test
    void indicesReachOperandsResultsAndHooks() {
        assertThat(Trace.of(unroll("repeat 2 { onDealloc a[i] { repeat 1 j { loadWeak w[i][j] => a[i+1] } } }")))
                .hasToString("""
                        onDealloc a[0] {
                          loadWeak w[0][0] => a[1]
                        }
                        onDealloc a[1] {
                          loadWeak w[1][0] => a[2]
                        }
                        """);
    }

    @Test
    void eachCopyKeepsItsLine() {
        assertThat(unroll("repeat 2 {\nalloc a[i]\n}\nretain a[1]"))
                .extracting(Step::line)
                .containsExactly(2, 2, 4);
    }

    @Test
    void anIndexBelongsToOneEnclosingRepeat() {
        assertThatThrownBy(() -> unroll("repeat 2 { }; alloc a[i]")).hasMessageContaining("no enclosing repeat");
        assertThatThrownBy(() -> unroll("repeat 2 { repeat 2 { } }")).hasMessageContaining("already uses the index i");
    }

    @Test
    void aProductPastTheLimitIsRefusedBeforeItIsBuilt() {
        assertThatThrownBy(() -> unroll("repeat 2000000 { repeat 2000000 j { repeat 2000000 k { } } }"))
                .hasMessageContaining("limit of " + Limits.STEPS + " steps");
    }

    private static List<Step> unroll(String text) {
        return Unroller.unroll(TraceParser.parse(text).steps());
    }
}
