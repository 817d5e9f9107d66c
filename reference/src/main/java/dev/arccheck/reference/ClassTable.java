package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.Host;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The classes, by address. */
final class ClassTable {
    private static final long BASE = 1L << 32;
    private static final int INDEX_SHIFT = 4;

    /** Set in the address of a class with overrides or a +initialize, so the isa alone shows if a call can skip dispatch. */
    static final long DISPATCHES = 1 << 3;

    final ObjcClass root;
    final ObjcClass metaclass;
    final ObjcClass literalClass;

    private final IsaLayout layout;
    private final Host host;
    private volatile ObjcClass[] classes = new ObjcClass[8];
    private int count;

    ClassTable(IsaLayout layout, Host host) {
        this.layout = layout;
        this.host = host;
        root = add(ObjcClass.Kind.ORDINARY, null, Set.of(), null);
        metaclass = add(ObjcClass.Kind.CLASS_OBJECT, null, Set.of(ClassFlag.RAW_ISA), null);
        literalClass = add(ObjcClass.Kind.LITERAL, null, Set.of(ClassFlag.RAW_ISA), null);
    }

    static boolean dispatches(long isa) {
        return (isa & DISPATCHES) != 0;
    }

    long define(long superclass, Set<ClassFlag> flags) {
        ObjcClass parent = at(superclass);
        return add(ObjcClass.Kind.ORDINARY, parent, flags, parent.overrides).address;
    }

    long defineCustom(long superclass, CustomRetainRelease.Overrides overrides) {
        return add(ObjcClass.Kind.ORDINARY, at(superclass), Set.of(), overrides).address;
    }

    /** The class at this address. Nil stands for the root. */
    ObjcClass at(long address) {
        return address == NIL ? root : classes[(int) ((address - BASE) >>> INDEX_SHIFT)];
    }

    ObjcClass of(long isa) {
        return at(layout.classOf(isa));
    }

    /** The overrides of the object with this isa, if it has any. */
    CustomRetainRelease.@Nullable Overrides overridesOf(long isa) {
        return dispatches(isa) ? of(isa).overrides : null;
    }

    /** Whether a message to the object with this isa would first have to run +initialize, or wait for it. */
    boolean needsInitialize(long isa) {
        return dispatches(isa) && !of(isa).acceptsMessages();
    }

    void initialize(long isa) {
        if (dispatches(isa)) {
            of(isa).initialize(host);
        }
    }

    private synchronized ObjcClass add(
            ObjcClass.Kind kind,
            @Nullable ObjcClass superclass,
            Set<ClassFlag> flags,
            CustomRetainRelease.@Nullable Overrides overrides) {
        boolean dispatches = overrides != null || flags.contains(ClassFlag.UNINITIALIZED);
        long address = BASE + ((long) count << INDEX_SHIFT) + (dispatches ? DISPATCHES : 0);
        ObjcClass cls = new ObjcClass(address, kind, superclass, flags, overrides);
        ObjcClass[] table = count < classes.length ? classes : Arrays.copyOf(classes, 2 * count);
        table[count++] = cls;
        classes = table;
        return cls;
    }
}
