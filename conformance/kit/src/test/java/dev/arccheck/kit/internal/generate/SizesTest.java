package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.DeepStack;
import dev.arccheck.model.ValidTrace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizesTest {
    /** A run leaves out a trace that is not valid, so a slip in a dimension's steps would pass unseen. */
    @ParameterizedTest
    @EnumSource
    void eachDimensionIsValidWhateverIsRemoved(Dimension dimension) {
        assertThat(List.of(
                        dimension.trace(513, 0, 0, false),
                        dimension.trace(9, 0, 9, true),
                        dimension.trace(9, 0, 4, true),
                        dimension.trace(9, 4, 9, true),
                        dimension.trace(9, 4, 9, false)))
                .allSatisfy(trace -> assertThat(
                                DeepStack.call(() -> ValidTrace.of(trace)).steps())
                        .hasSizeGreaterThan(9));
    }

    @Test
    void anOldMemberIsVisitedAllThroughGrowthAndShrinking() {
        List<String> steps = ValidTrace.of(Dimension.OWNERS.trace(9, 0, 8, true)).steps().stream()
                .map(Object::toString)
                .toList();

        assertThat(steps)
                .containsSequence(
                        "setAssociated a[5] k b retain", "setAssociated a[0] k b retain", "getAssociated a[0] k")
                .containsSequence("release a[5]", "setAssociated a[8] k b retain", "getAssociated a[8] k");
    }
}
