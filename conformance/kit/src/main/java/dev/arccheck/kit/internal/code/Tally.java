package dev.arccheck.kit.internal.code;

import java.util.stream.Stream;

/** How many of some lines, branches or instructions were reached. */
public record Tally(long reached, long all) {
    public static final Tally NONE = new Tally(0, 0);

    public static Tally of(Stream<Boolean> eachReached) {
        return eachReached.map(reached -> new Tally(reached ? 1 : 0, 1)).reduce(NONE, Tally::plus);
    }

    public Tally plus(Tally other) {
        return new Tally(reached + other.reached, all + other.all);
    }

    public long missed() {
        return all - reached;
    }
}
