package example;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;

/** Named in META-INF/services, so that {@code arccheck check} can be given this project's jar. */
public final class NaiveProvider implements RuntimeProvider {
    @Override
    public ArcRuntime create(Host host) {
        return new NaiveRuntime(host);
    }
}
