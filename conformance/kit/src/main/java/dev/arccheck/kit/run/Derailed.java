package dev.arccheck.kit.run;

/** The trace cannot go on, because of something that the history already shows, such as a second dealloc. */
public final class Derailed extends RuntimeException {
    Derailed(String reason) {
        super(reason, null, false, false);
    }
}
