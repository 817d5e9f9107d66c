package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.spec.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanterTest {
    private static final Path ROOT = Path.of(System.getProperty("arccheck.root"));
    private static final String PATCH = """
            Summary: The name is wrong.
            Reference: 951.1:tiny
            Kind: concurrent

            --- a/reference/src/main/java/dev/arccheck/reference/ReferenceProvider.java
            +++ b/reference/src/main/java/dev/arccheck/reference/ReferenceProvider.java
            @@ -1,2 +1,2 @@
                 public String name() {
            -        return "reference:" + profile;
            +        return "wrong";
            """;

    @TempDir
    Path folder;

    private Path plant(String patch) throws IOException {
        Files.writeString(folder.resolve("wrong-name.patch"), patch);
        new Planter(ROOT).plantAll(folder, folder);
        return folder.resolve("wrong-name.jar");
    }

    @Test
    void aJarCarriesItsHeaderWhateverTheLineEnds() throws IOException {
        Path jar = plant(PATCH.replace("\n", "\r\n"));
        assertThat(Defect.in(folder))
                .containsExactly(new Defect(
                        "wrong-name", Profile.parse("951.1:tiny"), Defect.Kind.CONCURRENT, "The name is wrong.", jar));
    }

    @Test
    void aJarFollowsItsPatch() throws IOException {
        Path jar = plant(PATCH);
        FileTime old = FileTime.fromMillis(0);
        Files.setLastModifiedTime(jar, old);
        assertThat(Files.getLastModifiedTime(plant(PATCH))).isEqualTo(old);
        assertThat(Files.getLastModifiedTime(plant(PATCH.replace("\"wrong\"", "\"worse\""))))
                .isNotEqualTo(old);

        Files.delete(folder.resolve("wrong-name.patch"));
        new Planter(ROOT).plantAll(folder, folder);
        assertThat(jar).doesNotExist();
    }

    @Test
    void aBadPatchFailsTheBuildByName() {
        Map<String, String> faults = Map.of(
                PATCH.replace("name()", "title()"), "does not apply",
                PATCH.replace("\"wrong\"", "42"), "does not compile",
                PATCH.replace("Kind: concurrent\n", ""), "has no Kind",
                PATCH.replace("tiny", "huge"), "is not one of");
        faults.forEach((patch, reason) ->
                assertThatThrownBy(() -> plant(patch)).hasMessageContainingAll("wrong-name.patch", reason));
    }

    @Test
    void hunksApplyWhereTheirContextHasMovedTo() throws Exception {
        Path file = Files.writeString(folder.resolve("f"), "new\nnew\na\nb\nnew\nc\nd\ne\n");
        PatchFile patch = new PatchFile("", """
                --- a/f
                +++ b/f
                @@ -1,2 +1,3 @@
                 a
                +added
                 b
                @@ -3,3 +4,2 @@
                 c
                -d
                 e
                """);
        assertThat(patch.applyIn(folder)).containsEntry(file, "new\nnew\na\nadded\nb\nnew\nc\ne");
    }
}
