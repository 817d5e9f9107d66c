package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.junit.RuntimeConformance;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.RuntimeProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reference is checked as any user's runtime is. */
class ReferenceConformanceTest extends RuntimeConformance {
    @Override
    protected RuntimeProvider provider() {
        return new ReferenceProvider();
    }

    @Test
    void aRegressionTestOnOneLineMarksItsFailingStep() {
        assertThatThrownBy(() -> replay("alloc a; retainCount a => 2; release a"))
                .hasMessageContaining(">   2  retainCount a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "thread { release a } }; blockCopy a",
                "thread { release a }; thread { retain a; release a } }; blockCopy a",
                "thread { release a; blockCopy a } }"
            })
    void aReleaseOfABlockOnTheStackNeedsNoOrder(String rest) {
        replay("stackBlock a nil; parallel { " + rest);
    }

    /** A quarter of a default check keeps the build short. */
    @Override
    protected Options options() {
        return Boolean.getBoolean("arccheck.deep")
                ? super.options()
                : super.options().sharded(new Shard(1, 4));
    }
}
