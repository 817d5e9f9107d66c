package dev.arccheck.defects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.patch.PatchFailedException;
import com.github.difflib.unifieddiff.UnifiedDiffFile;
import com.github.difflib.unifieddiff.UnifiedDiffReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.Manifest;

/** A defect as it is written: a header in the syntax of a manifest, a blank line, and the output of {@code git diff}. */
record PatchFile(String header, String diff) {

    static PatchFile parse(String text) {
        String[] parts = text.split("\\R\\R(?=diff |--- )", 2);
        if (parts.length < 2) {
            throw new IllegalArgumentException("expected a header, a blank line and a diff");
        }
        return new PatchFile(parts[0] + "\n", parts[1]);
    }

    Manifest manifest() throws IOException {
        return new Manifest(stream("Manifest-Version: 1.0\n" + header));
    }

    /** The new text of each file that the patch changes. A hunk may have moved, but its context must match. */
    Map<Path, String> applyIn(Path root) throws IOException {
        Map<Path, String> patched = new LinkedHashMap<>();
        for (UnifiedDiffFile file :
                UnifiedDiffReader.parseUnifiedDiff(stream(diff)).getFiles()) {
            Path source = root.resolve(file.getToFile());
            try {
                patched.put(source, String.join("\n", file.getPatch().applyFuzzy(Files.readAllLines(source), 0)));
            } catch (PatchFailedException e) {
                throw new IllegalArgumentException("a hunk does not apply to " + source, e);
            }
        }
        return patched;
    }

    private static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }
}
