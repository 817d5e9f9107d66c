package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that set out from one start. */
record Scenario(StartState start, List<List<ThreadAction>> threads) {
    private static final int MOST_REFERENCES = 8;

    /** A name that the actions share, and the step that makes it if one of them or the start mentions it. */
    private record SharedName(String name, String step) {
        boolean isMentionedIn(String text) {
            return Pattern.compile("\\b" + name + "\\b").matcher(text).find();
        }

        boolean isMadeIn(String text) {
            return Pattern.compile("(alloc|allocBeside|initWeak) " + name + "\\b")
                    .matcher(text)
                    .find();
        }
    }

    /** Each comes before those that it needs. */
    private static final List<SharedName> SHARED_NAMES = List.of(
            new SharedName("t", "initWeak t c"),
            new SharedName("v", "initWeak v b"),
            new SharedName("x", "initWeak x a"),
            new SharedName("w", "initWeak w a"),
            new SharedName("o", "alloc o ivars"),
            new SharedName("b", "alloc b"));

    /** One action a thread. The order of the threads says nothing, so it is always the same. */
    static Scenario of(StartState start, ThreadAction... actions) {
        return new Scenario(start, Stream.of(actions).sorted().map(List::of).toList());
    }

    /** The trace, unless it would break the rules of ownership or need what the target lacks. */
    Optional<Trace> on(Descriptor target) {
        return on(target, MOST_REFERENCES);
    }

    /** The same, if the threads need no more than so many references. */
    Optional<Trace> on(Descriptor target, int mostReferences) {
        return IntStream.rangeClosed(1, mostReferences)
                .mapToObj(fewest -> start.count().reach(target, fewest))
                .distinct()
                .map(count -> TraceParser.parse(text(count, target)))
                .filter(ValidTrace::isValid)
                .findFirst()
                .filter(trace -> target.runnable(trace).isPresent())
                .map(Trace::numbered);
    }

    private String text(String count, Descriptor target) {
        StringBuilder parallel = new StringBuilder("parallel {");
        int serial = 0;
        for (List<ThreadAction> thread : threads) {
            parallel.append("thread {");
            for (ThreadAction action : thread) {
                parallel.append(action.steps(
                                ++serial, start.count().route(target.claim(), 1).count()))
                        .append(';');
            }
            parallel.append('}');
        }
        // The clean-up presets a preset count again, which would hide a count that the race lost.
        boolean recount = count.startsWith(Op.PRESET_COUNT.toString()) && target.supports(Op.RETAIN_COUNT);
        String rest = parallel + (recount ? "}; retainCount a" : "}");

        String before = "";
        String after = "";
        for (SharedName shared : SHARED_NAMES) {
            if (shared.isMentionedIn(before + start.setUp())) {
                before = shared.isMadeIn(start.setUp()) ? before : shared.step() + ";" + before;
            } else if (shared.isMentionedIn(after + rest)) {
                after = shared.step() + ";" + after;
            }
        }
        return String.join(";", "alloc a " + start.traits(), before, start.setUp(), after, count, rest);
    }
}
