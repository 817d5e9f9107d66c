package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.Optional;

/** What is worth saying that no change of state shows, such as why a call changed nothing. */
final class StepNotes {
    private final Profile profile;
    private boolean handedOff;

    StepNotes(Profile profile) {
        this.profile = profile;
    }

    static String on(Event.Sent sent) {
        return switch (sent.selector()) {
            case DESTRUCT -> "the destructor of " + sent.object() + " runs, and destroys any ivars";
            case DESTRUCT_SUBCLASS -> "the subclass's destructor of " + sent.object() + " runs";
            default -> sent.toString();
        };
    }

    static String on(Event.Warned warned) {
        return "objc4 logs, and goes on: "
                + switch (warned.warning()) {
                    case OVERRELEASE -> "an overrelease in dealloc";
                    case WEAK_ERROR -> "a weak slot is not as its entry says";
                    case WEAK_NOT_REGISTERED -> "a weak slot's value has no entry";
                };
    }

    Optional<String> on(Call call, String result, Heap before, Heap after) {
        boolean accepted = handedOff && call.op().accepts();
        ObjectState subject =
                call.operands().isEmpty() ? null : before.objects().get(call.subject());
        boolean counted = subject != null && subject.form() != Form.IMMORTAL;
        handedOff = !profile.parksAutoreleases() && counted && call.op().returns() && before.equals(after);
        if (handedOff) {
            return Optional.of(
                    "hand-off: the caller's next call accepts " + call.subject() + ", so the pool is skipped");
        } else if (accepted && before.equals(after)) {
            return Optional.of("hand-off: the caller takes over the callee's reference, with no retain");
        } else if (call.op().accepts()
                && before.pools().parked().equals(call.subject())
                && before.pools().top().equals(after.pools().top())) {
            return Optional.of("hand-off: the caller takes the parked reference");

        } else if (call.op() == Op.SET_CLASS && subject != null) {
            return AppleDefects.inClassChange(profile, subject, after.objects().getOrDefault(call.subject(), subject));
        } else if (call.op() == Op.STACK_BLOCK) {
            return Optional.of(call.subject() + " is on the stack, and takes no reference until it is copied");
        } else if (call.op() == Op.GET_PROPERTY && call.policy().atomic() && !result.equals(Words.NIL)) {
            return Optional.of("an atomic getter retains under the property's lock, and then autoreleases");
        } else if (call.op() == Op.TAGGED) {
            return Optional.of(call.subject() + " is a tagged pointer: a value with no memory and no count");
        } else if ((call.op() == Op.RETAIN || call.op() == Op.RELEASE) && subject != null && !counted) {
            return Optional.of("nothing changes: " + call.subject() + " is immortal");
        } else if (call.op() == Op.LOAD_WEAK_RETAINED || call.op() == Op.LOAD_WEAK) {
            String held = after.slots().getOrDefault(call.subject(), Words.NIL);
            ObjectState referent = after.objects().get(held);
            if (result.equals(Words.NIL) && referent != null && new Reading(profile, referent).isDeallocating()) {
                return Optional.of(
                        call.subject() + " still holds " + held + ", but a load refuses what is deallocating");
            }
        } else if (call.op() == Op.AUTORELEASE
                && !profile.parksAutoreleases()
                && !before.pools().equals(after.pools())
                && after.pools().cells() == before.pools().cells()) {
            return Optional.of("coalesced: a recent cell for " + call.subject() + " stands for this autorelease too");
        }
        return Optional.empty();
    }
}
