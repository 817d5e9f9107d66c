package dev.arccheck.kit.internal.generate.race;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.JvmRaces;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.stream.Stream;

/** The written races on a count's boundaries, which depend on the layout: transcription, borrow, and a weak load against the last release. */
public final class CountRaces {
    /** Every schedule repeats the set-up, so a longer climb is left to a preset if there is one. */
    private static final long MOST_RETAINS = 1_024;

    private static final String ONE_SLOT = "initWeak w a";
    private static final String TWO_SLOTS = "alloc b; initWeak w a; initWeak v b";

    private final Descriptor target;

    /** The counts at which the next release borrows, and the next retain overflows. */
    private final long empty;

    private final long full;

    /** A target that claims no layout is taken to have the default one. */
    private CountRaces(Descriptor target) {
        this.target = target;
        Profile profile = requireNonNullElse(target.claim().profile(), Profile.DEFAULT);
        long half = profile.architecture().rcHalf();
        // 779.1 stores the count less one.
        empty = profile.release() == Release.OBJC4_779_1 ? half + 1 : half;
        full = empty + half - 1;
    }

    /** What Lincheck gives a second opinion on in every check. */
    static List<Trace> forLincheck(Descriptor target) {
        CountRaces races = new CountRaces(target);
        return races.runnable(
                        race(races.full(), "retain a", "retain a"),
                        race(races.full(), "retain a", "release a"),
                        race(races.empty(), "release a", "release a"),
                        race(races.empty(), "retain a", "release a"),
                        race(ONE_SLOT, "release a", "loadWeakRetained w"))
                .map(trace -> trace.withSchedule(JvmRaces.LINCHECK))
                .toList();
    }

    /** A weak load against the last release of a count that has overflowed, or that the load makes overflow. Few generated races have both. */
    static List<Trace> forEverySchedule(Descriptor target) {
        CountRaces races = new CountRaces(target);
        String spent = "retain a x%d; release a x%1$d".formatted(races.full);
        return races.runnable(
                        race(ONE_SLOT + ";" + spent, "release a", "loadWeakRetained w"),
                        race(ONE_SLOT + ";" + races.full(), "release a x" + races.full, "loadWeakRetained w"))
                .filter(race -> races.full <= MOST_RETAINS)
                .toList();
    }

    /** Few enough for real threads to run each many times. */
    public static List<Trace> forStress(Descriptor target) {
        CountRaces races = new CountRaces(target);
        return races.runnable(
                        race(races.empty(), "retain a", "release a"),
                        race(races.empty(), "release a", "release a"),
                        race(races.empty(), "release a", "setClass a raw"),
                        race(races.empty(), "release a", "release a x" + Math.max(1, races.empty - 1)),
                        race(races.full(), "retain a", "retainCount a"),
                        race(races.full(), "retain a", "setClass a raw"),
                        race(ONE_SLOT + ";" + races.full(), "release a", "loadWeakRetained w"),
                        race("retain a", "release a", "release a"),
                        race(ONE_SLOT, "release a", "loadWeakRetained w"),
                        race(TWO_SLOTS, "storeWeak w b", "storeWeak v a"),
                        race(TWO_SLOTS, "storeWeak w b", "copyWeak u w"),
                        race(TWO_SLOTS, "storeWeak w b", "moveWeak u w"))
                .toList();
    }

    private static String race(String setUp, String one, String other) {
        // The clean-up presets a preset count again, which would hide a count that the race lost.
        String recount = setUp.contains(Op.PRESET_COUNT.toString()) ? "retainCount a" : "";
        return "alloc a; %s; parallel { thread { %s }; thread { %s } }; %s".formatted(setUp, one, other, recount);
    }

    private String full() {
        return presets() ? "presetCount a " + full : "retain a x" + (full - 1);
    }

    private String empty() {
        return presets()
                ? "presetCountFromAbove a " + empty
                : "retain a x%d; release a x%d".formatted(full, full + 1 - empty);
    }

    private boolean presets() {
        return full > MOST_RETAINS && target.supports(Op.PRESET_COUNT) && target.supports(Op.RETAIN_COUNT);
    }

    private Stream<Trace> runnable(String... texts) {
        return Stream.of(texts)
                .map(text -> TraceParser.parse(text).numbered())
                .filter(trace -> target.runnable(trace).isPresent());
    }
}
