package dev.arccheck.spec.runtime;

/** What objc4 logs without aborting. */
public enum Warning {
    /** {@code objc_overrelease_during_dealloc_error}. */
    OVERRELEASE,
    /** {@code objc_weak_error}: a slot is missing from its referent's entry, or holds another value when cleared. */
    WEAK_ERROR,
    /** 951.1: a load found a value that has no weak entry. */
    WEAK_NOT_REGISTERED
}
