package dev.arccheck.spec.runtime;

/** The accessors that a compiler synthesizes. The property's storage is the object's strong ivar. */
public interface PropertyAccessors extends Ivars, AutoreleasePools {
    /** {@code objc_getProperty}. An atomic one retains the value, and returns it as {@code objc_autoreleaseReturnValue} does. */
    long getProperty(ThreadContext thread, long object, boolean atomic);

    /** {@code objc_setProperty}. The policy owns its value. */
    void setProperty(long object, long value, Policy policy);
}
