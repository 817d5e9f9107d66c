package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import java.util.LinkedHashMap;
import java.util.Map;

/** An object's state, as one release of objc4 reads it. */
public record Reading(Profile profile, ObjectState state) {
    public static final String SIDE_COUNT = "side count";
    public static final String RECORD_FLAGS = "record flags";
    public static final String WEAK_ENTRY = "weak entry";
    public static final String RETAIN_COUNT = "retainCount";

    /** A weak entry holds this many slots inline. */
    public static final int INLINE_SLOTS = 4;

    public boolean is(Form form) {
        return state.form() == form;
    }

    /** Whether this release stores one less than the count. */
    boolean isBiased() {
        return profile.release() == Release.OBJC4_779_1 || !is(Form.PACKED);
    }

    public long inline() {
        return state.isa().extraRc();
    }

    public long side() {
        return state.record().count();
    }

    public long count() {
        return (isBiased() ? 1 : 0) + inline() + side();
    }

    /** How the count is made up, as in {@code 1 + 128 + 128}. */
    public String sum() {
        return (isBiased() ? "1 + " : "") + (is(Form.PACKED) ? inline() + " + " : "") + side();
    }

    public boolean isDeallocating() {
        return state.isa().deallocating()
                || state.record().deallocating()
                || (!isBiased() && inline() == 0 && !state.isa().hasSidetableRc());
    }

    /** The value of a field of the packed isa. The class is not known, and reads as 0. */
    public long value(IsaField field) {
        ObjectState.Isa isa = state.isa();
        return switch (field) {
            case NONPOINTER -> 1;
            case CLASS -> 0;
            case MAGIC -> profile.architecture().magic();
            case EXTRA_RC -> isa.extraRc();
            case HAS_ASSOC -> isa.hasAssoc() ? 1 : 0;
            case HAS_CXX_DTOR -> isa.hasCxxDtor() ? 1 : 0;
            case WEAKLY_REFERENCED -> isa.weaklyReferenced() ? 1 : 0;
            case DEALLOCATING -> isa.deallocating() ? 1 : 0;
            case HAS_SIDETABLE_RC -> isa.hasSidetableRc() ? 1 : 0;
        };
    }

    public String recordFlags() {
        ObjectState.SideRecord record = state.record();
        String flags = (record.weaklyReferenced() ? "WEAKLY_REFERENCED" : "")
                + (record.weaklyReferenced() && record.deallocating() ? "|" : "")
                + (record.deallocating() ? "DEALLOCATING" : "");
        return flags.isEmpty() ? "none" : flags;
    }

    public String entry() {
        return state.entry().capacity() == 0
                ? "none"
                : state.entry().referrers() + " of " + state.entry().capacity();
    }

    /** Everything that a step can change, in the order that it is told. */
    Map<String, String> fields() {
        Map<String, String> fields = new LinkedHashMap<>();
        if (is(Form.PACKED)) {
            fields.put(IsaField.EXTRA_RC.toString(), Long.toString(inline()));
            for (IsaField field : profile.architecture().isaFields()) {
                if (field != IsaField.NONPOINTER && profile.architecture().width(field) == 1) {
                    fields.put(field.toString(), Long.toString(value(field)));
                }
            }
        }
        fields.put(SIDE_COUNT, Long.toString(side()));
        fields.put(RECORD_FLAGS, recordFlags());
        fields.put(WEAK_ENTRY, entry());
        if (!is(Form.IMMORTAL)) {
            fields.put(RETAIN_COUNT, Long.toString(count()));
        }
        return fields;
    }
}
