package dev.arccheck.kit.internal.execute.order;

import org.jspecify.annotations.Nullable;

/** What a plain write does to its location's value, as far as that tells whether a race with it may be on purpose. */
public enum Change {
    NONE,
    /** It replaces zero or null. */
    FROM_DEFAULT,
    /** It replaces null by an object whose fields are all final. */
    FROM_NULL_TO_IMMUTABLE,
    /** It replaces such an object by another, or by null. */
    FROM_IMMUTABLE,
    OTHER;

    public static Change of(long before, long after) {
        return before == after ? NONE : before == 0 ? FROM_DEFAULT : OTHER;
    }

    @SuppressWarnings("ReferenceEquality") // a location holds one object, not an equal one
    public static Change of(@Nullable Object before, @Nullable Object after) {
        if (before == after) {
            return NONE;
        }
        boolean toImmutable = after == null || FinalFields.isImmutable(after);
        if (before == null) {
            return toImmutable ? FROM_NULL_TO_IMMUTABLE : FROM_DEFAULT;
        }
        return toImmutable && FinalFields.isImmutable(before) ? FROM_IMMUTABLE : OTHER;
    }

    boolean isFromDefault() {
        return this == FROM_DEFAULT || this == FROM_NULL_TO_IMMUTABLE;
    }

    boolean isBetweenImmutables() {
        return this == FROM_IMMUTABLE || this == FROM_NULL_TO_IMMUTABLE;
    }
}
