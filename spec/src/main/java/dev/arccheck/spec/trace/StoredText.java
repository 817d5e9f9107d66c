package dev.arccheck.spec.trace;

import java.util.regex.Pattern;

/** Migrates the text of a trace that an earlier release wrote. Each line keeps its number. */
public final class StoredText {
    /** Begins the last line of each trace file that arccheck saves. */
    public static final String SEAL = "# saved by arccheck ";

    /** A shrinker once wrote {@code assign}, which no property can be, for a getter that is not atomic. */
    private static final Pattern ASSIGN_GETTER = Pattern.compile("(?m)^(\\h*getProperty \\S+) assign\\b");

    private StoredText() {}

    public static String migrated(String text) {
        return ASSIGN_GETTER.matcher(text).replaceAll("$1 retainNonatomic");
    }
}
