package dev.arccheck.spec.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes out {@code repeat} blocks and their indexed names. */
public final class Unroller {
    private static final Pattern INDEX = Pattern.compile("\\[([a-zA-Z]+)(?:\\+([0-9]+))?]");

    /** Some text of a name, and the index that follows it if one does. */
    private record Part(String text, @Nullable String index, int offset) {}

    private final Map<String, List<Part>> templates = new HashMap<>();
    private final Map<String, Integer> indices = new HashMap<>();

    private Unroller() {}

    public static List<Step> unroll(List<Step> steps) {
        size(steps);
        List<Step> unrolled = new ArrayList<>(steps.size());
        new Unroller().append(steps, unrolled);
        return unrolled;
    }

    /** Counts first, so that a trace past the limit is refused before any of it is built. */
    private static long size(List<Step> steps) {
        long size = 0;
        for (Step step : steps) {
            long inside = 0;
            for (List<Step> block : step.blocks()) {
                inside += size(block);
            }
            size += step instanceof Step.Repeat repeat ? repeat.count() * Math.max(1, inside) : 1 + inside;
            if (size > Limits.STEPS) {
                throw tooLong(step.line());
            }
        }
        return size;
    }

    static InvalidTraceException tooLong(int line) {
        return new InvalidTraceException(line, "the trace passes the limit of " + Limits.STEPS + " steps here");
    }

    private void append(List<Step> steps, List<Step> unrolled) {
        for (Step step : steps) {
            if (step instanceof Step.Call call) {
                unrolled.add(resolve(call));
            } else if (step instanceof Step.Repeat repeat) {
                repeat(repeat, unrolled);
            } else if (step instanceof Step.Hook hook) {
                unrolled.add(
                        new Step.Hook(hook.callback(), resolve(hook.object(), hook), block(hook.body()), hook.line()));
            } else {
                unrolled.add(
                        step.withBlocks(step.blocks().stream().map(this::block).toList()));
            }
        }
    }

    private List<Step> block(List<Step> steps) {
        List<Step> unrolled = new ArrayList<>();
        append(steps, unrolled);
        return unrolled;
    }

    private void repeat(Step.Repeat repeat, List<Step> unrolled) {
        if (indices.containsKey(repeat.index())) {
            throw new InvalidTraceException(
                    repeat.line(),
                    "an outer repeat already uses the index " + repeat.index() + "; name another, as in: repeat 3 j {");
        }
        for (int i = 0; i < repeat.count(); i++) {
            indices.put(repeat.index(), i);
            append(repeat.body(), unrolled);
        }
        indices.remove(repeat.index());
    }

    private Step.Call resolve(Step.Call call) {
        Step.Call resolved = call;
        for (String operand : call.operands()) {
            if (isIndexed(operand)) {
                String[] operands = new String[call.operands().size()];
                Arrays.setAll(operands, i -> resolve(call.operand(i), call));
                resolved = call.withOperands(List.of(operands));
                break;
            }
        }
        String expected = call.expected();
        return expected != null && isIndexed(expected) ? resolved.expecting(resolve(expected, call)) : resolved;
    }

    private static boolean isIndexed(String name) {
        return name.charAt(name.length() - 1) == ']';
    }

    private String resolve(String name, Step step) {
        if (!isIndexed(name)) {
            return name;
        }
        StringBuilder resolved = new StringBuilder();
        for (Part part : templates.computeIfAbsent(name, Unroller::split)) {
            resolved.append(part.text());
            if (part.index() != null) {
                Integer value = indices.get(part.index());
                if (value == null) {
                    throw new InvalidTraceException(step.line(), "no enclosing repeat has the index " + part.index());
                }
                resolved.append('[').append(value + part.offset()).append(']');
            }
        }
        return resolved.toString();
    }

    private static List<Part> split(String name) {
        List<Part> parts = new ArrayList<>();
        Matcher index = INDEX.matcher(name);
        int end = 0;
        for (; index.find(); end = index.end()) {
            parts.add(new Part(
                    name.substring(end, index.start()),
                    index.group(1),
                    index.group(2) == null ? 0 : Integer.parseInt(index.group(2))));
        }
        parts.add(new Part(name.substring(end), null, 0));
        return parts;
    }
}
