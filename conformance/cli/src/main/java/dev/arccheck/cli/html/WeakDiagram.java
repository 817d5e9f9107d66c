package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Frame;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Weak slots in a row, each with an arrow down to what it holds. Positions are the centres of boxes, in pixels. */
record WeakDiagram(int width, List<Slot> slots, List<Referent> referents) {
    private static final int PITCH = 76;
    private static final int MOST_CHARACTERS = 9;

    record Slot(String name, String holds, int x, int to, boolean changed) {}

    record Referent(String name, int x, boolean nil) {}

    static WeakDiagram of(Frame frame) {
        Map<String, String> contents = frame.heap().slots();
        List<String> held = contents.values().stream().distinct().toList();
        int width = PITCH * contents.size();
        List<Referent> referents = new ArrayList<>();
        for (String name : held) {
            int x = width * (2 * referents.size() + 1) / (2 * held.size());
            referents.add(new Referent(Text.shortened(name, MOST_CHARACTERS), x, name.equals(Words.NIL)));
        }
        List<Slot> slots = new ArrayList<>();
        contents.forEach((name, content) -> slots.add(new Slot(
                Text.shortened(name, MOST_CHARACTERS),
                name + " holds " + content,
                PITCH * slots.size() + PITCH / 2,
                referents.get(held.indexOf(content)).x(),
                frame.changed(name, ""))));
        return new WeakDiagram(width, slots, referents);
    }
}
