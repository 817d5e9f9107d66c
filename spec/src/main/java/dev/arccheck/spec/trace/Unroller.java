package dev.arccheck.spec.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes out {@code repeat} blocks and their indexed names. */
public final class Unroller {
    private static final Pattern INDEX = Pattern.compile("\\[([a-zA-Z]+)(?:\\+([0-9]+))?]");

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
                throw new InvalidTraceException(
                        step.line(), "the trace passes the limit of " + Limits.STEPS + " steps here");
            }
        }
        return size;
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
                resolved = call.withOperands(call.operands().stream()
                        .map(name -> resolve(name, call))
                        .toList());
                break;
            }
        }
        String expected = call.expected();
        return expected != null && isIndexed(expected) ? resolved.expecting(resolve(expected, call)) : resolved;
    }

    private static boolean isIndexed(String name) {
        return name.endsWith("]");
    }

    private String resolve(String name, Step step) {
        return !isIndexed(name)
                ? name
                : INDEX.matcher(name).replaceAll(match -> {
                    Integer index = indices.get(match.group(1));
                    if (index == null) {
                        throw new InvalidTraceException(
                                step.line(), "no enclosing repeat has the index " + match.group(1));
                    }
                    return "[" + (index + (match.group(2) == null ? 0 : Integer.parseInt(match.group(2)))) + "]";
                });
    }
}
