package dev.arccheck.spec.trace;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;

/** A word that describes an object's class, after {@code alloc} or {@code setClass}. */
public enum Trait {
    RAW(Capability.RAW_ISA, Level.ARC),
    DESTRUCTOR(Capability.DESTRUCTORS, Level.ARC),
    /** A strong, a weak and an unretained ivar, and so a destructor. */
    IVARS(Capability.IVARS, Level.ARC),
    /** Overrides of retain and release that call {@code super}. */
    CUSTOM(Capability.CUSTOM_RR, Level.ARC),
    /** Overrides whose allowsWeakReference answers NO. */
    REFUSES_WEAK(Capability.CUSTOM_RR, Level.OBJC4),
    /** Overrides whose retainWeakReference answers NO. */
    REFUSES_LOAD(Capability.CUSTOM_RR, Level.OBJC4),
    FORBIDS_ASSOCIATIONS(Capability.FORBIDDING_CLASSES, Level.OBJC4),
    /** A subclass that inherits the other traits, and adds a destructor of its own. */
    SUBCLASS(Capability.DESTRUCTORS, Level.ARC),
    /** A class of the object's own, whose +initialize has yet to run. */
    UNINITIALIZED(Capability.INITIALIZE, Level.ARC),
    /** An override of that one method, which calls {@code super}. */
    CUSTOM_RETAIN(Capability.SINGLE_OVERRIDES, Level.ARC),
    CUSTOM_RELEASE(Capability.SINGLE_OVERRIDES, Level.ARC),
    CUSTOM_AUTORELEASE(Capability.SINGLE_OVERRIDES, Level.ARC);

    private final Capability capability;
    private final Level level;

    Trait(Capability capability, Level level) {
        this.capability = capability;
        this.level = level;
    }

    public Capability capability() {
        return capability;
    }

    /** The lowest level that says what the trait does. */
    public Level level() {
        return level;
    }

    /** Whether the class has its own method for this message. */
    public boolean overrides(Selector selector) {
        return switch (this) {
            case CUSTOM, REFUSES_WEAK, REFUSES_LOAD -> true;
            case CUSTOM_RETAIN -> selector == Selector.RETAIN;
            case CUSTOM_RELEASE -> selector == Selector.RELEASE;
            case CUSTOM_AUTORELEASE -> selector == Selector.AUTORELEASE;
            case RAW, DESTRUCTOR, IVARS, FORBIDS_ASSOCIATIONS, SUBCLASS, UNINITIALIZED -> false;
        };
    }

    public boolean hasOverrides() {
        return capability == Capability.CUSTOM_RR || capability == Capability.SINGLE_OVERRIDES;
    }
}
