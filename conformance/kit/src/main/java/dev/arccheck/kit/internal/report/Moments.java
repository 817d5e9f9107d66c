package dev.arccheck.kit.internal.report;

import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.History.Invocation;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A failing history as a person steps through it: what the target did, in the order that it did it. */
public final class Moments {
    /**
     * One stop.
     *
     * @param key of its line in a {@link Listing}
     * @param position in the history, after which its state is taken
     */
    public record Moment(String key, String title, List<String> notes, int position) {}

    private final Failure failure;
    private final History history;
    private final List<Invocation> cleanUp;
    private final List<Moment> moments = new ArrayList<>();
    private final Map<Step.Call, String> keys = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private String repeated = "";
    private int repeats;

    private Moments(Failure failure) {
        this.failure = failure;
        history = failure.history();
        cleanUp = Listing.cleanUp(failure);
    }

    /** The last is the one that breaks the rule, whatever kind of event that is. */
    public static List<Moment> of(Failure failure) {
        return new Moments(failure).read();
    }

    /** The calls that a thread was in when it was paused, outermost first. */
    static List<Invocation> interrupted(History history, Exploration.Switch pause) {
        return history.openAfter(pause.position() - 1).stream()
                .filter(start -> history.get(start) instanceof Event.Call call && call.thread() == pause.thread())
                .flatMap(start -> history.invocationAt(start).stream())
                .toList();
    }

    private List<Moment> read() {
        int last = Math.min(failure.violation().position(), history.size() - 1);
        for (int position = 0; position <= last; position++) {
            for (Exploration.Switch pause : failure.exploration().switches()) {
                if (pause.position() == position && position > 0) {
                    notes.add("at " + pause.where());
                    Optional<Invocation> call =
                            interrupted(history, pause).stream().reduce((outer, inner) -> inner);
                    add(pause.thread(), call, "is paused", position - 1);
                }
            }
            read(position, position == last);
        }
        return moments;
    }

    private void read(int position, boolean fails) {
        Event event = history.get(position);
        if (event instanceof Event.Sent sent) {
            notes.add(sent.toString());
        }
        if (event instanceof Event.Return returned) {
            Optional<Invocation> call = history.invocationAt(position);
            boolean interrupted = !moments.isEmpty()
                    && moments.get(moments.size() - 1).position()
                            >= call.orElseThrow().position();
            add(
                    event.thread(),
                    call,
                    (interrupted ? "returns" : "") + (returned.result().isEmpty() ? "" : " -> " + returned.result()),
                    position);
        } else if (event instanceof Event.Enter enter) {
            notes.add(Words.of(enter.callback()) + " of " + enter.object() + " begins");
            add(event.thread(), history.invocationAt(position), "", position);
        } else if (fails && event instanceof Event.Census) {
            moments.add(new Moment(Listing.CENSUS, "after the clean-up", List.of(), position));
        } else if (fails) {
            Optional<Invocation> call = failure.culpritPosition().flatMap(history::invocationAt);
            String outside = event instanceof Event.Join ? "the threads have ended" : "outside any call";
            repeated = "";
            add(event.thread(), call, call.isPresent() ? "" : outside, position);
        }
    }

    private String key(Invocation call) {
        int ordinal = call.step().line() == Step.CLEAN_UP ? cleanUp.indexOf(call) : -1;
        return ordinal >= 0
                ? Listing.cleanUpKey(ordinal)
                : keys.computeIfAbsent(
                        call.step(), step -> Integer.toString(Listing.printedLine(failure.trace(), step)));
    }

    /** The calls of an {@code xN} that a thread makes one by one are one stop, if nothing comes between them. */
    private void add(int thread, Optional<Invocation> call, String state, int position) {
        String words = call.map(Invocation::step)
                .map(step -> (step.line() == Step.CLEAN_UP ? "clean-up: " : "") + step.expecting(null) + " ")
                .orElse("");
        String title = ((thread == 0 ? "" : "thread " + thread + ": ") + words + state.strip()).strip();
        String key = call.map(this::key).orElse("");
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
}
