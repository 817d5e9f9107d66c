package dev.arccheck.kit.internal.code;

/** Records which of a target's code its runs reach. */
public interface CodeRecorder {
    /** At least what has been reached since this was last asked. */
    Hits take();

    /** Has {@link #count} depend on nothing but the runs that follow. What was reached before can still be taken. */
    void startAfresh();

    /** A number that grows whenever a run takes a path through the code that no other has since {@link #startAfresh}. */
    long count();
}
