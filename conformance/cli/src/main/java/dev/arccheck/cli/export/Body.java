package dev.arccheck.cli.export;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The functions of an exported test that do what its trace does, with the checks among their statements. */
final class Body {
    record Function(String name, List<String> statements) {}

    private static final String TURN = "await_turn();";

    final List<Function> functions = new ArrayList<>();
    final List<String> results = new ArrayList<>();

    private final Failure failure;
    private final Program program;
    private final Descriptor target;
    private final Identifiers names;
    private final Calls calls;
    private final Symptom symptom;
    private final boolean takesTurns;

    /** What each call gave in the failing run. */
    private final Map<Step.Call, String> answers = new HashMap<>();

    private final List<String> sameResults = new ArrayList<>();

    /** The results that a thread of the race has a reference to. */
    private final List<String> kept = new ArrayList<>();

    /** Whether the steps being written are the main thread's own, which may give up what a call gave them. */
    private boolean inSequence;

    /** {@code takesTurns} says whether the threads are held to the order of the failing run. */
    Body(Failure failure, Descriptor target, Identifiers names, Calls calls, boolean takesTurns) {
        this.failure = failure;
        this.target = target;
        this.names = names;
        this.calls = calls;
        this.takesTurns = takesTurns;
        program = Program.of(failure.trace(), target);
        symptom = Symptom.of(failure, target.claim(), takesTurns || !program.isConcurrent());
        Map<Integer, Deque<Step.Call>> open = new HashMap<>();
        for (Event event : Symptom.seen(failure)) {
            if (event instanceof Event.Call call) {
                open.computeIfAbsent(call.thread(), unused -> new ArrayDeque<>())
                        .push(call.step());
            } else if (event instanceof Event.Return returned) {
                answers.put(requireNonNull(open.get(returned.thread())).pop(), returned.result());
            }
        }
        write();
    }

    boolean looksForLeak() {
        return symptom.kind() == Symptom.Kind.LEAK;
    }

    private boolean loops() {
        return program.isConcurrent() && !takesTurns;
    }

    private void write() {
        List<String> run = inSequence(program.before());
        for (int thread = 1; thread <= program.threads().size(); thread++) {
            functions.add(
                    new Function("thread_" + thread, block(program.threads().get(thread - 1))));
        }
        if (program.isConcurrent()) {
            run.add("run_threads();");
            kept.forEach(result ->
                    run.add("CHECK(!is_dead(" + result + "), \"an object was deallocated while a thread held it\");"));
            if (symptom.after() == null) {
                run.addAll(checks());
            }
        }
        run.addAll(inSequence(program.after()));
        List<String> cleanUp = loops() ? releaseEverything() : block(cleanUpThatRan());
        if (symptom.kind() == Symptom.Kind.SAME_RESULTS) {
            run.add("CHECK(!(" + String.join(" && ", sameResults)
                    + "), \"no order of the calls explains their results\");");
        }
        if (!cleanUp.isEmpty()) {
            run.add("hooks_are_over = true;");
            run.addAll(cleanUp);
        }
        // The main thread takes no turns.
        run.removeIf(TURN::equals);
        functions.add(new Function("run", run));
    }

    private List<Step> cleanUpThatRan() {
        return failure.history().stream()
                .limit(failure.violation().position() + 1L)
                .<Step>flatMap(event -> event instanceof Event.Call call
                                && call.thread() == 0
                                && call.step().line() == Step.CLEAN_UP
                        ? Stream.of(call.step())
                        : Stream.of())
                .toList();
    }

    /** On real threads the results differ from round to round, so the clean-up goes by what this round holds. */
    private List<String> releaseEverything() {
        List<String> statements = new ArrayList<>();
        kept.forEach(result -> statements.add("if (" + result + ") " + calls.releaseOf(result) + ";"));
        Map<String, Long> held = new HashMap<>();
        Set<String> open = new HashSet<>();
        Stream.of(List.of(program.before()), program.threads(), List.of(program.after()))
                .flatMap(List::stream)
                .forEach(steps -> Trace.walk(steps, step -> {
                    if (step instanceof Step.Call call && !call.operands().isEmpty()) {
                        Footprint footprint = Footprint.of(call);
                        held.merge(call.subject(), footprint.subjectGain(), Long::sum);
                        if (footprint.pushes()) {
                            open.add(call.subject());
                        } else if (footprint.pops()) {
                            open.remove(call.subject());
                        }
                    }
                }));
        List<String> mortal = new ArrayList<>();
        for (Step.Call call : program.cleanUp()) {
            Operand kind =
                    call.operands().isEmpty() ? Operand.VARIABLE : call.op().operand(0);
            if (call.op() == Op.RELEASE) {
                mortal.add(names.object(call.subject()));
                long times = requireNonNull(held.get(call.subject()))
                        + program.cleanUp().stream()
                                .filter(other -> other.op() == Op.RETAIN
                                        && other.subject().equals(call.subject()))
                                .count();
                statements.add(unlessDead(
                        call,
                        "REPEAT(" + names.object(call.subject()) + ".gained + " + times + ") " + calls.of(call) + ";"));
            } else if (kind.isObject()) {
                statements.add(unlessDead(call, calls.of(call) + ";"));
            } else if (kind == Operand.VARIABLE || open.contains(call.subject())) {
                statements.add(calls.of(call) + ";");
            }
        }
        if (Symptom.overdue(failure).isPresent()) {
            mortal.forEach(object ->
                    statements.add("CHECK(" + object + ".deallocs > 0, \"an object outlived its last reference\");"));
        }
        return statements;
    }

    private String unlessDead(Step.Call call, String statement) {
        return "if (is_alive(&" + names.object(call.subject()) + ")) " + statement;
    }

