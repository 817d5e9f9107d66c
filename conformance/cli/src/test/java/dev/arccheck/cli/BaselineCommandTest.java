package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineCommandTest {
    private static final String ID = "count.borrow-1d5b9f89";

    @TempDir
    Path folder;

    private Path report(String from, String to) throws IOException {
        return Files.writeString(
                folder.resolve("report.json"),
                Files.readString(ReleasedFilesTest.FILES.resolve("borrow/report.json"))
                        .replace(from, to));
    }

    @ParameterizedTest
    @ValueSource(strings = {"count.borrow", "count.borow-1d5b9f89", "count.borrow-00000000", "x\\nalloc b"})
    void aDamagedIdIsRefused(String damaged) throws IOException {
        Path baseline = folder.resolve("known.txt");

        Run.of("baseline", baseline, "--from", report(ID, damaged)).isRefusal("is damaged");
        assertThat(baseline).doesNotExist();
    }

    @Test
    void theFileKeepsItsMode() throws IOException {
        Path baseline = Files.writeString(folder.resolve("known.txt"), Baseline.HEADER);
        Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-rw----");
        Files.setPosixFilePermissions(baseline, mode);

        Run.of("baseline", baseline, "--from", report(ID, ID)).exits(0);

        assertThat(baseline).content().contains(ID);
        assertThat(Files.getPosixFilePermissions(baseline)).isEqualTo(mode);
    }

    @Test
    void aFailureThatComesSoonerGetsAnEntryOfItsOwn() throws IOException {
        Path baseline = Files.copy(ReleasedFilesTest.FILES.resolve("borrow.txt"), folder.resolve("known.txt"));

        assertThat(Run.of("baseline", baseline, "--from", report(ID, ID))
                        .exits(0)
                        .out())
                .contains("0 of them new");
        assertThat(Run.of("baseline", baseline, "--from", report("x129", "x3"))
                        .exits(0)
                        .out())
                .contains("2 known failures, 1 of them new");
    }
}
