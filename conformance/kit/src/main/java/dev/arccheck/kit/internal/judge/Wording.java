package dev.arccheck.kit.internal.judge;

import dev.arccheck.spec.IsaField;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Events and states in objc4's own terms, for the two sides of a mismatch. */
final class Wording {
    private final Map<String, Long> addresses;

    Wording(Map<String, Long> addresses) {
        this.addresses = addresses;
    }

    String of(Event event) {
        if (event instanceof Event.Return returned) {
            return returned.result().isEmpty() ? "the call returns" : returned.result();
        } else if (event instanceof Event.Enter enter) {
            return Words.of(enter.callback()) + " of " + enter.object();
        } else if (event instanceof Event.Placed) {
            return "a new object";
        } else if (event instanceof Event.Warned warned) {
            return "a warning: " + Words.of(warned.warning());
        } else if (event instanceof Event.SlotSnapshot slot) {
            return slot.slot() + " holds " + slot.content()
                    + (slot.registered() ? ", and is in its weak entry" : ", and is in no weak entry");
        } else if (event instanceof Event.PoolSnapshot pools) {
            return pools(pools.state());
        }
        return event.toString();
    }

    private String pools(PoolState state) {
        return (state.placeholder() ? "the placeholder, " : "") + "pages " + state.pages() + ", cells " + state.cells()
                + ", top " + state.top().stream().map(this::cell).toList()
                + (state.parked() == ArcRuntime.NIL ? "" : ", parked " + cell(new PoolState.Cell(state.parked(), 1)));
    }

    private String cell(PoolState.Cell cell) {
        String name = addresses.entrySet().stream()
                .filter(entry -> entry.getValue() == cell.object())
                .map(Map.Entry::getKey)
                .reduce((earlier, later) -> later)
                .orElse(cell.object() == ArcRuntime.NIL ? "boundary" : "0x" + Long.toHexString(cell.object()));
        return name + (cell.autoreleases() == 1 ? "" : " x" + cell.autoreleases());
    }

    static String count(ObjectState state) {
        String side = "side count " + state.record().count()
                + (state.record().count() >= ObjectState.SideRecord.PINNED ? " (pinned)" : "");
        return state.form() == Form.PACKED
                ? "extra_rc " + state.isa().extraRc() + ", " + side
                        + (state.isa().hasSidetableRc() ? ", has_sidetable_rc" : "")
                : Words.of(state.form()) + ", " + side;
    }

    static String flags(ObjectState state) {
        List<String> set = new ArrayList<>();
        BiConsumer<Boolean, Object> flag = (on, name) -> {
            if (on) {
                set.add(name.toString());
            }
        };
        flag.accept(state.isa().deallocating(), IsaField.DEALLOCATING);
        flag.accept(state.isa().weaklyReferenced(), IsaField.WEAKLY_REFERENCED);
        flag.accept(state.isa().hasAssoc(), IsaField.HAS_ASSOC);
        flag.accept(state.isa().hasCxxDtor(), IsaField.HAS_CXX_DTOR);
        flag.accept(state.record().deallocating(), "DEALLOCATING in the record");
        flag.accept(state.record().weaklyReferenced(), "WEAKLY_REFERENCED in the record");
        return set.isEmpty() ? "no flags" : String.join(", ", set);
    }

    static String entry(ObjectState state) {
        return state.entry().capacity() == 0
                ? "no weak entry"
                : "weak entry with " + state.entry().referrers() + " of "
                        + state.entry().capacity() + " cells used";
    }

    static String table(ObjectState state) {
        return "its stripe's weak table has " + state.table().entries() + " of "
                + state.table().capacity() + " buckets used";
    }
}
