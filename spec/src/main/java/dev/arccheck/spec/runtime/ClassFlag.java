package dev.arccheck.spec.runtime;

/** A property of a class. Subclasses inherit each, except {@link #UNINITIALIZED}. */
public enum ClassFlag {
    /** Instances have a raw isa, and count in the side table. */
    RAW_ISA,
    /** The class has its own {@code .cxx_destruct}: see {@link Host#destruct}. */
    DESTRUCTOR,
    /** Instances have the three {@link Ivars}. It always comes with {@link #DESTRUCTOR}. */
    IVARS,
    FORBIDS_ASSOCIATIONS,
    /** {@code +initialize} has yet to run: see {@link Host#initialize}. Other classes start initialized. */
    UNINITIALIZED
}
