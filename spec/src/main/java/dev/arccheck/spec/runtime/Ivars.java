package dev.arccheck.spec.runtime;

/**
 * One ivar of each kind in instances of an {@link ClassFlag#IVARS} class, all nil at first. After the last destructor,
 * objc4's order is to destroy the weak one and then release the strong one.
 */
public interface Ivars extends Classes {
    /** How an ivar holds its value. */
    enum Kind {
        STRONG,
        WEAK,
        UNRETAINED
    }

    /** {@code object_setIvar}: a strong store, a weak store or a plain write. */
    void setIvar(long object, Kind ivar, long value);

    /** A loadWeakRetained of the weak ivar, whose result the caller owns, or a plain read of another. */
    long getIvar(long object, Kind ivar);
}
