package dev.arccheck.spec.runtime;

import java.util.Set;

/** Classes other than the one that {@link ArcRuntime#allocate} uses. */
public interface Classes {
    Set<ClassFlag> supportedFlags();

    /** A new class. A {@code superclass} of 0 is the root. */
    long defineClass(long superclass, Set<ClassFlag> flags);

    /** Like {@link ArcRuntime#allocate}. It sends no message, so it does not initialize the class. */
    long createInstance(long cls);
}
