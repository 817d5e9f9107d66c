package dev.arccheck.kit.internal.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FillersTest {
    private static Stream<String> candidates(Function<Trace, Stream<Trace>> pass, String text) {
        return pass.apply(TraceParser.parse(text))
                .map(trace -> trace.toString().strip().replaceAll("\\s*\n\\s*", "; "));
    }

    @Test
    void poolCallsBecomeWhatTheyDoToTheCount() {
        assertThat(
                        candidates(
                                Fillers::replaced,
                                "alloc a; push p; retainAutorelease a x2; retain a; autorelease a; retainAutoreleaseReturnValue a; retainAutoreleasedReturnValue a; pop p"))
                .contains("alloc a; push p; retain a; retainAutorelease a x3; pop p");
    }

    @Test
    void objectsThatOnlyMoveAddressesGiveWayToPlacement() {
        assertThat(candidates(Fillers::replaced, "alloc a; alloc b; alloc c; alloc d; setAssociated a k d assign"))
                .contains("alloc a; allocBeside d a; setAssociated a k d assign");
    }

    @Test
    void callsThatComeRoundAgainBecomeARepeat() {
        assertThat(candidates(Crowds::inBulk, "alloc a; " + "retain a; release a; ".repeat(6)))
                .containsExactly("alloc a; repeat 6 {; retain a; release a; }");
    }

    @Test
    void callsOfOneOperationAreMadeAlike() {
        assertThat(candidates(
                        Fillers::replaced,
                        "alloc a; parallel { thread { getAssociated a k; repeat 4 { getAssociated a l } } }"))
                .contains("alloc a; parallel {; thread {; repeat 5 {; getAssociated a k; }; }; }");
    }
}
