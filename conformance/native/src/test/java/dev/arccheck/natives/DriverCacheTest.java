package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "the driver needs Linux")
class DriverCacheTest {
    /** Stands in for a compiler, and notes each use beside the cache. */
    private static final List<String> COUNTING = List.of("sh", "-c", "echo >> ../../uses; : > a.out; chmod +x a.out");

    @TempDir
    Path home;

    @Test
    void itCompilesOnceIntoAPrivateFolder() throws IOException {
        Path folder = home.resolve("my cache");
        Path driver = new DriverCache(folder, COUNTING, false).driver();

        List<String> uses = Files.readAllLines(home.resolve("uses"));

        assertThat(new DriverCache(folder, COUNTING, false).driver()).isEqualTo(driver);
        assertThat(Files.readAllLines(home.resolve("uses"))).isNotEmpty().isEqualTo(uses);
        assertThat(folder.toFile().listFiles()).containsExactly(driver.toFile());
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void itRefusesAFolderThatOthersCanWriteTo() throws IOException {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));

        assertThatThrownBy(new DriverCache(home, COUNTING, false)::driver)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("other users can write to");
    }

    @Test
    void withoutACompilerItSaysWhatToInstall() {
        assertThatThrownBy(new DriverCache(home, List.of("no-such-cc"), false)::driver)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("'no-such-cc' is not on the PATH", "apt install gcc");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void aCompilersComplaintIsPassedOn() {
        assertThatThrownBy(new DriverCache(home, List.of("sh", "-c", "echo no stdio.h >&2; exit 1"), false)::driver)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("could not compile the driver", "no stdio.h")
                .hasMessageNotContaining("Install gcc");
    }

    @Test
    void aUserWithNoPasswordEntryGetsNoRelativeFolder() {
        assertThat(DriverCache.ofUser(Map.of("HOME", "/home/ci"), "?").folder())
                .isEqualTo(Path.of("/home/ci/.cache/arccheck"));
        assertThat(DriverCache.ofUser(Map.of("XDG_CACHE_HOME", "/cache"), "?").folder())
                .isEqualTo(Path.of("/cache/arccheck"));
        assertThatThrownBy(() -> DriverCache.ofUser(Map.of(), "?"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("set XDG_CACHE_HOME");
    }
}
