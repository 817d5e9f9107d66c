package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The driver's folders, each of which uses only those before it. */
class LayersTest {
    private static final List<String> FOLDERS = List.of(
            "include",
            "base",
            "protocol",
            "runtime",
            "portable",
            "heap",
            "thread",
            "watch",
            "coverage",
            "reset",
            "search",
            "debug",
            "main.c");
    private static final Pattern INCLUDE = Pattern.compile("#include \"(\\w+/.*)\"");

    /** For each module, which is a C file and its header, the others that it includes. */
    private static Map<String, Set<String>> includes() {
        Map<String, Set<String>> includes = new HashMap<>();
        NativeTargets.driverSources()
                .forEach((file, text) -> INCLUDE.matcher(text)
                        .results()
                        .map(include -> module(include.group(1)))
                        .filter(used -> !used.equals(module(file)))
                        .forEach(includes.computeIfAbsent(module(file), unused -> new HashSet<>())::add));
        return includes;
    }

    private static String module(String file) {
        return file.replaceFirst("\\.h$", ".c");
    }

    private static int rank(String module) {
        return FOLDERS.indexOf(module.replaceFirst("/.*", ""));
    }

    @Test
    void noIncludeRunsBackward() {
        assertThat(includes()).hasSizeGreaterThan(FOLDERS.size()).allSatisfy((module, used) -> {
            assertThat(rank(module)).as("the folder of %s", module).isNotNegative();
            assertThat(used).as(module).allMatch(other -> rank(other) <= rank(module));
        });
    }

    @Test
    void thereIsNoCycle() {
        Map<String, Set<String>> left = includes();
        for (int round = left.size(); round > 0; round--) {
            left.values().removeIf(used -> used.stream().noneMatch(left::containsKey));
        }
        assertThat(left).as("the modules that lead into a cycle").isEmpty();
    }
}
