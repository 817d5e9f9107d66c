package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.trace.Step;
import java.util.List;

/**
 * One stop on the way through a trace: a call has returned, or a callback has begun inside it.
 *
 * @param line of the trace, if positive
 * @param depth how many calls enclose it
 * @param notes what happened, in objc4's terms
 * @param heap the objects and slots that changed last, and the pools
 * @param unseen how many more objects and slots there are
 */
public record Frame(
        int line, int depth, String title, List<Change> changes, List<String> notes, Heap heap, int unseen) {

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

    /** Whether it shows this step of the clean-up. */
    public boolean isCleanUp(Step.Call call) {
        return (title + " ").startsWith(CLEAN_UP + call.times(1) + " ");
    }

    public boolean changed(String subject, String field) {
        return changes.stream()
                .anyMatch(change ->
                        change.subject().equals(subject) && change.field().equals(field));
    }
}
