package dev.arccheck.spec.runtime;

/** The accepting call of a caller that does not keep the result. */
public interface UnsafeClaims extends ReturnValues {
    long unsafeClaimAutoreleasedReturnValue(ThreadContext thread, long object);
}
