package dev.arccheck.spec.runtime;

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
}
