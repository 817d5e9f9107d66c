package dev.arccheck.spec.history;

import dev.arccheck.spec.trace.Step;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.RandomAccess;

/**
 * The events of one run, with each call matched to its return and each callback's entry to its exit.
 *
 * <p>A <i>position</i> is an index in this list. A run can stop anywhere, so a call need not have a return.
 */
public final class History extends AbstractList<Event> implements RandomAccess, Serializable {
    private static final int NONE = -1;

    private final List<Event> events;

    /** For a call or an entry, the position of its return or exit, and the reverse. */
    private final int[] partner;

    /** The innermost call or entry on the event's thread that began before the event and ends after it. */
    private final int[] enclosing;

    private History(List<Event> events) {
        this.events = events;
        partner = new int[events.size()];
        enclosing = new int[events.size()];
        Arrays.fill(partner, NONE);
        int[] innermost = new int[0];
        for (int position = 0; position < partner.length; position++) {
            Event event = events.get(position);
            int thread = event.thread();
            if (thread >= innermost.length) {
                int known = innermost.length;
                innermost = Arrays.copyOf(innermost, thread + 1);
                Arrays.fill(innermost, known, thread + 1, NONE);
            }
            int open = innermost[thread];
            if (open != NONE && ends(event, events.get(open))) {
                partner[open] = position;
                partner[position] = open;
                open = enclosing[open];
            }
            enclosing[position] = open;
            innermost[thread] = event instanceof Event.Call || event instanceof Event.Enter ? position : open;
        }
    }

    public static History of(List<Event> events) {
        return events instanceof History history ? history : new History(List.copyOf(events));
    }

    private static boolean ends(Event event, Event start) {
        return start instanceof Event.Call ? event instanceof Event.Return : event instanceof Event.Leave;
    }

    @Override
    public Event get(int position) {
        return events.get(position);
    }

    @Override
    public int size() {
        return events.size();
    }

    /** Every call, in the order in which they were made. */
    public List<Invocation> invocations() {
        List<Invocation> all = new ArrayList<>();
        for (int position = 0; position < size(); position++) {
            if (get(position) instanceof Event.Call) {
                all.add(invocation(position));
            }
        }
        return all;
    }

    /** The call that this event makes or ends. For any other event, the innermost call in progress on its thread. */
    public Optional<Invocation> invocationAt(int position) {
        int start = get(position) instanceof Event.Return && partner[position] != NONE ? partner[position] : position;
        while (start != NONE && !(get(start) instanceof Event.Call)) {
            start = enclosing[start];
        }
        return start == NONE ? Optional.empty() : Optional.of(invocation(start));
    }

    /** The other end of a call or a callback, if this event is one end and the history has the other. */
    public Optional<Integer> partnerOf(int position) {
        return partner[position] == NONE ? Optional.empty() : Optional.of(partner[position]);
    }

    /** The positions of the calls and entries that this event lies inside, on its own thread, innermost first. */
    public List<Integer> around(int position) {
        List<Integer> starts = new ArrayList<>();
        for (int start = enclosing[position]; start != NONE; start = enclosing[start]) {
            starts.add(start);
        }
        return starts;
    }

    /** Whether the event lies inside no call of its thread. A call and its return lie outside that call. */
    public boolean isTopLevel(int position) {
        return enclosing[position] == NONE;
    }

    /** The positions of the calls and entries, on any thread, that are in progress just after this event, oldest first. */
    public List<Integer> openAfter(int position) {
        List<Integer> starts = new ArrayList<>();
        for (int start = 0; start <= position; start++) {
            if ((get(start) instanceof Event.Call || get(start) instanceof Event.Enter)
                    && (partner[start] == NONE || partner[start] > position)) {
                starts.add(start);
            }
        }
        return starts;
    }

    private Invocation invocation(int start) {
        Event.Call call = (Event.Call) get(start);
        return new Invocation(
                call.thread(),
                call.step(),
                start,
                partnerOf(start).map(end -> new Response(end, ((Event.Return) get(end)).result())));
    }

    /**
     * A call, and what came of it.
     *
     * @param position that of its {@link Event.Call}
     * @param response nothing if the run stopped first
     */
    public record Invocation(int thread, Step.Call step, int position, Optional<Response> response) {}

    /** The position and the result of an {@link Event.Return}. */
    public record Response(int position, String result) {}
}
