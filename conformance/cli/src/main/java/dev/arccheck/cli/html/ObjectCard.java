package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.explain.Frame;
import dev.arccheck.kit.internal.report.explain.Reading;
import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One object in one frame: its isa word from bit 63 down, and what the side tables hold for it. */
record ObjectCard(String name, String state, List<Field> word, List<Fact> facts) {
    record Field(String kind, String range, String bits, String label, boolean set, boolean changed) {}

    record Fact(String label, String value, boolean changed) {}

    static ObjectCard of(Profile profile, Frame frame, String name, ObjectState state) {
        Reading object = new Reading(profile, state);
        if (object.is(Form.FREED)) {
            return new ObjectCard(name, "freed", List.of(), List.of());
        }
        List<Fact> facts = new ArrayList<>();
        if (!object.is(Form.IMMORTAL)) {
            facts.add(fact(frame, name, Reading.RETAIN_COUNT, object.count() + " = " + object.sum()));
            facts.add(fact(frame, name, Reading.SIDE_COUNT, Long.toString(object.side())));
        }
        if (!object.is(Form.PACKED)) {
            facts.add(fact(frame, name, Reading.RECORD_FLAGS, object.recordFlags()));
        }
        int cells = state.entry().capacity();
        facts.add(fact(
                frame,
                name,
                Reading.WEAK_ENTRY,
                object.entry() + (cells == 0 ? "" : cells > Reading.INLINE_SLOTS ? ", hashed" : ", inline")));
        return new ObjectCard(
                name,
                object.is(Form.IMMORTAL) ? "immortal" : object.isDeallocating() ? "deallocating" : "live",
                object.is(Form.PACKED)
                        ? word(frame, name, object)
                        : List.of(new Field("class", "63\u20130", "class pointer", "raw isa", false, false)),
                facts);
    }

    private static Fact fact(Frame frame, String name, String field, String value) {
        return new Fact(field, was(frame, name, field) + value, frame.changed(name, field));
    }

    private static String was(Frame frame, String name, String field) {
        return frame.before(name, field).map(value -> value + " -> ").orElse("");
    }

    private static List<Field> word(Frame frame, String name, Reading object) {
        List<Field> word = new ArrayList<>();
        int low = 0;
        for (IsaField field : object.profile().architecture().isaFields()) {
            int width = object.profile().architecture().width(field);
            long value = object.value(field);
            String binary = Long.toBinaryString(value);
            word.add(new Field(
                    switch (field) {
                        case EXTRA_RC -> "count";
                        case CLASS -> "class";
                        case MAGIC, NONPOINTER -> "fixed";
                        default -> "flag";
                    },
                    width == 1 ? Integer.toString(low) : (low + width - 1) + "\u2013" + low,
                    field == IsaField.CLASS ? width + " bits" : "0".repeat(width - binary.length()) + binary,
                    // A zero-width space lets a narrow box break its label after an underscore.
                    field == IsaField.EXTRA_RC
                            ? field + " " + was(frame, name, field.toString()) + value
                            : field.toString().replace("_", "_\u200b"),
                    value != 0,
                    frame.changed(name, field.toString())));
            low += width;
        }
        Collections.reverse(word);
        return word;
    }
}
