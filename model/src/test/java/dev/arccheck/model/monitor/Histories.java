package dev.arccheck.model.monitor;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.TraceParser;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * Histories in a short notation. Items are separated by semicolons, and each may start with a thread's number.
 *
 * <pre>
 * retain a = a     a whole call, and its result     dealloc a     a whole dealloc method
 * > release a      a call begins                    enter a       it begins
 * &lt; nil            the innermost call returns       leave a       it ends
 * sent copy a      census OBJECTS ENTRIES           fork, join    end OUTCOME
 * initialize a     its +initialize begins
 * </pre>
 */
final class Histories {
    private Histories() {}

    static List<Event> of(String text) {
        List<Event> events = new ArrayList<>();
        for (String item : text.strip().split("\\s*;\\s*", -1)) {
            boolean numbered = Character.isDigit(item.charAt(0));
            events.addAll(numbered ? events(item.charAt(0) - '0', item.substring(2)) : events(0, item));
        }
        return events;
    }

    private static List<Event> events(int thread, String item) {
        String[] words = item.split(" ", -1);
        String rest = item.substring(words[0].length()).strip();
        Event enter = new Event.Enter(thread, Callback.DEALLOC, rest);
        Event leave = new Event.Leave(thread, Callback.DEALLOC, rest);
        return switch (words[0]) {
            case ">" -> List.of(call(thread, rest));
            case "<" -> List.of(new Event.Return(thread, rest));
            case "enter" -> List.of(enter);
            case "leave" -> List.of(leave);
            case "initialize" -> List.of(new Event.Enter(thread, Callback.INITIALIZE, rest));
            case "dealloc" -> List.of(enter, leave);
            case "sent" ->
                List.of(new Event.Sent(
                        thread, Words.parse(Selector.class, words[1]).orElseThrow(), words[2], 1));
            case "census" -> List.of(new Event.Census(Long.parseLong(words[1]), Long.parseLong(words[2])));
            case "fork" -> List.of(new Event.Fork());
            case "join" -> List.of(new Event.Join());
            case "end" ->
                List.of(new Event.End(thread, Words.parse(Outcome.class, rest).orElseThrow(), ""));
            default -> {
                String[] halves = item.split(" = ", -1);
                yield List.of(
                        call(thread, halves[0]),
                        new Event.Return(thread, halves.length > 1 ? halves[1] : Words.NOTHING));
            }
        };
    }

    private static Event call(int thread, String text) {
        return new Event.Call(
                thread, (Step.Call) TraceParser.parse(text).steps().get(0));
    }
}
