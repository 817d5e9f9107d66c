package dev.arccheck.spec.runtime;

/** The four setters that take no flags, from {@code objc_setProperty_atomic} to {@code objc_setProperty_nonatomic_copy}. */
public interface OptimizedSetters extends PropertyAccessors {
    /** The one for this policy. */
    void setPropertyOptimized(long object, long value, Policy policy);
}
