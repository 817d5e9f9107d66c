package dev.arccheck.kit.internal.report.explain;

import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.spec.trace.InvalidTraceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The frames so far. Each is kept to a bounded size, by showing only the objects and slots that changed last. */
final class FrameList {
    private static final int MOST_OBJECTS = 4;
    private static final int MOST_SLOTS = 12;
    private static final int MOST_NOTES = 8;

    private final int mostFrames;
    private final List<Frame> frames = new ArrayList<>();
    private final Set<String> objects = new LinkedHashSet<>();
    private final Set<String> slots = new LinkedHashSet<>();

    FrameList(int mostFrames) {
        this.mostFrames = mostFrames;
    }

    void add(
            int line,
            String key,
            String inside,
            int depth,
            String title,
            Heap heap,
            Difference difference,
            List<String> notes) {
        if (frames.size() == mostFrames) {
            throw new InvalidTraceException(
                    line, "the explanation passes its limit of " + Text.count(mostFrames, "step") + " here");
        }
        touch(objects, difference.objects, MOST_OBJECTS);
        touch(slots, difference.slots, MOST_SLOTS);
        Heap shown = heap.only(objects, slots);
        List<Frame.Change> changes = difference.changes.stream()
                .filter(change -> objects.contains(change.subject())
                        || slots.contains(change.subject())
                        || change.subject().equals(Frame.Change.POOLS))
                .toList();
        frames.add(
                new Frame(line, key, inside, depth, title, changes, bounded(notes), shown, size(heap) - size(shown)));
    }

    List<Frame> frames() {
        return List.copyOf(frames);
    }

    private static void touch(Set<String> recent, Collection<String> names, int most) {
        for (String name : names) {
            recent.remove(name);
            recent.add(name);
            if (recent.size() > most) {
                recent.remove(recent.iterator().next());
            }
        }
    }

    private static int size(Heap heap) {
        return heap.objects().size() + heap.slots().size();
    }

    private static List<String> bounded(List<String> notes) {
        if (notes.size() <= MOST_NOTES) {
            return List.copyOf(notes);
        }
        List<String> ends = new ArrayList<>(notes.subList(0, MOST_NOTES / 2));
        ends.add("... and " + Text.number(notes.size() - MOST_NOTES + 1) + " more");
        ends.addAll(notes.subList(notes.size() - MOST_NOTES / 2 + 1, notes.size()));
        return ends;
    }
}
