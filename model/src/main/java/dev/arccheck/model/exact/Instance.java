package dev.arccheck.model.exact;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.ObjectState.Isa;
import dev.arccheck.spec.runtime.ObjectState.SideRecord;
import java.util.Map;

/** An object, with its isa and its side-table record as plain fields. */
final class Instance {
    final long address;
    ModelClass cls;
    Form form;
    boolean isClass;

    // The isa, while the form is packed.
    long extraRc;
    boolean hasSidetableRc;
    boolean hasAssoc;

    // In the isa of a packed object, and in the record of any other.
    boolean deallocating;
    boolean weaklyReferenced;

    /** The count in the record. */
    long side;

    /** The variable or slot behind each ivar. */
    Map<Ivars.Kind, Long> ivars = Map.of();

    /** Whether a release of this object is due at a time that objc4 leaves to a hash order. */
    boolean releaseIsUnordered;

    Instance(long address, ModelClass cls, Form form) {
        this.address = address;
        this.cls = cls;
        this.form = form;
    }

    /** A raw isa has no bit to say that it has none. */
    boolean mayHaveAssociations() {
        return form != Form.PACKED || hasAssoc;
    }

    Isa isa(Dialect dialect, Architecture architecture) {
        return form != Form.PACKED
                ? Isa.NONE
                : new Isa(
                        extraRc,
                        hasSidetableRc,
                        deallocating && dialect.hasDeallocatingBit(),
                        weaklyReferenced,
                        hasAssoc,
                        cls.has(ClassFlag.DESTRUCTOR) && architecture.width(IsaField.HAS_CXX_DTOR) > 0);
    }

    SideRecord record() {
        return form == Form.PACKED
                ? new SideRecord(side, false, false)
                : new SideRecord(side, weaklyReferenced, deallocating);
    }
}
