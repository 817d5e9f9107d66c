package dev.arccheck.kit.internal.report.explain;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a program's events, and decides where the frames fall. */
final class FrameBuilder {
    /** A line that runs more often is shown this many times, and the rest are folded into one frame. */
    private static final int MOST_SHOWINGS = 8;

    /** A call in progress. */
    private static final class Open {
        final Event.Call event;
        final boolean shown;
        final String key;
        boolean hasFrame;

        Open(Event.Call event, boolean shown, String key) {
            this.key = key;
            this.event = event;
            this.shown = shown;
        }

        Step.Call call() {
            return event.step();
        }

        String title() {
            return (event.thread() == 0 ? "" : "thread " + event.thread() + ": ")
                    + (call().line() == Step.CLEAN_UP ? Frame.CLEAN_UP : "")
                    + (call().op() == Op.EXPECT ? call() : call().expecting(null));
        }
    }

    private final Profile profile;
    private final Program program;
    private final boolean withCleanUp;
    private final Interpreter interpreter;
    private final FrameList frames;
    private final StepNotes stepNotes;
    private final HeapBuilder heaps = new HeapBuilder();
    private final Deque<Open> open = new ArrayDeque<>();
    private final Deque<String> dying = new ArrayDeque<>();
    private final Map<String, Integer> showings = new HashMap<>();
    private final List<String> pendingNotes = new ArrayList<>();
    private Heap heap = Heap.EMPTY;
    private @Nullable List<Event> snapshots;
    private long lastPlaced;
    private int cleanUpCalls;
    private int folded;
    private int foldedLine;
    private boolean preset;
    private boolean over;

    FrameBuilder(Program program, RuntimeProvider provider, Profile profile, boolean withCleanUp, int mostFrames) {
        this.program = program;
        this.profile = profile;
        this.withCleanUp = withCleanUp;
        frames = new FrameList(mostFrames);
        stepNotes = new StepNotes(profile);
        interpreter = new Interpreter(program, provider::create, this::observe);
    }

    List<Frame> build() {
        try {
            interpreter.before();
            for (int thread = 1; thread <= program.threads().size(); thread++) {
                interpreter.thread(thread);
            }
            interpreter.after();
        } catch (Fault fault) {
            interpreter.ended(fault);
        }
        return frames.frames();
    }

    private void observe(Event event) {
        if (snapshots != null) {
            snapshots.add(event);
        } else if (over) {
            return;
        } else if (event instanceof Event.Call call) {
            called(call);
        } else if (event instanceof Event.Return returned) {
            returned(open.pop(), returned.result());
        } else if (event instanceof Event.Enter enter) {
            entered(open.element(), enter);
        } else if (event instanceof Event.Placed placed) {
            Step.Call call = open.element().call();
            lastPlaced = placed.address();
            if (call.op().operand(0) == Operand.NEW_OBJECT) {
                heaps.placed(
                        call.subject(),
                        lastPlaced,
                        call.op() != Op.TAGGED && !Footprint.of(call.op()).makesLiteral());
            }
        } else if (event instanceof Event.Sent sent) {
            if (sent.selector() == Selector.MOVE_TO_HEAP) {
                heaps.placed(sent.object(), lastPlaced, false);
            }
            pendingNotes.add(StepNotes.on(sent));
        } else if (event instanceof Event.Warned warned) {
            pendingNotes.add(StepNotes.on(warned));
        } else if (event instanceof Event.End end) {
            ended(end);
        }
    }

    private void called(Event.Call event) {
        Step.Call call = event.step();
        boolean isCleanUp = call.line() == Step.CLEAN_UP && event.thread() == 0;
        over = isCleanUp && !withCleanUp;
        boolean shown = isShown(call.line(), call.op());
        if (shown || over) {
            unfold();
        } else {
            folded++;
            foldedLine = call.line();
        }
        preset |= call.op() == Op.PRESET_COUNT || call.op() == Op.PRESET_COUNT_FROM_ABOVE;
        open.push(
                new Open(event, shown, isCleanUp ? Listing.cleanUpKey(cleanUpCalls++) : Integer.toString(call.line())));
    }

    private void entered(Open caller, Event.Enter enter) {
        if (enter.callback() == Callback.DEALLOC) {
            dying.push(enter.object());
        }
        if (caller.shown && isShown(caller.call().line(), enter.callback())) {
            String callback = Words.of(enter.callback()) + " of " + enter.object();
            frame(
                    caller.call().line(),
                    caller.key,
                    enter.object(),
                    open.size() - 1,
                    caller.title() + (caller.hasFrame ? " goes on" : ""),
                    look(),
                    List.of(callback + " begins"));
            caller.hasFrame = true;
        }
    }

    private void returned(Open callee, String result) {
        if (!callee.shown) {
            return;
        }
        Step.Call call = callee.call();
        Heap now = look();
        List<String> notes = new ArrayList<>();
        stepNotes.on(call, result, heap, now).ifPresent(notes::add);
        Optional.ofNullable(call.expected())
                .filter(expected -> !expected.equals(result))
                .ifPresent(expected -> notes.add("the trace expects " + expected + ", but the answer is " + result));
        boolean tells = !result.isEmpty()
                && call.op() != Op.EXPECT
                && !result.equals(Words.TOKEN)
                && (call.expected() != null || !call.operands().contains(result));
        String title = callee.title() + (callee.hasFrame ? " returns" : "") + (tells ? " => " + result : "");
        frame(call.line(), callee.key, "", open.size(), title, now, notes);
    }

    private void ended(Event.End end) {
        if (end.outcome() == Outcome.COMPLETED) {
            unfold();
        } else {
            // The runtime need not be usable after a fault, so the last state stands.
            Open last = requireNonNull(open.peek());
            frame(
                    last.call().line(),
                    last.key,
                    "",
                    open.size() - 1,
                    last.title(),
                    heap,
                    List.of("fatal: " + Text.line(end.detail())));
        }
    }

    private boolean isShown(int line, Enum<?> kind) {
        return showings.merge(line + " " + kind, 1, Integer::sum) <= MOST_SHOWINGS;
    }

    private void unfold() {
        if (folded > 0) {
            String title = "... " + Text.count(folded, "more step");
            folded = 0;
            frame(foldedLine, Integer.toString(foldedLine), "", open.size(), title, look(), List.of());
        }
    }

    private Heap look() {
        List<Event> taken = new ArrayList<>();
        snapshots = taken;
        interpreter.inspect();
        snapshots = null;
        return heaps.build(taken);
    }

    private void frame(int line, String key, String inside, int depth, String title, Heap now, List<String> lastNotes) {
        Difference difference = new Difference(profile, heap, now, dying, preset);
        List<String> notes = new ArrayList<>();
        if (folded > 0) {
            notes.add("after " + Text.count(folded, "more step") + " inside it");
        }
        notes.addAll(pendingNotes);
        notes.addAll(difference.notes);
        notes.addAll(lastNotes);
        frames.add(line, key, inside, depth, title, now, difference, notes);
        heap = now;
        pendingNotes.clear();
        folded = 0;
        preset = false;
        if (open.isEmpty()) {
            dying.clear();
        }
    }
}
