package dev.arccheck.cli.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** {@code takesTurns} says whether the threads are held to the order of the failing run. */
    Body(Failure failure, Descriptor target, Identifiers names, Calls calls, boolean takesTurns) {
        this.failure = failure;
        this.target = target;
        this.names = names;
        this.calls = calls;
        this.takesTurns = takesTurns;
        program = Program.of(failure.trace(), target);
        History history = failure.history();
        History seen = History.of(
                history.subList(0, Math.max(failure.violation().position(), history.indexOf(new Event.Join())) + 1));
        symptom = Symptom.of(failure, seen, target.claim(), takesTurns || !program.isConcurrent());
        seen.invocations()
                .forEach(call -> call.response().ifPresent(response -> answers.put(call.step(), response.result())));
        write();
    }

    boolean looksForLeak() {
        return symptom.sign() instanceof Symptom.Leak;
    }

    /** Whether a slot that is out of scope is made to fault. A peek could then read one. */
    boolean watchesSlots() {
        return failure.rule() == Rule.MEMORY_NO_USE_AFTER_FREE
                && !failure.kinds().contains(Op.PEEK_WEAK.toString());
    }

    /** The clean-up destroys only the slots that need it. The others go out of scope before it begins. */
    private List<String> abandonSlots() {
        Set<String> destroyed = program.cleanUp().stream()
                .filter(call -> call.op() == Op.DESTROY_WEAK)
                .map(call -> names.of(Operand.SLOT, call.subject()))
                .collect(toSet());
        return names.of(Operand.SLOT).stream()
                .filter(slot -> !destroyed.contains(slot))
                .map(slot -> "end_slot(" + slot + ");")
                .toList();
    }

    private boolean loops() {
        return program.isConcurrent() && !takesTurns;
    }

    private void write() {
        List<String> run = block(program.before(), true);
        for (int thread = 1; thread <= program.threads().size(); thread++) {
            functions.add(
                    new Function("thread_" + thread, block(program.threads().get(thread - 1), false)));
        }
        if (program.isConcurrent()) {
            run.add("run_threads();");
            kept.forEach(result ->
                    run.add("CHECK(!is_dead(" + result + "), \"an object was deallocated while a thread held it\");"));
            if (symptom.after() == null) {
                run.addAll(checks());
            }
        }
        run.addAll(block(program.after(), true));
        List<String> cleanUp = loops() ? releaseEverything() : block(cleanUpThatRan(), false);
        if (symptom.sign() instanceof Symptom.SameResults) {
            run.add("CHECK(!(" + String.join(" && ", sameResults)
                    + "), \"no order of the calls explains their results\");");
        }
        if (watchesSlots()) {
            run.addAll(abandonSlots());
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
        if (symptom.sign() instanceof Symptom.AnyAlive) {
            mortal.forEach(object ->
                    statements.add("CHECK(" + object + ".deallocs > 0, \"an object outlived its last reference\");"));
        }
        return statements;
    }

    private String unlessDead(Step.Call call, String statement) {
        return "if (is_alive(&" + names.object(call.subject()) + ")) " + statement;
    }

    /** With {@code inSequence}, the steps are the main thread's own, which may give up what a call gave them. */
    private List<String> block(List<Step> steps, boolean inSequence) {
        List<String> statements = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i) instanceof Step.Hook hook) {
                statements.add(arm(hook));
            } else if (isReleaseLoaded(steps, i)) {
                statements.addAll(releaseLoaded(steps.get(i)));
            } else if (steps.get(i) instanceof Step.Call call) {
                boolean isCulprit = isCulprit(steps, i);
                if (target.level() != Level.ARC && i + 1 < steps.size() && call.isAcceptedBy(steps.get(i + 1))) {
                    Step.Call accepting = (Step.Call) steps.get(++i);
                    statements.addAll(Collections.nCopies(takesTurns ? 2 : 0, TURN));
                    statements.addAll(call(
                            isCulprit ? call : accepting,
                            calls.pair(call, accepting),
                            isCulprit || isCulprit(steps, i),
                            inSequence,
                            false));
                } else {
                    statements.addAll(call(call, calls.of(call), isCulprit, inSequence, isReleaseLoaded(steps, i + 1)));
                }
            }
        }
        return statements;
    }

    private static boolean isReleaseLoaded(List<Step> steps, int position) {
        return position < steps.size()
                && steps.get(position) instanceof Step.Call call
                && call.op() == Op.RELEASE_LOADED;
    }

    private List<String> releaseLoaded(Step step) {
        String loaded = results.get(results.size() - 1);
        String turn = takesTurns ? TURN + " " : "";
        List<String> statements =
                new ArrayList<>(List.of("if (" + loaded + ") { " + turn + calls.releaseOf(loaded) + "; " + turn + "}"));
        if (symptom.after() != null && symptom.after().line() == step.line()) {
            statements.addAll(checks());
        }
        return statements;
    }

    private String arm(Step.Hook hook) {
        String function = names.unique(Words.of(hook.callback()) + "_of_" + hook.object());
        functions.add(new Function(function, block(hook.body(), false)));
        return names.object(hook.object()) + ".on_" + Words.of(hook.callback()) + " = " + function + ";";
    }

    /** A thread's {@code xN} is so many equal calls, and the clean-up may make the same call twice. */
    private boolean isCulprit(List<Step> steps, int position) {
        return steps.get(position).equals(symptom.after()) && steps.lastIndexOf(steps.get(position)) == position;
    }

    private List<String> call(
            Step.Call call, String invocation, boolean isCulprit, boolean inSequence, boolean isGivenBack) {
        String answer = answers.getOrDefault(call, "");
        boolean compared = !answer.isEmpty()
                && call.op().answer().showsState()
                && (symptom.sign() instanceof Symptom.SameResults
                        || (isCulprit && symptom.sign() instanceof Symptom.SameResult));
        boolean gains = loops() && !isGivenBack && Footprint.of(call).resultGain() > 0;
        boolean isKept = gains && !inSequence && call.op().answer() == Answer.VALUE;
        String expression = gains && !isKept ? "gain(" + invocation + ")" : invocation;

        List<String> statements = new ArrayList<>(takesTurns ? List.of(TURN) : List.of());
        if (isCulprit) {
            tally().ifPresent(tally -> statements.add(tally + " = 0;"));
        }
        if (compared || isKept || isGivenBack || (isCulprit && symptom.sign() instanceof Symptom.SameResult)) {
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
        if (watchesSlots() && call.op() == Op.DESTROY_WEAK) {
            statements.add("end_slot(" + names.of(Operand.SLOT, call.subject()) + ");");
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
        return condition().map(holds -> "CHECK(" + holds + ", " + message + ");").stream()
                .toList();
    }

    /** What holds once the defect is mended, if the symptom shows after one call. */
    private Optional<String> condition() {
        if (symptom.sign() instanceof Symptom.SameResult) {
            return Optional.of("!(" + sameResults.get(sameResults.size() - 1) + ")");
        } else if (symptom.sign() instanceof Symptom.DiedEarly early) {
            return Optional.of(names.object(early.object()) + ".deallocs == 0");
        } else if (symptom.sign() instanceof Symptom.StillAlive late) {
            return Optional.of(names.object(late.object()) + ".deallocs > 0");
        }
        return tally().map(tally ->
                tally + (symptom.sign() instanceof Symptom.SentTooSeldom sent ? " >= " + sent.times() : " == 0"));
    }

    /** What counts the messages or moves that the symptom is about, if it is about any. */
    private Optional<String> tally() {
        if (symptom.sign() instanceof Symptom.SentTooSeldom sent) {
            return Optional.of(tally(sent.object(), sent.selector()));
        }
        return symptom.sign() instanceof Symptom.Moved moved
                ? Optional.of(tally(moved.object(), Selector.MOVE_TO_HEAP))
                : Optional.empty();
    }

    private String tally(String object, Selector selector) {
        return names.object(object)
                + (selector == Selector.MOVE_TO_HEAP ? ".moves" : ".messages[ARCCHECK_SENT_" + selector.name() + "]");
    }
}
