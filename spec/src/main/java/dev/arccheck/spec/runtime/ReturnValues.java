package dev.arccheck.spec.runtime;

/**
 * The return-value handshake. {@code callerAccepts} stands for objc4's look at the caller's machine code: it is true
 * when this thread's next call is an accepting one for the same object.
 */
public interface ReturnValues extends AutoreleasePools {
    long autoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts);

    long retainAutoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts);

    long retainAutoreleasedReturnValue(ThreadContext thread, long object);
}
