package dev.arccheck.kit.internal.execute.explorer;

/** The runtime does something that the explorer has no model of. It is an error so that the runtime does not catch it. */
public final class CannotFollow extends Error {
    public CannotFollow(String what) {
        super(what, null, false, false);
    }
}
