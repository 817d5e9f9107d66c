package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive has the licence of all the code in it that others wrote, and says where its source is. */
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
    void everyLicenceHasItsTextInTheArchive() throws IOException {
        String all = String.join("\n\n", paragraphs);
        List<String> places = Pattern.compile("Licence: .*\n(?:  Text: +(.*))?")
                .matcher(all)
                .results()
                .map(licence -> String.valueOf(licence.group(1)))
                .distinct()
                .toList();
        assertThat(places).isNotEmpty();
        for (String place : places) {
            if (place.startsWith("licenses/")) {
                assertThat(home.resolve(place)).isNotEmptyFile();
            } else {
                assertThat(all)
                        .containsPattern("Licence of " + place.replace("below, under ", "")
                                + "\n-+\n\n(.*\n\n)?Copyright \\(c\\) \\d+.*\n\n(Permission|Redistribution)");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            picocli-           | TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION
            junit-jupiter-api- | Eclipse Public License - v 2.0
            jcstress-core-     | "CLASSPATH" EXCEPTION TO THE GPL
            jna-platform-      | Version 2.1, February 1999
            lincheck-common-   | Mozilla Public License Version 2.0
            """)
    void aJarsTextIsThatOfItsLicence(String jar, String words) {
        assertThat(home.resolve(notice(jar).replaceFirst("(?s).*?Text: +(\\S+).*", "$1")))
                .content()
                .contains(words);
    }

    @Test
    void everyClassOfJcstressComesWithItsSourceAndItsBuild() throws IOException {
        String name = notice("jcstress-core-").replaceFirst("(?s)\\.jar\n.*", "");
        try (ZipFile classes = new ZipFile(home.resolve("lib/" + name + ".jar").toFile());
                ZipFile sources = new ZipFile(
                        home.resolve("sources/" + name + "-sources.jar").toFile())) {
            assertThat(classes.stream().map(ZipEntry::getName).filter(entry -> entry.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(entry -> sources.getEntry(entry.replaceFirst("[$.].*", ".java")) != null);
        }
        assertThat(home.resolve("sources/" + name + ".pom")).exists();
        assertThat(home.resolve("sources/" + name.replace("core", "parent") + ".pom"))
                .exists();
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
