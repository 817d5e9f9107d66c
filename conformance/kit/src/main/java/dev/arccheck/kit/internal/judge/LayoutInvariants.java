package dev.arccheck.kit.internal.judge;

import dev.arccheck.model.Breach;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.ObjectState.Isa;
import dev.arccheck.spec.runtime.ObjectState.SideRecord;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What must hold of the runtime's own records once the threads of a race have ended. The exact model cannot say what they
 * are: a borrow that loses a race, or a weak load that overflows and is released, splits a count as no order of whole calls would.
 */
final class LayoutInvariants {
    private final History history;
    private final long half;
    private final Coverage coverage;
    private final Map<String, Integer> slotsHolding = new HashMap<>();
    private final Set<String> weaklyStored = new HashSet<>();
    private final Set<String> associated = new HashSet<>();
    private final Set<String> madeRaw = new HashSet<>();
    private final Set<String> changedClass = new HashSet<>();
    private final Set<String> withWeakIvar = new HashSet<>();
    private final List<Violation> violations = new ArrayList<>();
    private int position;

    private LayoutInvariants(History history, Profile profile, Coverage coverage) {
        this.history = history;
        this.coverage = coverage;
        half = profile.architecture().rcHalf();
    }

    static Optional<Violation> check(History history, Profile profile, Coverage coverage) {
        return new LayoutInvariants(history, profile, coverage).check();
    }

    private Optional<Violation> check() {

        for (Event event : history) {
            if (event instanceof Event.SlotSnapshot slot) {
                slotsHolding.merge(slot.content(), slot.registered() ? 1 : 0, Integer::sum);
            }
        }
        Set<String> inspected = new HashSet<>();
        for (Event event : history) {
            if (event instanceof Event.Return returned) {
                note(history.invocationAt(position).orElseThrow().step(), returned.result());
            } else if (event instanceof Event.ObjectSnapshot object) {
                inspected.add(object.object());
                object(object.object(), object.state());
            } else if (event instanceof Event.SlotSnapshot slot && inspected.contains(slot.content())) {
                require(
                        slot.registered(),
                        Rule.WEAK_ENTRY,
                        slot.slot(),
                        "is listed by the weak entry of " + slot.content(),
                        "it is not");
            }
            position++;
        }
        return violations.stream().findFirst();
    }

    private void note(Step.Call call, String result) {
        if (call.op() == Op.SET_ASSOCIATED && call.names(2)) {
            associated.add(call.subject());
        } else if (call.op() == Op.SET_IVAR && call.ivar() == Ivars.Kind.WEAK) {
            withWeakIvar.add(call.subject());
        } else if (call.op().answers() && call.op().resultRule() == Rule.WEAK_STORE) {
            weaklyStored.add(result);
        } else if (call.traits().contains(Trait.RAW)) {
            madeRaw.add(call.subject());
            if (call.op() == Op.SET_CLASS) {
                changedClass.add(call.subject());
            }
        }
    }

    private void object(String name, ObjectState state) {
        Isa isa = state.isa();
        SideRecord record = state.record();
        int referrers = state.entry().referrers();
        int slots = slotsHolding.getOrDefault(name, 0);
        // A weak ivar is a referrer too, and has no snapshot.
        int most = state.form() == Form.FREED ? 0 : slots + withWeakIvar.size();
        if (referrers + slots > 0) {
            require(
                    referrers >= slots && referrers <= most,
                    Rule.WEAK_ENTRY,
                    name,
                    state.form() == Form.FREED
                            ? "is freed, and has no weak entry"
                            : "has a referrer for each of its " + slots + " slots",
                    state.entry());
        }
        if (state.form() == Form.FREED) {
            if (madeRaw.contains(name) || !record.equals(SideRecord.NONE)) {
                require(
                        record.equals(SideRecord.NONE),
                        Rule.COUNT_RAW,
                        name,
                        "is freed, and has no side-table record",
                        record);
            }
            return;
        }
        if (referrers > 0 || weaklyStored.contains(name)) {
            require(
                    isa.weaklyReferenced() || record.weaklyReferenced(),
                    Rule.ISA_FLAGS,
                    name,
                    "is marked weakly referenced",
                    "it is not");
        }
        if (madeRaw.contains(name)) {
            require(
                    state.form() != Form.PACKED,
                    changedClass.contains(name) ? Rule.CLASS_CHANGE : Rule.COUNT_RAW,
                    name,
                    "has a raw isa",
                    isa);
        }
        if (state.form() == Form.PACKED) {
            packed(name, isa, record);
        }
    }

    private void packed(String name, Isa isa, SideRecord record) {
        if (associated.contains(name)) {
            require(isa.hasAssoc(), Rule.ISA_FLAGS, name, "has has_assoc set", isa);
        }
        // A race's history does not show an overflow or a borrow, so a state that is right is no test of either rule.
        if (record.count() != 0 && !isa.hasSidetableRc()) {
            broken(
                    Rule.COUNT_TRANSCRIPTION,
                    name,
                    "has has_sidetable_rc set, for its side count of " + record.count(),
                    isa);
        }
        if (record.count() % half != 0) {
            broken(Rule.COUNT_BORROW, name, "has a side count that is a multiple of " + half, record);
        }
        if (record.weaklyReferenced() || record.deallocating()) {
            broken(Rule.COUNT_RAW, name, "keeps its flags in its isa alone", record);
        }
    }

    /** Counts the rule as tested, so it is called only for a state that the rule says something about. */
    private void require(boolean holds, Rule rule, String name, String expected, Object actual) {
        coverage.tested(rule);
        if (!holds) {
            broken(rule, name, expected, actual);
        }
    }

    private void broken(Rule rule, String name, String expected, Object actual) {
        violations.add(new Violation(
                rule,
                position,
                new Breach.WrongState(name, "after the threads, " + name + " " + expected, actual.toString())));
    }
}
