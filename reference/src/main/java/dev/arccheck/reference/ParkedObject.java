package dev.arccheck.reference;

import dev.arccheck.spec.runtime.ArcRuntime;

/** The cell in which one thread's latest autorelease waits, in a profile that parks it. */
final class ParkedObject {
    long object = ArcRuntime.NIL;

    /** A returning call parks its object without sending it autorelease. */
    boolean owesMessage;

    /** Set while that message is sent, so that the object goes to the pool this time. */
    boolean isBlocked;

    long take() {
        long taken = object;
        object = ArcRuntime.NIL;
        owesMessage = false;
        return taken;
    }
}
