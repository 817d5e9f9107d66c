package dev.arccheck.spec.runtime;

/** The program that a runtime calls back into, on the thread of the call in progress and with no lock held. */
public interface Host {
    /** The object's dealloc method. Its ivars and associations are still intact. */
    void dealloc(long object);

    /** The {@code .cxx_destruct} of one class in the object's chain. */
    void destruct(long object, long cls);

    /** The {@code +initialize} of a class that was defined as {@link ClassFlag#UNINITIALIZED}. */
    void initialize(long cls);

    /** The {@code copy} message. The caller owns the result. */
    long copy(long object);

    /** The copy helper of a block or {@code __block} variable, which has just been copied from the stack to the heap. */
    void moved(long from, long to);

    /** Something that objc4 logs before it carries on. It may be called with locks held. */
    void warn(Warning warning);
}
