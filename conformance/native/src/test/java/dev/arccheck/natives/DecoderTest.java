package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.natives.protocol.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The driver's decoder of x86-64, against an independent one. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@EnabledIfEnvironmentVariable(named = "ARCCHECK_ZYDIS", matches = "1", disabledReason = "it needs libzydis-dev")
class DecoderTest {
    @Test
    void itAgreesWithZydisOnRealCodeAndOnRandomBytes(@TempDir Path folder) {
        String program = folder.resolve("decoder").toString();
        Libraries.cc(
                "-O2",
                "-D_GNU_SOURCE",
                "-Isrc/main/c",
                "-o",
                program,
                Libraries.resource("decoder.c").toString(),
                "src/main/c/watch/x86_decode.c",
                "-lZydis");

        Tool comparison = Tool.run(List.of(program, "libstdc++.so.6", "libm.so.6"));

        assertThat(comparison.status()).as(comparison.output()).isZero();
        // To refuse an instruction, or to call its access unknown, is always safe, so it has to be rare.
        List<Long> counts = new Scanner(comparison.output())
                .findAll("\\d+")
                .map(number -> Long.parseLong(number.group()))
                .toList();
        assertThat(counts.get(0)).isGreaterThan(500_000);
        assertThat(counts.get(1) + counts.get(2)).isLessThan(counts.get(0) / 25);
    }
}
