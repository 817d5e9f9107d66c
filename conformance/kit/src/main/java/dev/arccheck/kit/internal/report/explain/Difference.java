package dev.arccheck.kit.internal.report.explain;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Frame.Change;
import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What changed between two states, and what objc4 calls it. */
final class Difference {
    private static final int MOST_SLOTS_NAMED = 6;

    final List<Change> changes = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final Set<String> objects = new LinkedHashSet<>();
    final Set<String> slots = new LinkedHashSet<>();

    private final Profile profile;
    private final boolean preset;
    private final boolean first;
    private final Map<String, List<String>> zeroed = new HashMap<>();

    /**
     * Compares two states.
     *
     * @param dying the objects in dealloc, innermost first, which is the order in which they are freed
     * @param preset whether a count was set outright, and so neither overflowed nor borrowed
     */
    Difference(Profile profile, Heap before, Heap after, Collection<String> dying, boolean preset) {
        this.profile = profile;
        this.preset = preset;
        first = before.objects().isEmpty();
        after.slots().forEach((slot, content) -> slot(slot, before.slots().getOrDefault(slot, ""), content));
        Set<String> order = new LinkedHashSet<>(dying);
        order.removeIf(name -> !after.objects().containsKey(name)
                || requireNonNull(after.objects().get(name)).form() != Form.FREED);
        order.addAll(after.objects().keySet());
        for (String name : order) {
            object(
                    name,
                    before.objects().get(name),
                    new Reading(profile, requireNonNull(after.objects().get(name))));
        }
        pools(before.pools(), after.pools());
    }

    private void slot(String slot, String before, String after) {
        if (!before.equals(after)) {
            slots.add(slot);
            changes.add(new Change(slot, "", before, after));
            if (after.equals(Words.NIL)) {
                zeroed.computeIfAbsent(before, unused -> new ArrayList<>()).add(slot);
            }
        }
    }

    private void object(String name, @Nullable ObjectState earlier, Reading now) {
        if (now.state().equals(earlier) || (earlier != null && earlier.form() == Form.FREED)) {
            return;
        }
        Reading was = earlier == null ? null : new Reading(profile, earlier);
        if (now.is(Form.FREED)) {
            objects.add(name);
            freed(name, was);
            return;
        }
        Map<String, String> old = was == null ? Map.of() : was.fields();
        now.fields().forEach((field, value) -> {
            boolean idle = value.equals("none") || (value.equals("0") && !field.equals(IsaField.EXTRA_RC.toString()));
            if (was == null ? !idle : !value.equals(old.get(field))) {
                objects.add(name);
                changes.add(new Change(name, field, old.getOrDefault(field, ""), value));
            }
        });
        if (was == null) {
            objects.add(name);
            made(name, now);
        } else {
            counts(name, was, now);
            weak(name, was.state(), now.state());
        }
    }

    private void made(String name, Reading now) {
        if (now.is(Form.IMMORTAL)) {
            notes.add(name + " is immortal: it has no count");
        } else if (now.is(Form.RAW)) {
            notes.add(name + " has a raw isa, so all of its count lives in the side table");
        } else if (first && objects.size() == 1) {
            notes.add(
                    now.isBiased()
                            ? "new object: extra_rc counts the references beyond the first"
                            : "new object: extra_rc starts at 1, and 0 will mean deallocating");
        }
    }

    private void counts(String name, Reading was, Reading now) {
        long moved = now.side() - was.side();
        if (was.is(Form.PACKED) && now.is(Form.RAW)) {
            objects.add(name);
            notes.add("raw isa: the count and flags of " + name + " moved to the side table, for good");
        } else if (now.is(Form.PACKED) && moved != 0 && !preset) {
            long half = profile.architecture().rcHalf();
            String rounds = Math.abs(moved) > half ? ", " + half + " at a time" : "";
            notes.add(
                    moved > 0
                            ? "overflow: " + moved + " moved to the side table" + rounds
                            : "borrow: " + -moved + " taken back from the side table" + rounds);
        }
        if (was.side() < ObjectState.SideRecord.PINNED && now.side() >= ObjectState.SideRecord.PINNED) {
            notes.add("pinned: the record of " + name + " is full, and takes no more");
        }
        if (!was.isDeallocating() && now.isDeallocating()) {
            notes.add("last release: " + name + " is deallocating, and no retain can save it now");
        }
    }

    private void weak(String name, ObjectState was, ObjectState now) {
        int from = was.entry().capacity();
        int to = now.entry().capacity();
        if (from == 0 && to > 0) {
            notes.add("weak entry made for " + name + ", with room for " + Reading.INLINE_SLOTS + " slots inline");
        }
        if (from <= Reading.INLINE_SLOTS && to > Reading.INLINE_SLOTS) {
            notes.add("out of line: the weak entry of " + name + " is now a hashed set of " + to);
        } else if (from > 0 && to > from) {
            notes.add("the weak entry of " + name + " grew to " + to + ", being three quarters full");
        } else if (from > 0 && to == 0) {
            notes.add("the weak entry of " + name + " is empty and is removed; the flag stays set");
        }
        int buckets = now.table().capacity();
        if (from != to && was.table().capacity() > 0 && was.table().capacity() != buckets) {
            String note =
                    "a stripe's weak table was resized from " + was.table().capacity() + " to " + buckets;
            if (!notes.contains(note)) {
                notes.add(note);
            }
        }
    }

    private void freed(String name, @Nullable Reading was) {
        List<String> cleared = zeroed.getOrDefault(name, List.of());
        if (!cleared.isEmpty()) {
            notes.add("weak references to " + name + " zeroed: "
                    + (cleared.size() > MOST_SLOTS_NAMED
                            ? Text.count(cleared.size(), "slot")
                            : String.join(", ", cleared)));
        }
        notes.add(name + " is freed"
                + (was != null && isFastPath(was) ? ", on the fast path: no flag asks for more" : ""));
    }

    private boolean isFastPath(Reading dying) {
        ObjectState.Isa isa = dying.state().isa();
        return dying.is(Form.PACKED)
                && dying.isDeallocating()
                && profile.architecture().width(IsaField.HAS_CXX_DTOR) > 0
                && !(isa.weaklyReferenced() || isa.hasAssoc() || isa.hasCxxDtor() || isa.hasSidetableRc());
    }

    private void pools(Heap.Pools was, Heap.Pools now) {
        if (!was.toString().equals(now.toString())) {
            changes.add(new Change(Change.POOLS, "", was.toString(), now.toString()));
        }
        if (now.placeholder() && !was.placeholder() && now.pages() == 0) {
            notes.add("placeholder: a thread's first pool gets no page until it is used");
        }
        if (!now.parked().isEmpty() && !now.parked().equals(was.parked())) {
            notes.add("parked: " + now.parked()
                    + " waits outside the pool for an accepting call, until the next autorelease, push or pop");
        }
        if (now.pages() != was.pages()) {
            notes.add(Text.count(Math.abs(now.pages() - was.pages()), "pool page")
                    + (now.pages() > was.pages() ? " allocated" : " freed"));
        }
    }
}
