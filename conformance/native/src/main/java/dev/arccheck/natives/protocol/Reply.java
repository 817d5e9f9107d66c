package dev.arccheck.natives.protocol;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Exploration.Switch;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.history.Access;
import dev.arccheck.spec.history.Edge;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One history, built from a runner's lines. It refuses lines that no runtime could have caused, so that a slip in the
 * runner is neither blamed on the runtime nor passed.
 */
final class Reply {
    private static final Pattern ADDRESS = Pattern.compile("0x\\p{XDigit}{1,16}");
    private static final Pattern NUMBER = Pattern.compile("0|[1-9][0-9]{0,19}");
    private static final Pattern SCHEDULE = Pattern.compile("[^#{};,=]+");
    /** Well above what a call brings about: itself, its return, and one object's dealloc and destructors. */
    private static final int LINES_PER_CALL = 64;

    /** A class with overrides is sent a retain, an autorelease and a release, at most. */
    private static final int MESSAGES_PER_REPETITION = 3;

    private final Request request;
    private final Claim claim;
    private final List<Event> events = new ArrayList<>();
    private final List<Switch> switches = new ArrayList<>();
    private final Places places = new Places();
    private final List<String> stackLines = new ArrayList<>();
    private final MemoryLog memory = new MemoryLog();
    private final BitSet notYetCalled;
    private final String[] lastResults;

    /** For each thread, the calls and deallocs in progress, innermost first. */
    private final List<Deque<Event>> stacks = new ArrayList<>();

    private List<CallStack> callStacks = List.of();
    private @Nullable String schedule;
    private int thread;
    private boolean forked;
    private boolean ended;
    private long linesLeft;
    private String line = "";

    Reply(Request request, Claim claim) {
        this.request = request;
        this.claim = claim;
        notYetCalled = request.certain();
        lastResults = Collections.nCopies(request.threads() + 1, Words.NIL).toArray(String[]::new);
        linesLeft =
                (request.calls().size() + 1_000L) * LINES_PER_CALL + request.repetitions() * MESSAGES_PER_REPETITION;
        while (stacks.size() <= request.threads()) {
            stacks.add(new ArrayDeque<>());
        }
    }

    List<Event> events() {
        return events;
    }

    /** The orders that the run's accesses declared, unless it made a stale read that is forbidden. */
    Optional<OrderChecker> orders(boolean seeksRelaxations) {
        return memory.check(events, seeksRelaxations, places::describe);
    }

    List<Switch> switches() {
        return switches;
    }

    List<CallStack> callStacks() {
        return callStacks;
    }

    private CallStack callStack(String stackLine) {
        line = stackLine;
        List<String> words = List.of(line.split(" ", -1));
        require(words.size() >= 3, "a role and a thread are due");
        return new CallStack(
                word(CallStack.Role.class, words.get(1)),
                (int) number(words.get(2), 0, request.threads()),
                words.stream()
                        .skip(3)
                        .flatMap(name -> places.frames(name).stream())
                        .toList());
    }

