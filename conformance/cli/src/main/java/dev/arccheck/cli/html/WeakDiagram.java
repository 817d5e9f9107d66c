package dev.arccheck.cli.html;

import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Weak slots in a row, each with an arrow down to what it holds. Positions are the centres of boxes, in pixels. */
record WeakDiagram(int width, int box, int half, List<Slot> slots, List<Referent> referents) {
    private static final int CHARACTER = 8;
    private static final int LEAST_BOX = 68;
    private static final int GAP = 8;

    record Slot(String name, String holds, int x, int to, boolean changed) {}

    record Referent(String name, int x, boolean object) {}

    static WeakDiagram of(Map<String, String> contents, Predicate<String> changed) {
        List<String> held = contents.values().stream().distinct().toList();
        int box = Stream.concat(contents.keySet().stream(), held.stream())
                .mapToInt(name -> CHARACTER * name.length() + GAP)
                .reduce(LEAST_BOX, Math::max);
        int pitch = box + GAP;
        int width = pitch * contents.size();
        List<Referent> referents = new ArrayList<>();
        for (String name : held) {
            referents.add(new Referent(
                    name,
                    width * (2 * referents.size() + 1) / (2 * held.size()),
                    !name.equals(Words.NIL) && !name.equals(Observed.UNKNOWN)));
        }
        List<Slot> slots = new ArrayList<>();
        contents.forEach((name, content) -> slots.add(new Slot(
                name,
                name + " holds " + content,
                pitch * slots.size() + pitch / 2,
                referents.get(held.indexOf(content)).x(),
                changed.test(name))));
        return new WeakDiagram(width, box, box / 2, slots, referents);
    }
}
