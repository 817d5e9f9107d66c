package dev.arccheck.natives.protocol;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program as the lines that a runner reads. Calls are numbered from 1, and each name becomes a letter for its kind
 * and a number, so that a runner can keep arrays and never meets a user's text.
 */
final class Request {
    /** A longer schedule is left out. A runner that does not claim {@code long-threads} may have little room for one. */
    private static final int LONGEST_SCHEDULE = 8_000;

    private static final int LONGEST_SCHEDULE_OF_LONG_THREADS = 200_000;

    private static final int MOST_RELAXATIONS = 8;

    private final StringBuilder text = new StringBuilder("program\n");
    private final List<Step.Call> calls = new ArrayList<>();
    private final BitSet certain = new BitSet();
    private final Map<Character, Map<String, String>> spellings = new HashMap<>();
    private final Map<String, String> objects = new HashMap<>();
    private final int threads;
    private long repetitions;

    /** The options are lines that only a runner which claims {@code stacks} may be sent. */
    Request(Descriptor target, Program program, Effort effort, String... options) {
        Stream.of(options).forEach(option -> text.append(option).append('\n'));
        threads = program.threads().size();
        block(program.before(), true);
        if (program.isConcurrent()) {
            text.append(schedulesWanted(effort)).append('\n');
            Optional<Schedule> saved = Schedule.parse(program.schedule());
            String schedule = saved.isPresent()
                    ? saved.get().instrumented(false).relaxedBy(List.of()).words()
                    : program.schedule();
            saved.filter(unused -> target.has(Capability.STALE_READS)).stream()
                    .flatMap(one -> one.relaxations().stream().limit(MOST_RELAXATIONS))
                    .forEach(one -> text.append("relax " + one.thread() + " " + one.call() + " " + one.ordinal() + " "
                            + one.back() + "\n"));
            int longest = target.has(Capability.LONG_THREADS) ? LONGEST_SCHEDULE_OF_LONG_THREADS : LONGEST_SCHEDULE;
            if (schedule != null && schedule.length() <= longest) {
                text.append("schedule ").append(schedule).append('\n');
            }
            for (List<Step> thread : program.threads()) {
                text.append("thread\n");
                block(thread, true);
            }
            text.append("after\n");
            block(program.after(), true);
        }
        text.append("cleanUp\n");
        block(program.cleanUp(), false);
        text.append("run\n");
    }

    private static String schedulesWanted(Effort effort) {
        if (effort instanceof Sampling sampling) {
            return Stream.concat(Stream.of("samples", sampling.samples(), sampling.seed()), sampling.focus().stream())
                    .map(String::valueOf)
                    .collect(joining(" "));
        }
        return effort.reaches(Depth.TWO_SWITCHES) ? "preemptions 2" : "preemptions 1";
    }

    String text() {
        return text.toString();
    }

    int threads() {
        return threads;
    }

    List<Step.Call> calls() {
        return calls;
    }

    /** The calls with every {@code xN} multiplied out. */
    long repetitions() {
        return repetitions;
    }

    /** The numbers of the calls that every completed run makes. */
    BitSet certain() {
        return (BitSet) certain.clone();
    }

    /** The trace's name for an object. */
    @Nullable
    String object(String word) {
        return objects.get(word);
    }

    private void block(List<? extends Step> steps, boolean alwaysRuns) {
        for (Step step : steps) {
            if (step instanceof Step.Call call) {
                call(call);
                certain.set(calls.size(), alwaysRuns && call.op() != Op.RELEASE_LOADED);
            } else if (step instanceof Step.Hook hook) {
                text.append(hook.callback().keyword() + " " + spell(Operand.OBJECT, hook.object()) + " {\n");
                block(hook.body(), false);
                text.append("}\n");
            }
        }
    }

    private void call(Step.Call call) {
        calls.add(call);
        repetitions += call.times();
        text.append(calls.size()).append(' ').append(call.op());
        for (int i = 0; i < call.operands().size(); i++) {
            text.append(' ').append(call.names(i) ? spell(call.op().operand(i), call.operand(i)) : call.operand(i));
        }
        if (call.times() > 1) {
            text.append(" x").append(call.times());
        }
        text.append('\n');
    }

    /** What the names of one kind begin with, or else 't' for traits and a dash for another fixed word. */
    static char letter(Operand kind) {
        return switch (kind) {
            case SLOT -> 'w';
            case POOL -> 'p';
            case VARIABLE -> 'v';
            case STRUCT -> 's';
            case KEY -> 'k';
            case NEW_OBJECT, OBJECT, VALUE -> 'o';
            case POLICY, IVAR, COUNT -> '-';
            case TRAITS -> 't';
        };
    }

    private String spell(Operand kind, String name) {
        char letter = letter(kind);
        Map<String, String> ofKind = spellings.computeIfAbsent(letter, unused -> new HashMap<>());
        String word = ofKind.get(name);
        if (word == null) {
            word = letter + Integer.toString(ofKind.size() + 1);
            ofKind.put(name, word);
            if (kind.isObject()) {
                objects.put(word, name);
            }
        }
        return word;
    }
}
