package dev.arccheck.spec.runtime;

import dev.arccheck.spec.Deviation;
import java.util.Set;

/** How an association holds its value. */
public enum Policy {
    ASSIGN,
    RETAIN,
    RETAIN_NONATOMIC,
    COPY,
    COPY_NONATOMIC;

    public boolean owns() {
        return this != ASSIGN;
    }

    public boolean copies() {
        return this == COPY || this == COPY_NONATOMIC;
    }

    /** Whether the getter retains and autoreleases. */
    public boolean atomic() {
        return this == RETAIN || this == COPY;
    }

    /** The deviations, any of which leaves a runtime without this policy. */
    public Set<Deviation> omittedBy() {
        return switch (this) {
            case ASSIGN, RETAIN_NONATOMIC -> Set.of();
            case RETAIN -> Set.of(Deviation.NO_ATOMIC_POLICIES);
            case COPY_NONATOMIC -> Set.of(Deviation.NO_COPY_POLICIES);
            case COPY -> Set.of(Deviation.NO_ATOMIC_POLICIES, Deviation.NO_COPY_POLICIES);
        };
    }
}
