package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive names the licence and the source of all the code in it that others wrote. */
class NoticesIT {
    @TempDir
    static Path downloads;

    private static Path home;
    private static List<String> paragraphs;

    @BeforeAll
    static void unpack() throws IOException, InterruptedException {
        Process tar = new ProcessBuilder("tar", "xzf", System.getProperty("arccheck.archive"))
                .directory(downloads.toFile())
                .start();
        assertThat(tar.waitFor()).isZero();
        home = downloads.resolve("arccheck-" + System.getProperty("arccheck.version"));
        paragraphs = List.of(Files.readString(home.resolve("THIRD-PARTY.txt")).split("\n\n"));
    }

    private static String notice(String start) {
        List<String> found =
                paragraphs.stream().filter(text -> text.startsWith(start)).toList();
        assertThat(found).as("notices for " + start).hasSize(1);
        return found.get(0);
    }

    @Test
    void everyJarOfOthersHasALicenceWithItsAddressAndASource() throws IOException {
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString()).filter(name -> !name.startsWith("arccheck-")))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(notice(name))
                            .containsPattern("Licence: .+, https?://")
                            .containsPattern("Source: .+:sources"));
        }
    }

    @Test
    void theCopyleftLicencesAreNamed() {
        assertThat(notice("jcstress-core-")).contains("General Public License");
        assertThat(notice("lincheck-jvm-agent-")).containsPattern("MPL|Mozilla");
        assertThat(notice("junit-jupiter-api-")).contains("Eclipse Public License");
    }

    @Test
    void jqwikIsNeitherShippedNorNamed() throws IOException {
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString())).noneMatch(name -> name.contains("jqwik"));
        }
        assertThat(paragraphs).noneMatch(text -> text.contains("jqwik"));
    }
}
