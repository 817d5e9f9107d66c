package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.kit.internal.report.Listing;
import java.util.List;
import java.util.Optional;

/**
 * One stop on the way through a trace: a call has returned, or a callback has begun inside it.
 *
 * @param line of the trace, if positive
 * @param key of its line in a {@link Listing}
 * @param inside the object whose callback has begun, or nothing if the call has returned
 * @param depth how many calls enclose it
 * @param notes what happened, in objc4's terms
 * @param heap the objects and slots that changed last, and the pools
 * @param unseen how many more objects and slots there are
 */
public record Frame(
        int line,
        String key,
        String inside,
        int depth,
        String title,
        List<Change> changes,
        List<String> notes,
        Heap heap,
        int unseen) {

    /** A field's new value. What has just been made has an empty value before. */
    public record Change(String subject, String field, String before, String after) {
        /** The subject of a change to the pools. No name in a trace has brackets of this kind. */
        public static final String POOLS = "(pools)";

        @Override
        public String toString() {
            return (field + " " + (before.isEmpty() ? "" : before + " -> ") + after).strip();
        }
    }

    static final String CLEAN_UP = "clean-up: ";

    /** The value that a field had before this frame, if it had one and has changed. */
    public Optional<String> before(String subject, String field) {
        return changes.stream()
                .filter(change ->
                        change.subject().equals(subject) && change.field().equals(field))
                .map(Change::before)
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    public boolean changed(String subject, String field) {
        return changes.stream()
                .anyMatch(change ->
                        change.subject().equals(subject) && change.field().equals(field));
    }
}
