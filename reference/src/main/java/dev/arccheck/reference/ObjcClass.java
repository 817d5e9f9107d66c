package dev.arccheck.reference;

import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.Host;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class: what it and its ancestors declare, and how far its +initialize has got. */
final class ObjcClass {
    /** What the instances are. */
    enum Kind {
        ORDINARY,
        CLASS_OBJECT,
        LITERAL
    }

    final long address;
    final Kind kind;
    final @Nullable ObjcClass superclass;
    final CustomRetainRelease.@Nullable Overrides overrides;
    final boolean hasOwnDestructor;

    private final int flags;
    private final Lock initializing = new Lock();
    private volatile boolean initialized;

    ObjcClass(
            long address,
            Kind kind,
            @Nullable ObjcClass superclass,
            Set<ClassFlag> declared,
            CustomRetainRelease.@Nullable Overrides overrides) {
        this.address = address;
        this.kind = kind;
        this.superclass = superclass;
        this.overrides = overrides;
        this.hasOwnDestructor = declared.contains(ClassFlag.DESTRUCTOR);
        this.initialized = !declared.contains(ClassFlag.UNINITIALIZED);
        int all = superclass == null ? 0 : superclass.flags;
        for (ClassFlag flag : declared) {
            all |= bit(flag);
        }
        this.flags = all;
    }

    @SuppressWarnings("EnumOrdinal") // a final int, unlike a set, gives a model checker nothing to interleave
    private static int bit(ClassFlag flag) {
        return 1 << flag.ordinal();
    }

    /** Whether the class or an ancestor declared the flag. */
    boolean has(ClassFlag flag) {
        return (flags & bit(flag)) != 0;
    }

    boolean isImmortal() {
        return kind != Kind.ORDINARY;
    }

    /** Whether +initialize has finished, or is running on this thread. */
    boolean acceptsMessages() {
        return initialized || initializing.isHeldByCurrentThread();
    }

    /** Runs +initialize, or waits for the thread that is running it. The caller must hold no stripe lock. */
    void initialize(Host host) {
        if (acceptsMessages()) {
            return;
        }
        initializing.lock();
        try {
            if (!initialized) {
                host.initialize(address);
                initialized = true;
            }
        } finally {
            initializing.unlock();
        }
    }
}