    @Nullable
    String schedule() {
        return schedule;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean isInCall() {
        return stacks.stream().anyMatch(stack -> !stack.isEmpty());
    }

    void add(String next) {
        line = next;
        if (next.startsWith("memory ")) {
            memory.add(rest(next), events.size(), request.threads());
            return;
        }
        require(linesLeft-- > 0, "the history is already longer than this program can make it");
        String rest = rest(line);
        switch (first(line)) {
            case "call" -> call(rest);
            case "return" -> returned(rest);
            case "enter" -> open(inCall(new Event.Enter(thread, callback(rest(rest)), object(first(rest)))));
            case "leave" -> leave(callback(rest(rest)), object(first(rest)));
            case "sent" -> sent(word(Selector.class, first(rest)), object(first(rest(rest))), rest(rest(rest)));
            case "warned" -> events.add(inCall(new Event.Warned(thread, word(Warning.class, rest))));
            case "placed" -> placed(rest);
            case "thread" -> thread = (int) number(rest, 0, forked ? request.threads() : 0);
            case "fork" -> fork(true);
            case "join" -> fork(false);
            case "switch" -> switches.add(new Switch(events.size(), thread, places.describe(rest)));
            case "place" -> {
                require(ADDRESS.matcher(first(rest(rest))).matches(), "a name, an offset and a path are due");
                places.add(first(rest), first(rest(rest)), rest(rest(rest)));
            }
            case "stack" -> stackLines.add(line);
            case "schedule" -> {
                require(SCHEDULE.matcher(rest).matches(), "a schedule is words with none of # { } ; , = in them");
                schedule = rest;
            }
            case "unordered" -> events.add(inCall(unordered(rest.split(" ", -1))));
            case "orderChecked" -> events.add(new Event.OrderChecked(Rule.ORDER_DEALLOC));
            case "dataRace" -> events.add(new Event.ToleratedRace(first(rest), rest(rest)));
            case "census" ->
                events.add(new Event.Census(
                        number(first(rest), 0, Long.MAX_VALUE), number(rest(rest), 0, Long.MAX_VALUE)));
            case "end" -> end(outcome(first(rest)), rest(rest));
            default ->
                throw new ProtocolViolation(
                        line, "that is no line of a history. Other output belongs on standard error");
        }
    }

    void end(Outcome outcome, String detail) {
        if (outcome == Outcome.COMPLETED) {
            require(!isInCall(), "a call has not returned");
            if (!notYetCalled.isEmpty()) {
                throw new ProtocolViolation(line, "call " + notYetCalled.nextSetBit(0) + " was never made");
            }
            require(!forked, "the threads have not joined");
        }
        // Only the run that takes stacks is reported, so no other need wait for addr2line.
        String words = stackLines.isEmpty() ? detail : places.demangle(detail);
        events.add(outcome == Outcome.COMPLETED ? Event.End.COMPLETED : new Event.End(thread, outcome, words));
        ended = true;
        callStacks = stackLines.stream().map(this::callStack).toList();
    }

    private void call(String rest) {
        int number = (int) number(first(rest), 1, request.calls().size());
        Step.Call call = request.calls().get(number - 1);
        require(!(stack().peek() instanceof Event.Call), "the call before it has not returned");
        String times = rest(rest);
        if (!times.isEmpty()) {
            require(
                    call.op() == Op.RELEASE && call.line() == Step.CLEAN_UP && times.startsWith("x"),
                    "only a release of the clean-up takes a count, as in: call 7 x3");
            call = call.times(number(times.substring(1), 1, Long.MAX_VALUE));
        }
        if (call.op() == Op.RELEASE_LOADED) {
            call = call.releasing(lastResults[thread]);
        }
        notYetCalled.clear(number);
        open(new Event.Call(thread, call));
    }

    private void returned(String word) {
        if (!(stack().poll() instanceof Event.Call call)) {
            throw new ProtocolViolation(line, "no call is waiting to return");
        }
        lastResults[thread] = result(call.step().op(), word);
        events.add(new Event.Return(thread, lastResults[thread]));
    }

    private String result(Op op, String word) {
        if (!op.answers() || (op.resultRule() == Rule.WEAK_STORE && claim.has(Deviation.SILENT_WEAK_STORES))) {
            require(word.isEmpty(), op, " has no result");
            return Words.NOTHING;
        }
        int slash = word.indexOf('/');
        return slash < 0
                ? answer(op, word)
                : answer(op, word.substring(0, slash)) + "/" + answer(op, word.substring(slash + 1));
    }

    private String answer(Op op, String word) {
        switch (op.answer()) {
            case TOKEN ->
                require(word.equals(Words.TOKEN) || word.equals(Words.PLACEHOLDER), "push returns the word token");
            case LIFE -> require(word.equals(Words.LIVE) || word.equals(Words.DEAD), "expect returns live or dead");
            case TRUTH -> require(word.equals("true") || word.equals("false"), op, " returns true or false");
            case NUMBER -> require(NUMBER.matcher(word).matches(), op, " returns an unsigned number");
            case NONE, VALUE, ARGUMENT -> {
                return value(word);
            }
        }
        return word;
    }

    /** Messages with nothing between them are one event, however the runner printed them. */
    private void sent(Selector selector, String object, String count) {
        require(count.isEmpty() || count.startsWith("x"), "only a count may follow, as in: sent retain o1 x3");
        long times = count.isEmpty() ? 1 : number(count.substring(1), 1, Long.MAX_VALUE);
        if (!events.isEmpty()
                && events.get(events.size() - 1) instanceof Event.Sent last
                && last.equals(new Event.Sent(thread, selector, object, last.times()))) {
            events.remove(events.size() - 1);
            times += last.times();
        }
        events.add(inCall(new Event.Sent(thread, selector, object, times)));
    }

    private void placed(String address) {
        require(ADDRESS.matcher(address).matches(), "an address is due, as in 0x7f10");
        // No rule about a race depends on addresses.
        if (request.threads() == 0) {
            events.add(inCall(new Event.Placed(thread, Long.parseUnsignedLong(address.substring(2), 16))));
        }
    }

    private Event unordered(String[] words) {
        require(
                words.length == 2 || words.length == 10,
                "an object and a thread are due, and perhaps four words each for a write and a read");
        int other = (int) number(words[1], 1, request.threads());
        Edge nearest = words.length == 2
                ? null
                : new Edge(
                        new Access(other, words[2] + " " + words[3], places.describe(words[4])),
                        new Access(thread, words[6] + " " + words[7], places.describe(words[8])),
                        words[5].equals("suffices"),
                        words[9].equals("suffices"));
        return new Event.Unordered(thread, other, Callback.DEALLOC, object(words[0]), nearest);
    }

    private void leave(Callback callback, String object) {
        if (!new Event.Enter(thread, callback, object).equals(stack().poll())) {
            throw new ProtocolViolation(line, "that is not the " + Words.of(callback) + " in progress");
        }
        events.add(new Event.Leave(thread, callback, object));
    }

    private void fork(boolean begins) {
        require(request.threads() > 0 && forked != begins && thread == 0 && !isInCall(), "that is out of turn");
        forked = begins;
        events.add(begins ? new Event.Fork() : new Event.Join());
    }

    private void open(Event event) {
        stack().push(event);
        events.add(event);
    }

    private Event inCall(Event callback) {
        require(!stack().isEmpty(), "no call is in progress");
        return callback;
    }

    private Deque<Event> stack() {
        return stacks.get(thread);
    }

    private String value(String word) {
        return word.equals(Words.NIL) ? word : object(word);
    }

    private String object(String word) {
        String name = request.object(word);
        require(name != null || ADDRESS.matcher(word).matches(), "an object of the program, or an address, is due");
        return name != null ? name : word;
    }

    private Callback callback(String word) {
        return word.isEmpty() ? Callback.DEALLOC : word(Callback.class, word);
    }

    private <E extends Enum<E>> E word(Class<E> type, String word) {
        return Words.parse(type, word)
                .orElseThrow(() -> new ProtocolViolation(
                        line,
                        "one of these is due: "
                                + Stream.of(type.getEnumConstants())
                                        .map(Words::of)
                                        .collect(joining(", "))));
    }

    private Outcome outcome(String word) {
        return Words.parse(Outcome.class, word)
                .orElseThrow(() -> new ProtocolViolation(
                        line, "a run ends completed, aborted, crashed, hung, usedAfterFree or outOfBounds"));
    }

    private long number(String word, long least, long most) {
        try {
            long number = Long.parseLong(word);
            if (least <= number && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // The same complaint fits.
        }
        throw new ProtocolViolation(
                line, "a number from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most) + " is due");
    }

    private void require(boolean holds, Op op, String otherwise) {
        if (!holds) {
            throw new ProtocolViolation(line, op + otherwise);
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ProtocolViolation(line, otherwise);
        }
    }

    private static String first(String words) {
        int space = words.indexOf(' ');
        return space < 0 ? words : words.substring(0, space);
    }

    private static String rest(String words) {
        int space = words.indexOf(' ');
        return space < 0 ? "" : words.substring(space + 1);
    }
}
