package dev.arccheck.model.exact;

import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CustomRetainRelease.Overrides;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A class and what it inherits. */
final class ModelClass {
    final long id;
    final @Nullable ModelClass superclass;
    final Set<ClassFlag> ownFlags;
    final @Nullable Overrides overrides;
    boolean initialized;

    ModelClass(long id, @Nullable ModelClass superclass, Set<ClassFlag> ownFlags, @Nullable Overrides overrides) {
        this.id = id;
        this.superclass = superclass;
        this.ownFlags = ownFlags;
        this.overrides = overrides == null && superclass != null ? superclass.overrides : overrides;
        this.initialized = !ownFlags.contains(ClassFlag.UNINITIALIZED);
    }

    boolean has(ClassFlag flag) {
        return ownFlags.contains(flag) || (superclass != null && superclass.has(flag));
    }
}
