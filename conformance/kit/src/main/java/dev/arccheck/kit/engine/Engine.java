package dev.arccheck.kit.engine;

import java.util.Locale;
import java.util.Set;

/** The ways of searching, as {@code --only} names them. */
public enum Engine {
    /** Stored and generated traces. */
    SEQUENTIAL,
    EXHAUSTIVE,
    CONCURRENT,
    /** Real threads. It runs only when named. */
    STRESS;

    public static final Set<Engine> DEFAULT = Set.of(SEQUENTIAL, EXHAUSTIVE, CONCURRENT);

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
