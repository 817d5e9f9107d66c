package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.StackLog;
import dev.arccheck.spec.history.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Takes down where the threads of one run are switched, where they wait, and who holds what they wait for. It is slow. */
final class Narrator {
    private static final int FRAMES_SHOWN = 3;
    private static final int MOST_ACCESSES = 50_000;

    final List<Exploration.Switch> switches = new ArrayList<>();
    private final StackLog log = new StackLog();
    private final boolean hangs;

    /** For each access, if the run hangs and it may be one that takes a lock. */
    private final Map<Integer, CallStack> writes = new HashMap<>();

    private final Map<Integer, CallStack> waiting = new TreeMap<>();
    private int events;

    Narrator(boolean hangs) {
        this.hangs = hangs;
    }

    static String placeInRuntime() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> ProbedLoader.isProbed(frame.getDeclaringClass()))
                        .limit(FRAMES_SHOWN)
                        .map(frame -> Frames.name(frame.toStackTraceElement()))
                        .collect(joining(" < ")));
    }

    void observe(Event event) {
        events++;
        log.observe(event);
        if (!(event instanceof Event.End)) {
            waiting.remove(event.thread());
        }
    }

    void preempted(int thread) {
        noteSwitch(thread, "");
        log.add(StackLog.here(CallStack.Role.PAUSED, thread));
    }

    void waits(int thread) {
        noteSwitch(thread, ", waiting");
        waiting.put(thread, StackLog.here(CallStack.Role.WAITS, thread));
    }

    private void noteSwitch(int thread, String state) {
        String where = placeInRuntime();
        if (!where.isEmpty()) {
            switches.add(new Exploration.Switch(events, thread, where + state));
        }
    }

    void wrote(int thread, int access) {
        if (hangs && access < MOST_ACCESSES) {
            writes.put(access, StackLog.here(CallStack.Role.LOCKED, thread));
        }
    }

    /** All of the stacks, once the run is over. */
    List<CallStack> stacks(Accesses accesses, Optional<CallStack> failedAt) {
        failedAt.ifPresent(stack -> {
            if (stack.role() == CallStack.Role.WAITS) {
                waiting.put(stack.thread(), stack);
            } else {
                log.add(stack);
            }
        });
        List<Integer> attempts = waiting.keySet().stream()
                .flatMap(thread ->
                        latest(
                                accesses.size(),
                                access -> accesses.thread(access) == thread && writes.containsKey(access))
                                .stream())
                .toList();
        waiting.values().forEach(log::add);
        // A failed attempt to take a lock looks like a write too, and is made where its thread still is.
        attempts.stream()
                .flatMap(attempt -> latest(
                        attempt,
                        access -> writes.containsKey(access)
                                && accesses.overlap(access, attempt)
                                && attempts.stream()
                                        .noneMatch(any -> Objects.equals(writes.get(any), writes.get(access))))
                        .stream())
                .distinct()
                .forEach(access -> log.add(requireNonNull(writes.get(access))));
        return log.stacks();
    }

    private static Optional<Integer> latest(int before, IntPredicate test) {
        return IntStream.iterate(before - 1, access -> access >= 0, access -> access - 1)
                .filter(test)
                .boxed()
                .findFirst();
    }
}
