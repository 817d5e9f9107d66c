package dev.arccheck.model.validity;

import dev.arccheck.spec.Deviation;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What the steps of a trace rely on that not every runtime's contract promises. */
public final class Reliances {
    /** The clean-up retains an object that owns associations, and one that owns ivars. */
    private static final int TAKEN_BY_CLEAN_UP = 2;

    private final Set<Deviation> undefinedUnder = EnumSet.noneOf(Deviation.class);
    private boolean objc4;
    private boolean threadExit;
    private boolean longThreads;
    private boolean deadObjects;
    private long mostOwned;
    private long otherCalls;

    /** On behaviour that only objc4 defines. */
    public boolean onObjc4() {
        return objc4;
    }

    /** That a thread's exit drains what was autoreleased with no pool in place. */
    public boolean onThreadExit() {
        return threadExit;
    }

    public boolean onLongThreads() {
        return longThreads;
    }

    /** That an object's memory outlives its count. */
    public boolean onDeadObjects() {
        return deadObjects;
    }

    public Set<Deviation> undefinedUnder() {
        return Collections.unmodifiableSet(undefinedUnder);
    }

    /** At least as many as any one object gets. */
    public long references() {
        return mostOwned + otherCalls + TAKEN_BY_CLEAN_UP;
    }

    void needObjc4() {
        objc4 = true;
    }

    void needThreadExit() {
        threadExit = true;
    }

    void needLongThreads() {
        longThreads = true;
    }

    void needDeadObjects() {
        deadObjects = true;
    }

    void ruleOut(Deviation deviation) {
        undefinedUnder.add(deviation);
    }

    /** The trace owns so many references to one object. */
    void own(long count) {
        mostOwned = Math.max(mostOwned, count);
    }

    /** Each of so many calls may leave a reference that {@link #own} is not told of. */
    void mayHold(long calls) {
        otherCalls += calls;
    }
}
