package dev.arccheck.kit.internal.execute;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far the search of one race went.
 *
 * @param twoSwitches whether it tried every schedule with two forced switches
 * @param slow whether the target's usual scheduler could not take it, so that many more like it would take too long
 * @param note anything to say about who searched it
 * @param pairsSeen the pairs of places in the runtime's code whose accesses conflicted between threads
 * @param pairsTried those whose second access came in the middle of the call that made the first
 * @param places for samples, those at which a thread touched memory that threads conflict on
 * @param screened how many more samples the target ran, and saw to end well, without giving their histories
 * @param alternatives for a search that seeks relaxations, those that its runs allow
 */
public record Reach(
        boolean twoSwitches,
        boolean slow,
        @Nullable String note,
        Set<String> pairsSeen,
        Set<String> pairsTried,
        List<String> places,
        long screened,
        List<Alternative> alternatives)
        implements Serializable {
    public static final Reach UNKNOWN = ofSamples(List.of(), 0);

    public static final Reach TWO_SWITCHES = ofSearch(true, Set.of(), Set.of());

    public static Reach ofSearch(boolean twoSwitches, Set<String> pairsSeen, Set<String> pairsTried) {
        return new Reach(twoSwitches, false, null, pairsSeen, pairsTried, List.of(), 0, List.of());
    }

    public static Reach ofSamples(List<String> places, long screened) {
        return new Reach(false, false, null, Set.of(), Set.of(), places, screened, List.of());
    }

    public static Reach handedOver(String note) {
        return new Reach(false, true, note, Set.of(), Set.of(), List.of(), 0, List.of());
    }

    public Reach noting(String text) {
        return new Reach(
                twoSwitches,
                slow,
                note == null ? text : note + "; " + text,
                pairsSeen,
                pairsTried,
                places,
                screened,
                alternatives);
    }

    public Reach with(List<Alternative> others) {
        return new Reach(twoSwitches, slow, note, pairsSeen, pairsTried, places, screened, others);
    }
}
