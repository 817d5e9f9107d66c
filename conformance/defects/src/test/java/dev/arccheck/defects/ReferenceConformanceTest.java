package dev.arccheck.defects;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.junit.RuntimeConformance;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.RuntimeProvider;

/** The reference is checked as any user's runtime is. */
class ReferenceConformanceTest extends RuntimeConformance {
    @Override
    protected RuntimeProvider provider() {
        return new ReferenceProvider();
    }

    /** A quarter of a default check keeps the build short. */
    @Override
    protected Options options() {
        return Boolean.getBoolean("arccheck.deep")
                ? super.options()
                : super.options().sharded(new Shard(1, 4));
    }
}
