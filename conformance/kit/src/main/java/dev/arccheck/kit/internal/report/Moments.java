package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A failing history as a person steps through it: what the target did, in the order that it did it. */
public final class Moments {
    /**
     * One stop.
     *
     * @param key of its line in a {@link Listing}
     * @param position in the history, after which its state is taken
     */
    public record Moment(String key, String title, List<String> notes, int position) {}

    private record Open(Step.Call call, String key, int position) {}

    private final Failure failure;
    private final List<Moment> moments = new ArrayList<>();
    private final Map<Integer, Deque<Open>> open = new HashMap<>();
    private final Map<Step.Call, String> keys = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private int cleanUpCalls;
    private String repeated = "";
    private int repeats;

    private Moments(Failure failure) {
        this.failure = failure;
    }

    /** The last is the one that breaks the rule. */
    public static List<Moment> of(Failure failure) {
        return new Moments(failure).read();
    }

    private List<Moment> read() {
        List<Event> history = failure.history();
        int last = Math.min(failure.violation().position(), history.size() - 1);
        for (int position = 0; position <= last; position++) {
            for (Exploration.Switch pause : failure.exploration().switches()) {
                if (pause.position() == position && position > 0) {
                    add(pause.thread(), "is paused", "at " + pause.where(), position - 1);
                }
            }
            read(history.get(position), position, position == last);
        }
        return moments;
    }

    private void read(Event event, int position, boolean fails) {
        int thread = event.thread();
        if (event instanceof Event.Call call) {
            calls(thread).push(new Open(call.step(), key(call), position));
        } else if (event instanceof Event.Return returned) {
            boolean uninterrupted = moments.isEmpty()
                    || moments.get(moments.size() - 1).position()
                            < calls(thread).element().position();
            add(
                    thread,
                    (uninterrupted ? "" : "returns") + (returned.result().isEmpty() ? "" : " -> " + returned.result()),
                    "",
                    position);
            calls(thread).pop();
        } else if (event instanceof Event.Enter enter) {
            add(thread, "", Words.of(enter.callback()) + " of " + enter.object() + " begins", position);
        } else if (event instanceof Event.Sent sent && !fails) {
            notes.add(sent.toString());
        } else if (event instanceof Event.Census census && fails) {
            moments.add(new Moment(Listing.CENSUS, "after the clean-up", List.of(census.toString()), position));
        } else if (fails) {
            add(
                    thread,
                    "",
                    event instanceof Event.Join
                            ? "the threads have ended"
                            : failure.violation().actual(),
                    position);
        }
    }

    private String key(Event.Call event) {
        return event.step().line() == Step.CLEAN_UP && event.thread() == 0
                ? Listing.cleanUpKey(cleanUpCalls++)
                : keys.computeIfAbsent(
                        event.step(), call -> Integer.toString(Listing.printedLine(failure.trace(), call)));
    }

    /** The calls of an {@code xN} that a thread makes one by one are one stop, if nothing comes between them. */
    private void add(int thread, String state, String note, int position) {
        Open call = calls(thread).peek();
        String title = ((thread == 0 ? "" : "thread " + thread + ": ")
                        + (call == null
                                ? ""
                                : (call.call().line() == Step.CLEAN_UP ? "clean-up: " : "")
                                        + call.call().expecting(null))
                        + " " + state.strip())
                .strip();
        String key = call == null ? "" : call.key();
        if (!note.isEmpty()) {
            notes.add(note);
        }
        boolean again = thread != 0 && notes.isEmpty() && repeated.equals(key + title);
        repeats = again ? repeats + 1 : 1;
        repeated = notes.isEmpty() ? key + title : "";
        if (again) {
            moments.remove(moments.size() - 1);
        }
        moments.add(new Moment(
                key,
                Text.line(title) + (again ? " (" + repeats + " times)" : ""),
                notes.stream().map(Text::line).toList(),
                position));
        notes.clear();
    }

    private Deque<Open> calls(int thread) {
        return open.computeIfAbsent(thread, unused -> new ArrayDeque<>());
    }
}
