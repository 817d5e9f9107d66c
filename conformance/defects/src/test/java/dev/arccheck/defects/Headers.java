package dev.arccheck.defects;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.jar.JarFile;

/** The fields of a patch's header that only tests read. */
final class Headers {
    private Headers() {}

    static Rule breaks(Defect defect) {
        return field(defect, "Breaks")
                .flatMap(Rule::withId)
                .orElseThrow(() -> new AssertionError(defect.name() + " needs 'Breaks: RULE' in its header"));
    }

    /** The lowest level at which the defect breaks its rule. */
    static Level level(Defect defect) {
        return field(defect, "Level")
                .map(word -> Words.parse(Level.class, word)
                        .orElseThrow(() -> new AssertionError(defect.name() + " names no level: " + word)))
                .orElseGet(() -> breaks(defect).level());
    }

    static Optional<Integer> mostSteps(Defect defect) {
        return field(defect, "Most-Steps").map(Integer::valueOf);
    }

    private static Optional<String> field(Defect defect, String name) {
        try (JarFile jar = new JarFile(defect.jar().toFile())) {
            return Optional.ofNullable(jar.getManifest().getMainAttributes().getValue(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
