package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the threads of a failing race did, in the order that they did it. Each row belongs to one thread's column. */
public record RaceTable(int threads, List<Row> rows) {
    private static final int MOST_ROWS = 200;

    /**
     * One thing that happened.
     *
     * @param thread from 1
     * @param depth how many of the thread's calls were in progress
     * @param pause whether this is a switch to another thread, in the middle of a call
     */
    public record Row(int thread, int depth, String text, boolean pause, boolean marked) {}

    /** The table, unless the run failed before any thread had started. */
    public static Optional<RaceTable> of(Failure failure) {
        int threads = failure.trace().steps().stream()
                .mapToInt(step ->
                        step instanceof Step.Parallel block ? block.threads().size() : 0)
                .sum();
        List<Row> rows = new Reader(failure).read();
        return rows.isEmpty() ? Optional.empty() : Optional.of(new RaceTable(threads, rows));
    }

    private static final class Reader {
        private final Failure failure;
        private final History history;
        private final List<Row> rows = new ArrayList<>();

        /** By the position of each call, its row. */
        private final Map<Integer, Integer> rowOfCall = new HashMap<>();

        private @Nullable Row repeated;
        private int repeatedAt;
        private int repeats;

        Reader(Failure failure) {
            this.failure = failure;
            history = failure.history();
        }

        List<Row> read() {
            for (int position = 0; position <= history.size() && rows.size() < MOST_ROWS; position++) {
                for (Exploration.Switch pause : failure.exploration().switches()) {
                    if (pause.position() == position && pause.thread() > 0) {
                        rows.add(new Row(
                                pause.thread(),
                                Moments.interrupted(history, pause).size(),
                                "paused at " + Text.line(pause.where()),
                                true,
                                false));
                    }
                }
                if (position < history.size() && history.get(position).thread() > 0) {
                    read(position, position == failure.violation().position());
                }
            }
            return rows;
        }

        private void read(int position, boolean marked) {
            Event event = history.get(position);
            int depth = (int) history.around(position).stream()
                    .filter(start -> history.get(start) instanceof Event.Call)
                    .count();
            String text;
            if (event instanceof Event.Call call) {
                rowOfCall.put(position, rows.size());
                rows.add(new Row(event.thread(), depth, call.step() + " ...", false, marked));
                return;
            } else if (event instanceof Event.Return returned) {
                History.Invocation call = history.invocationAt(position).orElseThrow();
                boolean uninterrupted = Objects.equals(rowOfCall.get(call.position()), rows.size() - 1);
                if (uninterrupted) {
                    marked |= rows.remove(rows.size() - 1).marked();
                }
                text = (uninterrupted ? "" : "... ")
                        + call.step()
                        + (returned.result().isEmpty() ? "" : " -> " + returned.result());
            } else if (event instanceof Event.Enter enter) {
                text = Words.of(enter.callback()) + " of " + enter.object();
            } else if (event instanceof Event.Sent sent) {
                text = Words.of(sent.selector()) + " is sent to " + sent.object();
            } else if (event instanceof Event.Warned warned) {
                text = "warning: " + Words.of(warned.warning());
            } else if ((event instanceof Event.Unordered || event instanceof Event.DataRace) && marked) {
                text = "not ordered";
            } else if (event instanceof Event.End end && marked) {
                text = Text.word(end.outcome()).replace('-', ' ');
            } else {
                return;
            }
            add(new Row(event.thread(), depth, Text.line(text), false, marked));
        }

        /** A thread makes the calls of an {@code xN} one by one. Those that nothing came between are shown together again. */
        private void add(Row row) {
            int last = rows.size() - 1;
            if (last >= 0 && last == repeatedAt && row.equals(repeated)) {
                rows.set(
                        last,
                        new Row(
                                row.thread(),
                                row.depth(),
                                row.text() + " (" + ++repeats + " times)",
                                false,
                                row.marked()));
            } else {
                rows.add(row);
                repeated = row;
                repeatedAt = last + 1;
                repeats = 1;
            }
        }
    }
}
