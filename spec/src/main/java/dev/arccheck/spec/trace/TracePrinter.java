package dev.arccheck.spec.trace;

import java.util.List;
import java.util.StringJoiner;

/** Writes the text that {@link TraceParser} reads. */
public final class TracePrinter {
    /** A long schedule would pass the limit on a line. */
    private static final int WORDS_ON_A_LINE = 100;

    private final StringBuilder text = new StringBuilder();

    private TracePrinter() {}

    static String print(Trace trace) {
        TracePrinter printer = new TracePrinter();
        if (!trace.scope().equals(Scope.ANY)) {
            printer.line(0, "requires " + trace.scope());
        }
        printer.block(0, trace.steps());
        return printer.text.toString();
    }

    /** A step's first line, less any opening brace. */
    public static String head(Step step) {
        if (step instanceof Step.Call call) {
            return call(call);
        } else if (step instanceof Step.Hook hook) {
            return hook.callback().keyword() + " " + hook.object();
        } else if (step instanceof Step.Repeat repeat) {
            return "repeat " + repeat.count()
                    + (repeat.index().equals(TraceParser.DEFAULT_INDEX) ? "" : " " + repeat.index());
        }
        return "parallel";
    }

    private static String call(Step.Call call) {
        if (call.op() == Op.EXPECT) {
            return "expect " + call.expected() + " " + call.subject();
        }
        StringJoiner words = new StringJoiner(" ", call.misuse() ? "misuse " : "", "");
        words.add(call.op().toString());
        call.operands().forEach(words::add);
        if (call.times() != 1) {
            words.add("x" + call.times());
        }
        if (call.expected() != null) {
            words.add("=>").add(call.expected());
        }
        return words.toString();
    }

    private void block(int depth, List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Call) {
                line(depth, head(step));
                continue;
            }
            line(depth, head(step) + " {");
            if (step instanceof Step.Parallel parallel) {
                threads(depth + 1, parallel);
            } else {
                block(depth + 1, step.blocks().get(0));
            }
            line(depth, "}");
        }
    }

    private void threads(int depth, Step.Parallel parallel) {
        for (List<Step> thread : parallel.threads()) {
            line(depth, "thread {");
            block(depth + 1, thread);
            line(depth, "}");
        }
        if (parallel.schedule() != null) {
            List<String> words = List.of(parallel.schedule().split(" "));
            for (int from = 0; from < words.size(); from += WORDS_ON_A_LINE) {
                line(
                        depth,
                        "schedule "
                                + String.join(
                                        " ", words.subList(from, Math.min(words.size(), from + WORDS_ON_A_LINE))));
            }
        }
    }

    private void line(int depth, String content) {
        text.append("  ".repeat(depth)).append(content).append('\n');
    }
}
