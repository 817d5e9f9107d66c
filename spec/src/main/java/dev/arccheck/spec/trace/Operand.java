package dev.arccheck.spec.trace;

/** What may stand at one position of a call. */
public enum Operand {
    /** A name for the object that the call makes. */
    NEW_OBJECT,
    OBJECT,
    /** An object or {@code nil}. */
    VALUE,
    SLOT,
    VARIABLE,
    STRUCT,
    POOL,
    /** Any name; {@code null} is the null key. */
    KEY,
    POLICY,
    IVAR,
    COUNT,
    /** Any number of {@link Trait}s. It comes last. */
    TRAITS;

    public boolean isObject() {
        return this == NEW_OBJECT || this == OBJECT || this == VALUE;
    }

    /** Whether the trace's author chooses the word. */
    public boolean isName() {
        return isObject() || this == SLOT || this == VARIABLE || this == STRUCT || this == POOL || this == KEY;
    }

    @Override
    public String toString() {
        return this == NEW_OBJECT ? "NAME" : this == TRAITS ? "[TRAIT...]" : name();
    }
}