    private List<String> inSequence(List<Step> steps) {
        inSequence = true;
        List<String> statements = block(steps);
        inSequence = false;
        return statements;
    }

    private List<String> block(List<Step> steps) {
        List<String> statements = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) instanceof Step.Hook hook) {
                statements.add(arm(hook));
            } else if (steps.get(i) instanceof Step.Call call) {
                boolean isCulprit = isCulprit(steps, i);
                if (target.level() != Level.ARC && i + 1 < steps.size() && call.isAcceptedBy(steps.get(i + 1))) {
                    Step.Call accepting = (Step.Call) steps.get(++i);
                    statements.addAll(Collections.nCopies(takesTurns ? 2 : 0, TURN));
                    statements.addAll(call(
                            isCulprit ? call : accepting,
                            calls.pair(call, accepting),
                            isCulprit || isCulprit(steps, i)));
                } else {
                    statements.addAll(call(call, calls.of(call), isCulprit));
                }
            }
        }
        return statements;
    }

    private String arm(Step.Hook hook) {
        String function = names.unique(Words.of(hook.callback()) + "_of_" + hook.object());
        boolean outer = inSequence;
        inSequence = false;
        functions.add(new Function(function, block(hook.body())));
        inSequence = outer;
        return names.object(hook.object()) + ".on_" + Words.of(hook.callback()) + " = " + function + ";";
    }

    /** A thread's {@code xN} is so many equal calls, and the clean-up may make the same call twice. */
    private boolean isCulprit(List<Step> steps, int position) {
        return steps.get(position).equals(symptom.after()) && steps.lastIndexOf(steps.get(position)) == position;
    }

    private List<String> call(Step.Call call, String invocation, boolean isCulprit) {
        String answer = answers.getOrDefault(call, "");
        boolean compared = !answer.isEmpty()
                && call.op().answer().showsState()
                && (symptom.kind() == Symptom.Kind.SAME_RESULTS
                        || (isCulprit && symptom.kind() == Symptom.Kind.SAME_RESULT));
        boolean gains = loops() && Footprint.of(call).resultGain() > 0;
        boolean isKept = gains && !inSequence && call.op().answer() == Answer.VALUE;
        String expression = gains && !isKept ? "gain(" + invocation + ")" : invocation;

        List<String> statements = new ArrayList<>(takesTurns ? List.of(TURN) : List.of());
        if (isCulprit && (symptom.kind() == Symptom.Kind.NOT_SENT || symptom.kind() == Symptom.Kind.MOVED)) {
            statements.add(tally() + " = 0;");
        }
        if (compared || isKept || (isCulprit && symptom.kind() == Symptom.Kind.SAME_RESULT)) {
            String result = names.unique("result_" + (results.size() + 1));
            results.add(result);
            statements.add(statement(
                    call,
                    result + " = " + (givesObject(call) ? expression : "(void *)(uintptr_t)(" + expression + ")")));
            kept.addAll(Collections.nCopies(isKept ? (int) call.times() : 0, result));
            if (!answer.isEmpty()) {
                sameResults.add(equalTo(result, call, answer));
            }
        } else {
            statements.add(statement(
                    call,
                    (call.op() == Op.EXPECT || call.op() == Op.LOAD_STRONG
                            ? "(void)(" + expression + ")"
                            : expression)));
        }
        if (takesTurns) {
            statements.add(TURN);
        }
        if (isCulprit) {
            statements.addAll(checks());
        }
        return statements;
    }

    private static boolean givesObject(Step.Call call) {
        return call.op().answer() == Answer.VALUE || call.op().answer() == Answer.ARGUMENT;
    }

    private static String statement(Step.Call call, String expression) {
        return (call.times() == 1 ? "" : "REPEAT(" + call.times() + ") ") + expression + ";";
    }

    /** Where the results of an {@code xN} differed, the last is the one that the test has. */
    private String equalTo(String result, Step.Call call, String answers) {
        String answer = answers.substring(answers.indexOf('/') + 1);
        if (answer.startsWith("0x")) {
            return "is_stray(" + result + ")";
        } else if (answer.equals(Words.TOKEN)) {
            return "(uintptr_t)" + result + " != 1";
        }
        return givesObject(call)
                ? result + " == " + calls.value(answer)
                : "(uintptr_t)" + result + " == "
                        + switch (answer) {
                            case "true", Words.DEAD, Words.PLACEHOLDER -> "1";
                            case "false", Words.LIVE -> "0";
                            default -> answer + "u";
                        };
    }

    private List<String> checks() {
        String message = "\""
                + (failure.rule() + ": expected " + failure.violation().expected())
                        .replaceAll("[^\\w .,:;+()\\[\\]-]", " ")
                + "\"";
        return switch (symptom.kind()) {
            case SAME_RESULT -> List.of("CHECK(!(" + sameResults.get(sameResults.size() - 1) + "), " + message + ");");
            case DIED_EARLY -> List.of("CHECK(" + names.object(symptom.object()) + ".deallocs == 0, " + message + ");");
            case STILL_ALIVE -> List.of("CHECK(" + names.object(symptom.object()) + ".deallocs > 0, " + message + ");");
            case NOT_SENT -> List.of("CHECK(" + tally() + " > 0, " + message + ");");
            case MOVED -> List.of("CHECK(" + tally() + " == 0, " + message + ");");
            case NOTHING_MORE, SAME_RESULTS, LEAK -> List.of();
        };
    }

    /** What counts the messages or moves that the symptom is about. */
    private String tally() {
        return symptom.kind() == Symptom.Kind.MOVED
                ? "moves"
                : names.object(symptom.object()) + ".messages[ARCCHECK_SENT_"
                        + symptom.message().toUpperCase(Locale.ROOT) + "]";
    }
}
