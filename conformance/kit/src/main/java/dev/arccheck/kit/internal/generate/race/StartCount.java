package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.trace.Op;
import java.util.Objects;

/** Where the count of {@code a} stands when the threads start. */
enum StartCount {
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

    /** A new object is retained up to {@code peak}, and released down to {@code count}. */
    record Route(long peak, long count) {
        /** Every schedule repeats the set-up, so a preset is used for a long route if there is one. */
        boolean isLong() {
            return peak > 1_024;
        }
    }

    /** A target that claims no layout is taken to have the default one. */
    Route route(Claim claim, int fewest) {
        Profile profile = Objects.requireNonNullElse(claim.profile(), Profile.DEFAULT);
        long half = profile.architecture().rcHalf();
        // 779.1 stores the count less one.
        long empty = profile.release() == Release.OBJC4_779_1 ? half + 1 : half;
        long full = empty + half - 1;
        return switch (this) {
            case FEWEST -> new Route(fewest, fewest);
            case SPENT -> new Route(Math.max(full + 1, fewest), fewest);
            case FULL -> new Route(full, full);
            case NEARLY_FULL -> new Route(full - 1, full - 1);
            case FULL_AGAIN -> new Route(full + half, full + half);
            case EMPTY -> new Route(full + 1, empty);
            case NEARLY_EMPTY -> new Route(full + 1, empty + 1);
            case EMPTY_WITH_MORE -> new Route(full + half + 1, empty + half);
        };
    }

    /** The steps that take a new object here. */
    String reach(Descriptor target, int fewest) {
        Route route = route(target.claim(), fewest);
        long descent = route.peak() - route.count();
        if (route.isLong() && target.supports(Op.PRESET_COUNT)) {
            return (descent == 0 ? Op.PRESET_COUNT : Op.PRESET_COUNT_FROM_ABOVE) + " a " + route.count();
        }
        return bulk(Op.RETAIN, route.peak() - 1) + bulk(Op.RELEASE, descent);
    }

    private static String bulk(Op op, long times) {
        return times == 0 ? "" : op + " a x" + times + ";";
    }
}
