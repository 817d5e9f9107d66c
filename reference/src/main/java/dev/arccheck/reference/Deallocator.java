package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Ivars;
import java.lang.invoke.VarHandle;

/** What follows the final release: the dealloc method, destructors, associations, weak clearing, free. */
final class Deallocator {
    private final IsaLayout layout;
    private final Memory memory;
    private final ClassTable classes;
    private final SideTables sideTables;
    private final Instances instances;
    private final WeakStores weakStores;
    private final StrongStores strongStores;
    private final AssociationTable associations;
    private final Host host;

    Deallocator(
            IsaLayout layout,
            Memory memory,
            ClassTable classes,
            SideTables sideTables,
            Instances instances,
            WeakStores weakStores,
            StrongStores strongStores,
            AssociationTable associations,
            Host host) {
        this.layout = layout;
        this.memory = memory;
        this.classes = classes;
        this.sideTables = sideTables;
        this.instances = instances;
        this.weakStores = weakStores;
        this.strongStores = strongStores;
        this.associations = associations;
        this.host = host;
    }

    void dealloc(long object) {
        // Pairs with the release order of every earlier decrement, so that dealloc sees those threads' writes.
        VarHandle.acquireFence();
        host.dealloc(object);
        long isa = memory.load(object);
        if (needsTeardown(isa)) {
            destructInstance(object, isa);
        }
        instances.free(object);
    }

    private boolean needsTeardown(long isa) {
        return !IsaLayout.isPacked(isa)
                || IsaLayout.has(isa, layout.weaklyReferenced | layout.hasAssoc | layout.hasSidetableRc)
                || hasDestructors(isa);
    }

    private boolean hasDestructors(long isa) {
        boolean isaKnows = IsaLayout.isPacked(isa) && layout.hasCxxDtor != 0;
        return isaKnows
                ? IsaLayout.has(isa, layout.hasCxxDtor)
                : classes.of(isa).has(ClassFlag.DESTRUCTOR);
    }

    /** Both tests use the isa from before either stage, as in objc4. */
    private void destructInstance(long object, long isa) {
        if (hasDestructors(isa)) {
            runDestructors(object, classes.of(isa));
        }
        if (instances.mayHaveAssociations(isa)) {
            associations.detachAndRelease(object);
        }
        clearDeallocating(object);
    }

    private void runDestructors(long object, ObjcClass mostDerived) {
        for (ObjcClass cls = mostDerived; cls != null; cls = cls.superclass) {
            if (cls.hasOwnDestructor) {
                host.destruct(object, cls.address);
            }
        }
        if (mostDerived.has(ClassFlag.IVARS)) {
            weakStores.destroy(Instances.ivar(object, Ivars.Kind.WEAK));
            strongStores.store(Instances.ivar(object, Ivars.Kind.STRONG), NIL);
        }
    }

    private void clearDeallocating(long object) {
        long isa = memory.load(object);
        boolean raw = !IsaLayout.isPacked(isa);
        if (!raw && !IsaLayout.has(isa, layout.weaklyReferenced | layout.hasSidetableRc)) {
            return;
        }
        Stripe stripe = sideTables.of(object);
        Records records = stripe.records();
        stripe.lock().lock();
        try {
            if (raw ? records.has(object, Records.WEAKLY_REFERENCED) : IsaLayout.has(isa, layout.weaklyReferenced)) {
                stripe.weakTable().clear(object);
            }
            if (raw || IsaLayout.has(isa, layout.hasSidetableRc)) {
                records.erase(object);
            }
        } finally {
            stripe.lock().unlock();
        }
    }

    /** {@code objc_destructInstance} and {@code free}, for a block, whose own runtime has disposed of it. */
    void destroy(long block) {
        destructInstance(block, memory.load(block));
        instances.free(block);
    }
}
