package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Release;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says where Apple's code would behave otherwise than what is shown, because the reference leaves its defects out. */
final class AppleDefects {
    /** A defect that takes one kind of call on one thread, and a second kind on another. */
    private record Race(Release release, Predicate<Call> one, Predicate<Call> other, String effect) {
        boolean isAmong(List<List<Step>> threads) {
            return IntStream.range(0, threads.size())
                    .filter(i -> makes(threads.get(i), one))
                    .anyMatch(i ->
                            IntStream.range(0, threads.size()).anyMatch(j -> j != i && makes(threads.get(j), other)));
        }
    }

    private static final List<Race> RACES = List.of(
            new Race(
                    Release.OBJC4_779_1,
                    any(Op.MOVE_WEAK),
                    any(Op.STORE_WEAK, Op.STORE_WEAK_OR_NIL, Op.MOVE_WEAK),
                    "moveWeak is not atomic against another write to its source"),
            new Race(
                    Release.OBJC4_951_1,
                    any(Op.LOAD_WEAK_RETAINED, Op.LOAD_WEAK, Op.COPY_WEAK)
                            .or(call -> call.op() == Op.GET_IVAR && call.ivar() == Ivars.Kind.WEAK),
                    any(Op.RELEASE, Op.POP),
                    "a weak load that finds extra_rc full can unlock twice if the object dies meanwhile (R1)"),
            new Race(
                    Release.OBJC4_951_1,
                    any(Op.SET_CLASS).and(call -> call.traits().contains(Trait.RAW)),
                    any(Op.SET_CLASS).and(call -> !call.traits().contains(Trait.RAW)),
                    "a class change can put back a stale isa after another has made the object raw (R3)"),
            new Race(
                    Release.OBJC4_951_1,
                    any(Op.SET_ASSOCIATED),
                    any(Op.REMOVE_ASSOCIATED),
                    "removeAssociated can miss a finished set while the owner's first set is in progress (R5)"));

    private AppleDefects() {}

    /** A sentence for each defect whose calls these threads make. */
    static List<String> inRace(Profile profile, List<List<Step>> threads) {
        return RACES.stream()
                .filter(race -> race.release() == profile.release() && race.isAmong(threads))
                .map(race -> "In Apple's code " + race.effect() + "; the reference leaves that defect out.")
                .toList();
    }

    /** R2. */
    static Optional<String> inClassChange(Profile profile, ObjectState before, ObjectState after) {
        return profile.release() == Release.OBJC4_951_1
                        && before.form() == Form.PACKED
                        && before.isa().extraRc() == 0
                        && after.form() == Form.RAW
                ? Optional.of("Apple's code pins the count here, because extra_rc is 0 (R2)"
                        + (before.isa().hasSidetableRc() ? ", and the object never dies" : "")
                        + "; the reference leaves that defect out")
                : Optional.empty();
    }

    private static Predicate<Call> any(Op... ops) {
        return call -> Stream.of(ops).anyMatch(call.op()::equals);
    }

    private static boolean makes(List<Step> thread, Predicate<Call> kind) {
        return thread.stream().anyMatch(step -> step instanceof Call call && kind.test(call));
    }
}
