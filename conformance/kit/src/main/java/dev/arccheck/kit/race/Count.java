package dev.arccheck.kit.race;

import dev.arccheck.kit.target.Descriptor;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.trace.Op;
import java.util.Objects;

/** Where the count of {@code a} stands when the threads start. */
enum Count {
    /** No more references than the threads need, so that a release may be the last. */
    FEWEST,
    /** The same, after the count has been to the side table and back. */
    SPENT,
    /** The next retain overflows. */
    FULL,
    NEARLY_FULL,
    /** The next retain overflows into a record that exists already. */
    FULL_AGAIN,
    /** The next release borrows all that the side table has. */
    EMPTY,
    NEARLY_EMPTY,
    /** The next release borrows, and leaves a side count. */
    EMPTY_WITH_MORE;

    /** Every schedule repeats the set-up, so past this many retains a preset is used if there is one. */
    private static final long CHEAP_CALLS = 1_024;

    /** Steps that take a new object here. A target that claims no layout is taken to have the default one. */
    String reach(Descriptor target, int fewest) {
        Profile profile = Objects.requireNonNullElse(target.claim().profile(), Profile.DEFAULT);
        long half = profile.architecture().rcHalf();
        // 779.1 stores the count less one.
        long empty = profile.release() == Release.OBJC4_779_1 ? half + 1 : half;
        long full = empty + half - 1;
        return switch (this) {
            case FEWEST -> reach(target, fewest, fewest);
            case SPENT -> reach(target, Math.max(full + 1, fewest), fewest);
            case FULL -> reach(target, full, full);
            case NEARLY_FULL -> reach(target, full - 1, full - 1);
            case FULL_AGAIN -> reach(target, full + half, full + half);
            case EMPTY -> reach(target, full + 1, empty);
            case NEARLY_EMPTY -> reach(target, full + 1, empty + 1);
            case EMPTY_WITH_MORE -> reach(target, full + half + 1, empty + half);
        };
    }

    private static String reach(Descriptor target, long peak, long count) {
        if (peak > CHEAP_CALLS && target.supports(Op.PRESET_COUNT)) {
            return (peak == count ? Op.PRESET_COUNT : Op.PRESET_COUNT_FROM_ABOVE) + " a " + count;
        }
        return bulk(Op.RETAIN, peak - 1) + bulk(Op.RELEASE, peak - count);
    }

    private static String bulk(Op op, long times) {
        return times == 0 ? "" : op + " a x" + times + ";";
    }
}
