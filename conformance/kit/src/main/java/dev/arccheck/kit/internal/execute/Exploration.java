package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.trace.Step;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What running one program came to.
 *
 * @param histories how many were produced
 * @param switches the thread switches of the rejected history, if there is one
 * @param schedule words that make this target try the rejected schedule first: see {@link Step.Parallel}
 * @param stacks where the rejected history went wrong, as far as the target was asked and can tell
 * @param dependsOnAddresses whether the same program is known to pass when its blocks lie elsewhere
 * @param finder what ran the threads of the rejected history, if it has any
 * @param needsNoSwitch whether a JVM scheduler had that history with each thread running to its end in turn
 */
public record Exploration(
        long histories,
        List<Switch> switches,
        @Nullable String schedule,
        Reach reach,
        List<CallStack> stacks,
        boolean dependsOnAddresses,
        @Nullable Finder finder,
        boolean needsNoSwitch)
        implements Serializable {
    public Exploration(long histories, List<Switch> switches, @Nullable String schedule, Reach reach) {
        this(histories, switches, schedule, reach, List.of(), false, null, false);
    }

    public Exploration(long histories, List<Switch> switches, @Nullable String schedule) {
        this(histories, switches, schedule, Reach.UNKNOWN);
    }

    public Exploration with(Reach other) {
        return new Exploration(histories, switches, schedule, other, stacks, dependsOnAddresses, finder, needsNoSwitch);
    }

    public Exploration withStacks(List<CallStack> others) {
        return new Exploration(
                histories, switches, schedule, reach, List.copyOf(others), dependsOnAddresses, finder, needsNoSwitch);
    }

    /** The same, for a search that took so many histories. */
    public Exploration after(long count) {
        return new Exploration(count, switches, schedule, reach, stacks, dependsOnAddresses, finder, needsNoSwitch);
    }

    public Exploration dependingOnAddresses() {
        return new Exploration(histories, switches, schedule, reach, stacks, true, finder, needsNoSwitch);
    }

    public Exploration foundBy(Finder other) {
        return new Exploration(histories, switches, schedule, reach, stacks, dependsOnAddresses, other, needsNoSwitch);
    }

    public Exploration needingNoSwitch() {
        return new Exploration(histories, switches, schedule, reach, stacks, dependsOnAddresses, finder, true);
    }

    public Exploration withSchedule(@Nullable String words) {
        return new Exploration(histories, switches, words, reach, stacks, dependsOnAddresses, finder, needsNoSwitch);
    }

    public static Exploration of(long histories) {
        return new Exploration(histories, List.of(), null);
    }

    /** Whether both stop a thread inside the runtime, and never in the same function. */
    public boolean switchesElsewhereThan(Exploration other) {
        return !switches.isEmpty() && !other.switches.isEmpty() && Collections.disjoint(functions(), other.functions());
    }

    private List<String> functions() {
        return switches.stream()
                .map(one -> one.where().replaceFirst("(:\\d|\\+0x| [(<]|, waiting).*", ""))
                .toList();
    }

    /**
     * A thread was stopped in the middle of a call.
     *
     * @param position how many events of the history came before
     * @param where the place in the runtime's code, for a person to read
     */
    public record Switch(int position, int thread, String where) implements Serializable {}
}
