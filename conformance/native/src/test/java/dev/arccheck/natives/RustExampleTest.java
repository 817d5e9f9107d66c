package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.natives.protocol.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class RustExampleTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("arccheck.root"), "examples", "rust");

    private static List<String> names(String text, String from, String pattern) {
        String struct = text.substring(text.indexOf(from));
        return Pattern.compile(pattern)
                .matcher(struct.substring(0, struct.indexOf("\n}")).replaceAll("//.*", ""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void theBindingHasTheHeadersMembersInOrder() throws IOException {
        assertThat(names(Files.readString(EXAMPLE.resolve("arccheck.rs")), "pub struct Adapter", "(?<=pub )\\w+(?=:)"))
                .hasSizeGreaterThan(50)
                .isEqualTo(names(
                        NativeTargets.driverSources().get("include/arccheck.h"),
                        "struct arccheck_adapter {",
                        "(?<=\\(\\*)\\w+|\\w+(?=;)"));
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "ARCCHECK_RUST", matches = "1", disabledReason = "needs rustc")
    void arcPasses(@TempDir Path folder) {
        Path library = folder.resolve("libadapter.so");
        Tool rustc = Tool.run(List.of(
                "rustc",
                "-O",
                "-g",
                "-Dwarnings",
                "--edition=2021",
                "--crate-type=cdylib",
                "-o",
                library.toString(),
                EXAMPLE.resolve("adapter.rs").toString()));
        assertThat(rustc.status()).as(rustc.output()).isZero();

        try (Target target = Libraries.open(library)) {
            assertThat(Runs.brokenByGeneration(target, 150)).isEmpty();
            assertThat(Runs.firstFailedRace(target, 50)).isEmpty();
        }
    }
}
