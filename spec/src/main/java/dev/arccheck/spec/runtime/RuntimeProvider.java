package dev.arccheck.spec.runtime;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;

/** Makes runtimes. A jar names its provider in {@code META-INF/services}. */
public interface RuntimeProvider {
    /** A fresh runtime that shares no state with any other. One is made for each trace, so keep this cheap. */
    ArcRuntime create(Host host);

    default String name() {
        return getClass().getSimpleName();
    }

    default Claim claim() {
        return Claim.arc();
    }

    /** The same implementation, built as another release or architecture of objc4. */
    default RuntimeProvider as(Profile profile) {
        throw new IllegalArgumentException(name() + " cannot be built as " + profile);
    }
}
