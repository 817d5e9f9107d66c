package dev.arccheck.reference;

import dev.arccheck.spec.runtime.ObjectState;
import java.util.stream.LongStream;

/** Describes the runtime's state. It takes no lock, since no other thread is at work when it is asked. */
final class Inspector {
    private final IsaLayout layout;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final AssociationTable associations;

    Inspector(
            IsaLayout layout,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            AssociationTable associations) {
        this.layout = layout;
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.associations = associations;
    }

    ObjectState describe(long address) {
        ObjectState.Form form = formAt(address);
        Stripe stripe = sideTables.of(address);
        Records records = stripe.records();
        return new ObjectState(
                form,
                form == ObjectState.Form.PACKED ? fieldsOf(memory.load(address)) : ObjectState.Isa.NONE,
                new ObjectState.SideRecord(
                        records.count(address),
                        records.has(address, Records.WEAKLY_REFERENCED),
                        records.has(address, Records.DEALLOCATING)),
                stripe.weakTable().describe(address),
                stripe.weakTable().describe());
    }

    boolean isRegistered(long slot, long referent) {
        return pointers.isObject(referent)
                && sideTables.of(referent).weakTable().lists(referent, slot);
    }

    long staleEntries() {
        LongStream inStripes = sideTables
                .inUse()
                .flatMapToLong(stripe -> LongStream.concat(
                        stripe.records().objects(), stripe.weakTable().referents()));
        return LongStream.concat(inStripes, associations.owners())
                .filter(address -> pointers.isObject(address) && memory.isFreed(address))
                .count();
    }

    private ObjectState.Form formAt(long address) {
        if (memory.isFreed(address)) {
            return ObjectState.Form.FREED;
        }
        long isa = memory.load(address);
        if (IsaLayout.isPacked(isa)) {
            return ObjectState.Form.PACKED;
        }
        return classes.of(isa).isImmortal() ? ObjectState.Form.IMMORTAL : ObjectState.Form.RAW;
    }

    private ObjectState.Isa fieldsOf(long isa) {
        return new ObjectState.Isa(
                layout.extraRc(isa),
                IsaLayout.has(isa, layout.hasSidetableRc),
                IsaLayout.has(isa, layout.deallocating),
                IsaLayout.has(isa, layout.weaklyReferenced),
                IsaLayout.has(isa, layout.hasAssoc),
                IsaLayout.has(isa, layout.hasCxxDtor));
    }
}
