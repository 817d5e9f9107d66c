package dev.arccheck.stress;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.model.Breach;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One run of a race on real threads. Nothing here synchronizes them once they have begun, since that would hide a missing fence. */
class Sample {
    /** The outcome of a sample is the number of its trace and this, or the number and a violation, with tabs between. */
    static final String PASSED = "passed";

    static final String UNDECIDED = "undecided";

    /** It passed, but no thread saw the others arrive while it waited, so they may never have run at once. */
    static final String APART = "apart";

    private static final int MOST_SPINS = 200;

    /** Most samples repeat an earlier history. */
    private static final Map<List<Event>, String> JUDGED = new ConcurrentHashMap<>();

    /** How long a thread's log was, as an object's dealloc on another thread saw it. */
    private record Seen(String object, int thread, int length) {}

    private final Forks.Work work = Forks.work();
    private final int number =
            ThreadLocalRandom.current().nextInt(work.programs().size());
    private final List<List<Event>> logs = Stream.<List<Event>>generate(ArrayList::new)
            .limit(Limits.THREADS + 1)
            .toList();

    private final Queue<Seen> seen = new ConcurrentLinkedQueue<>();

    private final Interpreter interpreter =
            new Interpreter(work.programs().get(number), work.target().provider()::create, this::log);
    private final AtomicInteger arrived = new AtomicInteger();
    private boolean ended;
    private boolean met;

    Sample() {
        play(interpreter::before);
    }

    final void thread(int thread) {
        if (thread <= work.programs().get(number).threads().size()) {
            play(() -> interpreter.thread(thread));
        }
    }

    final String outcome() {
        List<Event> history = new ArrayList<>(logs.get(0));
        // A thread that ended the run comes last.
        logs.stream()
                .skip(1)
                .sorted(Comparator.comparing(log -> !log.isEmpty() && log.get(log.size() - 1) instanceof Event.End))
                .forEach(history::addAll);
        logs.get(0).clear();
        play(interpreter::after);
        history.addAll(logs.get(0));
        history.removeIf(Event.Placed.class::isInstance);
        String judged = JUDGED.computeIfAbsent(history, this::judge);
        return number + "\t" + (judged.equals(PASSED) ? unseenRelease().orElse(met ? PASSED : APART) : judged);
    }

    private void play(Runnable part) {
        try {
            if (!ended) {
                part.run();
            }
        } catch (RuntimeException thrown) {
            ended = true;
            interpreter.ended(thrown);
        }
    }

    /** Threads drift apart by more than a call takes, so each waits briefly for the others just before its first. */
    private void lineUp() {
        int threads = work.programs().get(number).threads().size();
        if (arrived.incrementAndGet() < threads) {
            for (int spins = 0; spins < MOST_SPINS; spins++) {
                if (arrived.getOpaque() == threads) {
                    met = true;
                    return;
                }
                Thread.onSpinWait();
            }
        }
    }

    private void log(Event event) {
        if (event.thread() != 0 && logs.get(event.thread()).isEmpty()) {
            lineUp();
        }
        logs.get(event.thread()).add(event);
        if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC && event.thread() != 0) {
            for (int other = 1; other < logs.size(); other++) {
                if (other != event.thread()) {
                    seen.add(new Seen(enter.object(), other, logs.get(other).size()));
                }
            }
        }
    }

    private String judge(List<Event> history) {
        try {
            return Monitor.checkUnordered(history, work.claim())
                    .map(Sample::spell)
                    .orElse(history.get(history.size() - 1) instanceof Event.End ? PASSED : UNDECIDED);
        } catch (Undecided undecided) {
            return UNDECIDED;
        }
    }

    /** A thread logs a release with plain writes just before it makes it, so the object's dealloc must see that entry. */
    private Optional<String> unseenRelease() {
        return seen.stream()
                .filter(one -> logs.get(one.thread()).stream()
                        .skip(one.length())
                        .anyMatch(event -> event instanceof Event.Call call
                                && call.step().op() == Op.RELEASE
                                && call.step().subject().equals(one.object())))
                .findFirst()
                .map(one -> spell(new Violation(
                        Rule.RACE_LINEARIZABLE,
                        0,
                        new Breach.Sampled(
                                "dealloc of " + one.object() + " sees what thread " + one.thread()
                                        + " wrote before its release",
                                "it did not"))));
    }

    private static String spell(Violation violation) {
        return violation.rule() + "\t" + violation.expected() + "\t" + violation.actual();
    }
}
