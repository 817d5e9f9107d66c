package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Defects that break one rule with the same operations, and differ only in a trait. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the driver needs Linux")
class BaselineCoverTest {
    private static final String ID = "life.not-early-a49ca050";

    @TempDir
    Path folder;

    private Path known() {
        return folder.resolve("known.txt");
    }

    @BeforeEach
    void listTheDefectOfRawObjects() throws IOException {
        Files.writeString(known(), "arccheck baseline 1\nfailure " + ID + "\nalloc a raw; retain a x9\n");
    }

    private Run check(int rawLimit, int destructorLimit, int seed) {
        return Run.of(
                "check",
                "src/test/resources/adapters/sticky.c",
                "--cflags=-DRAW_LIMIT=" + rawLimit + " -DDESTRUCTOR_LIMIT=" + destructorLimit,
                "--only=sequential",
                "--shard=2/99",
                "--seed=" + seed,
                "--baseline=" + known(),
                "--out=" + folder.resolve("out" + seed));
    }

    @Test
    void aMendedEntryDoesNotCoverTheDefectOfAnotherTrait() {
        assertThat(check(0, 9, 1).exits(1).out())
                .contains(ID + " no longer fails", "alloc a destructor")
                .doesNotContain("still fails");
    }

    @Test
    void norDoesOneThatStillFailsUntilBothAreListed() {
        assertThat(check(9, 3, 1).exits(1).out()).contains(ID + " still fails", "alloc a destructor");

        Run.of("baseline", known(), "--from", folder.resolve("out1")).exits(0);
        check(9, 3, 2).exits(0);
    }
}
