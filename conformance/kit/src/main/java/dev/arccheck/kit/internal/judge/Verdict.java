package dev.arccheck.kit.internal.judge;

import java.io.Serializable;

/** What became of one trace. Only {@link Passed} is a pass. */
public sealed interface Verdict extends Serializable
        permits Verdict.Passed, Verdict.Unsupported, Verdict.Inconclusive, Failure {
    record Passed() implements Verdict {}

    /** The target lacks what the trace needs. */
    record Unsupported(String missing) implements Verdict {}

    /** No rule was broken as far as the model could follow, but it could not follow to the end. */
    record Inconclusive(String reason) implements Verdict {
        public static final Inconclusive OUT_OF_TIME =
                new Inconclusive("the time was up before every schedule had been tried");
    }
}
