package dev.arccheck.kit.internal.execute.explorer;

/** What an access does. */
enum Mode {
    READ,
    WRITE,
    /** An event of the history. Any two conflict, since their order is part of what is judged. */
    EVENT;

    boolean conflictsWith(Mode other) {
        return this != READ || other != READ;
    }
}
