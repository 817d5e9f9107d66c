package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import java.util.List;
import java.util.SplittableRandom;

/** The random choices that generators make. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public long seed() {
        return random.nextLong();
    }

    /** It is never true for 0. */
    public boolean oneIn(int n) {
        return n > 0 && random.nextInt(n) == 0;
    }

    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** From 1 to a power of two, with each doubling as likely as the next. */
    public int sizeUpTo(int most) {
        int power = 1 << between(0, Integer.numberOfTrailingZeros(most));
        return between(power / 2 + 1, power);
    }

    /** Within two of {@code edge}, and positive. */
    public long near(long edge) {
        return Math.max(1, edge + between(-2, 2));
    }

    /** A count at whose multiples a runtime may change how it counts: RC_HALF, or for an unknown layout a power of two. */
    public long half(Claim claim) {
        Profile profile = claim.profile();
        return profile != null ? profile.architecture().rcHalf() : 1L << (oneIn(12) ? between(9, 19) : between(1, 8));
    }
}
