package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.PoolState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns an interpreter's snapshots into a heap. */
final class HeapBuilder {
    private static final ObjectState FREED = new ObjectState(
            ObjectState.Form.FREED,
            ObjectState.Isa.NONE,
            ObjectState.SideRecord.NONE,
            ObjectState.WeakEntry.NONE,
            new ObjectState.WeakTable(0, 0));

    private final Map<Long, String> names = new HashMap<>();

    /** An object whose address has been used again has no snapshot. It stays in the picture, as freed. */
    private final Map<String, ObjectState> everMade = new LinkedHashMap<>();

    void placed(String name, long address, boolean hasIsa) {
        names.put(address, name);
        if (hasIsa) {
            everMade.put(name, FREED);
        }
    }

    Heap build(List<Event> snapshots) {
        Map<String, ObjectState> objects = new LinkedHashMap<>(everMade);
        Map<String, String> slots = new LinkedHashMap<>();
        Heap.Pools pools = Heap.Pools.NONE;
        for (Event event : snapshots) {
            if (event instanceof Event.ObjectSnapshot object) {
                objects.put(object.object(), object.state());
            } else if (event instanceof Event.SlotSnapshot slot) {
                slots.put(slot.slot(), slot.content());
            } else if (event instanceof Event.PoolSnapshot snapshot) {
                PoolState state = snapshot.state();
                pools = new Heap.Pools(
                        state.placeholder(),
                        state.pages(),
                        state.cells(),
                        state.top().stream().map(this::cell).toList(),
                        state.parked() == ArcRuntime.NIL ? "" : names.getOrDefault(state.parked(), "?"));
            }
        }
        return new Heap(objects, slots, pools);
    }

    private String cell(PoolState.Cell cell) {
        return (cell.object() == ArcRuntime.NIL ? Heap.Pools.BOUNDARY : names.getOrDefault(cell.object(), "?"))
                + (cell.autoreleases() == 1 ? "" : " x" + cell.autoreleases());
    }
}
