package example;

import dev.arccheck.kit.junit.RuntimeConformance;
import dev.arccheck.spec.runtime.RuntimeProvider;

class NaiveRuntimeTest extends RuntimeConformance {
    @Override
    protected RuntimeProvider provider() {
        return NaiveRuntime::new;
    }
}
