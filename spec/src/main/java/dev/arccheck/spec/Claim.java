package dev.arccheck.spec;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What an implementation says it conforms to.
 *
 * @param profile the objc4 that it matches; required above {@link Level#ARC}
 * @param abortsOnDyingStore whether a weak store of a deallocating object aborts, as in objc4, instead of storing nil
 */
public record Claim(Level level, @Nullable Profile profile, boolean abortsOnDyingStore) implements Serializable {
    public Claim {
        if (level != Level.ARC && profile == null) {
            throw new IllegalArgumentException(
                    "a claim at " + level + " level must name a release and an architecture");
        }
    }

    public static Claim arc() {
        return new Claim(Level.ARC, null, false);
    }

    public static Claim objc4(Profile profile) {
        return new Claim(Level.OBJC4, profile, true);
    }

    public static Claim layout(Profile profile) {
        return new Claim(Level.LAYOUT, profile, true);
    }

    /** The same claim, checked at another level. */
    public Claim at(Level other) {
        return new Claim(other, profile, abortsOnDyingStore);
    }
}
