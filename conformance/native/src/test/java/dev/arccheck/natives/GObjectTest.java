package dev.arccheck.natives;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.runtime.Capability;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** Debian's GLib. Once the variable is set, a missing library fails the tests. */
@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_GOBJECT",
        matches = ".+",
        disabledReason = "needs ARCCHECK_GOBJECT, the path of libgobject-2.0.so.0")
class GObjectTest {
    private static final Path LIBRARY = Path.of(requireNonNullElse(System.getenv("ARCCHECK_GOBJECT"), ""));

    @Test
    void onOneThreadItKeepsItsOwnContract() {
        try (Target target = Libraries.open(LIBRARY)) {
            assertThat(target.descriptor().capabilities())
                    .contains(Capability.WEAK, Capability.ASSOCIATIONS, Capability.HEAP_ACCOUNTING)
                    .doesNotContain(Capability.POOLS);
            assertThat(Runs.brokenByGeneration(target, 300)).isEmpty();
        }
    }

    @Test
    @EnabledOnOs(architectures = "amd64")
    void itsRaceIsFoundInTheReleasesThatHaveIt() throws IOException {
        // The file of 2.74.6 is libgobject-2.0.so.0.7400.6.
        int minor = Integer.parseInt(LIBRARY.toRealPath().toString().replaceFirst(".*\\.so\\.0\\.(\\d+)00\\..*", "$1"));
        try (Target target = Libraries.open(LIBRARY)) {
            Runs runs = Runs.of(
                    target,
                    "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w; storeWeak w nil } }");

            assertThat(runs.broken().isPresent()).isEqualTo(minor < 80);
        }
    }

    @Test
    void itsAdapterIsAnOrdinaryOne() {
        try (Target target = Libraries.adapter(
                Path.of("src/main/c/runtime/adapters/gobject.c"),
                "-Dgobject_describe=arccheck_describe",
                "-Wl,--no-as-needed",
                LIBRARY.toString())) {
            assertThat(Runs.of(
                                    target,
                                    "alloc a; alloc b; setAssociated a k b retainNonatomic; release b; getAssociated a k")
                            .broken())
                    .isEmpty();
        }
    }
}
