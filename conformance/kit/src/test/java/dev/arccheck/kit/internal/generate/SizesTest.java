package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.DeepStack;
import dev.arccheck.model.ValidTrace;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizesTest {
    /** A run leaves out a trace that is not valid, so a slip in a dimension's steps would pass unseen. */
    @ParameterizedTest
    @EnumSource
    void eachDimensionIsValidWhateverIsRemoved(Dimension dimension) {
        assertThat(List.of(
                        dimension.trace(513, 0, 0),
                        dimension.trace(9, 0, 9),
                        dimension.trace(9, 0, 4),
                        dimension.trace(9, 4, 9)))
                .allSatisfy(trace -> assertThat(
                                DeepStack.call(() -> ValidTrace.of(trace)).steps())
                        .hasSizeGreaterThan(9));
    }
}
