package dev.arccheck.spec;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an implementation says it conforms to.
 *
 * @param profile the objc4 that it matches; required above {@link Level#ARC}
 * @param countLimit the most references that one object may have
 */
public record Claim(Level level, @Nullable Profile profile, Set<Deviation> deviations, long countLimit)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** Generated traces need a few references to each object. */
    public static final long LEAST_LIMIT = 100;

    /** These leave out what a library does not export, and change nothing that the exact model says. */
    private static final Set<Deviation> OPEN_TO_OBJC4 =
            Set.of(Deviation.ABORTS_ON_DYING_STORE, Deviation.NO_RACING_TRY_RETAIN);

    public Claim {
        deviations = Set.copyOf(deviations);
        if (level != Level.ARC && profile == null) {
            throw new IllegalArgumentException(
                    "a claim at " + level + " level must name a release and an architecture");
        }
        if (level != Level.ARC && !OPEN_TO_OBJC4.containsAll(deviations)) {
            throw new IllegalArgumentException("a claim at " + level + " level cannot have the deviations "
                    + deviations.stream()
                            .filter(one -> !OPEN_TO_OBJC4.contains(one))
                            .sorted()
                            .toList());
        }
        if (countLimit < LEAST_LIMIT) {
            throw new IllegalArgumentException("a count limit must be at least " + LEAST_LIMIT);
        }
    }

    /** A claim whose only deviation, if it has one, is that a weak store of a deallocating object aborts, as in objc4. */
    public Claim(Level level, @Nullable Profile profile, boolean abortsOnDyingStore) {
        this(level, profile, abortsOnDyingStore ? Set.of(Deviation.ABORTS_ON_DYING_STORE) : Set.of(), NO_LIMIT);
    }

    public static Claim arc(Deviation... deviations) {
        return new Claim(Level.ARC, null, Set.copyOf(List.of(deviations)), NO_LIMIT);
    }

    public static Claim objc4(Profile profile) {
        return new Claim(Level.OBJC4, profile, true);
    }

    public static Claim layout(Profile profile) {
        return new Claim(Level.LAYOUT, profile, true);
    }

    public boolean has(Deviation deviation) {
        return deviations.contains(deviation);
    }

    /** The same claim, checked at another level. */
    public Claim at(Level other) {
        return new Claim(other, profile, deviations, countLimit);
    }

    public Claim withCountLimit(long most) {
        return new Claim(level, profile, deviations, most);
    }

    /** Where it differs from clang's ARC, as clauses for a person to read. */
    public List<String> contract() {
        return Stream.concat(
                        deviations.stream().sorted().map(Deviation::meaning),
                        countLimit == NO_LIMIT
                                ? Stream.of()
                                : Stream.of(
                                        String.format(Locale.ROOT, "an object has at most %,d references", countLimit)))
                .toList();
    }
}
