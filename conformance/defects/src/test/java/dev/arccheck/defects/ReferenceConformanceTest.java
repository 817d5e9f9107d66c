package dev.arccheck.defects;

import dev.arccheck.kit.junit.RuntimeConformance;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.RuntimeProvider;

/** The reference is checked as any user's runtime is. */
class ReferenceConformanceTest extends RuntimeConformance {
    @Override
    protected RuntimeProvider provider() {
        return new ReferenceProvider();
    }
}
