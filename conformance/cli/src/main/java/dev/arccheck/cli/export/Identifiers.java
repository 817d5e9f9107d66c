package dev.arccheck.cli.export;

import dev.arccheck.spec.trace.Operand;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** C identifiers for a trace's names. A prefix keeps each clear of C's own words and libc's. */
final class Identifiers {
    private static final String PREFIX = "the_";

    private final Map<String, String> objects = new LinkedHashMap<>();
    private final Map<Operand, Map<String, String>> others = new EnumMap<>(Operand.class);
    private final Set<String> taken = new HashSet<>();

    String object(String name) {
        return objects.computeIfAbsent(name, unused -> unique(PREFIX + name));
    }

    String of(Operand kind, String name) {
        return others.computeIfAbsent(kind, unused -> new LinkedHashMap<>())
                .computeIfAbsent(name, unused -> unique(PREFIX + name));
    }

    String unique(String wanted) {
        String identifier = wanted.replace("]", "").replaceAll("\\W", "_");
        while (!taken.add(identifier)) {
            identifier += "_";
        }
        return identifier;
    }

    Collection<String> objects() {
        return objects.values();
    }

    Collection<String> of(Operand kind) {
        return others.getOrDefault(kind, Map.of()).values();
    }
}
