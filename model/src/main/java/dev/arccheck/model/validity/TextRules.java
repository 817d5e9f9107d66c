package dev.arccheck.model.validity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What must hold of each step as it is written, whether or not it ever runs. */
final class TextRules {
    private final Map<String, Operand> kinds = new HashMap<>();
    /** For each name, the object in whose onInitialize block it first stands, or nothing. */
    private final Map<String, String> scopes = new HashMap<>();

    private final Reliances reliances;
    private String scope = "";
    private final Set<String> literals = new HashSet<>();
    private final Set<String> owners = new HashSet<>();
    private long calls;
    private boolean sawParallel;
    private boolean sawMisuse;
    private boolean followsLoadInThread;

    TextRules(Reliances reliances) {
        this.reliances = reliances;
    }

    /** Checks a top-level step and all inside it. */
    void check(Step step) {
        scope = step instanceof Step.Hook hook && hook.callback() == Callback.INITIALIZE ? hook.object() : "";
        check(step, 0);
    }

    /** Only objc4 says when +initialize runs. That cannot matter to a block which shares no name with the rest. */
    private void noteScope(String name) {
        if (!requireNonNullElse(scopes.putIfAbsent(name, scope), scope).equals(scope)) {
            reliances.needObjc4();
        }
    }

    private void check(Step step, int depth) {
        try {
            if (step instanceof Step.Call call) {
                call(call, depth);
            } else if (step instanceof Step.Parallel parallel) {
                parallel(parallel, depth);
            } else if (step instanceof Step.Hook hook && depth > 0) {
                noteScope(hook.object());
            }
            Refusal.MISUSE.unless(
                    !sawMisuse || !sawParallel, () -> "misuse is defined only in a trace with no parallel block");
        } catch (Undefined undefined) {
            throw new InvalidTraceException(step.line(), requireNonNull(undefined.getMessage()));
        }
        for (List<Step> block : step.blocks()) {
            followsLoadInThread = false;
            for (Step inner : block) {
                check(inner, depth + 1);
                followsLoadInThread =
                        step instanceof Step.Parallel && inner instanceof Step.Call call && call.loadsReference();
            }
        }
        followsLoadInThread = false;
    }

    private void call(Step.Call call, int depth) {
        for (int i = 0; i < call.operands().size(); i++) {
            if (call.names(i)) {
                declare(call.operand(i), call.op().operand(i));
                if (call.op().operand(i) != Operand.KEY) {
                    noteScope(call.operand(i));
                }
            }
        }
        Refusal.PARALLEL.unless(
                call.op() != Op.RELEASE_LOADED || followsLoadInThread,
                () -> call.op()
                        + " belongs in a thread, just after one loadWeakRetained or one getIvar of a weak ivar");
        // Even in a block that never runs, since the clean-up undoes each preset and association in the text.
        Refusal.TOP_LEVEL_ONLY.unless(
                depth == 0 || !Footprint.of(call.op()).presets(),
                () -> call.op() + " cannot stand inside a callback or a thread");
        if (call.op() == Op.SET_ASSOCIATED || Footprint.of(call.op()).makesLiteral()) {
            (call.op() == Op.SET_ASSOCIATED ? owners : literals).add(call.subject());
            Refusal.WRONG_KIND.unless(
                    !owners.contains(call.subject()) || !literals.contains(call.subject()),
                    () -> call.subject() + " belongs to the blocks runtime, and cannot have associations");
        }
        calls += call.times();
        Refusal.LIMIT.unless(
                calls <= Limits.CALLS,
                () -> "the trace passes the limit of " + Limits.CALLS + " calls here, with each xN multiplied out");
        sawMisuse |= call.misuse();
    }

    private void parallel(Step.Parallel parallel, int depth) {
        Refusal.PARALLEL.unless(!sawParallel, () -> "a trace has at most one parallel block");
        sawParallel = true;
        Refusal.PARALLEL.unless(depth == 0, () -> "a parallel block cannot stand inside a callback");
        Refusal.PARALLEL.unless(
                !parallel.threads().isEmpty() && parallel.threads().size() <= Limits.THREADS,
                () -> "a parallel block has 1 to " + Limits.THREADS + " threads");
        for (List<Step> thread : parallel.threads()) {
            Refusal.LIMIT.unless(
                    thread.size() <= Limits.THREAD_STEPS,
                    () -> "a thread passes the limit of " + Limits.THREAD_STEPS + " steps");
            long threadCalls = thread.stream()
                    .mapToLong(step -> step instanceof Step.Call call ? call.times() : 1)
                    .sum();
            if (thread.size() > Limits.SHORT_THREAD_STEPS || threadCalls > Limits.SHORT_THREAD_CALLS) {
                reliances.needLongThreads();
            }
            Refusal.LIMIT.unless(
                    threadCalls <= Limits.THREAD_CALLS,
                    () -> "a thread passes the limit of " + Limits.THREAD_CALLS
                            + " calls, with each xN multiplied out");
        }
    }

    private void declare(String name, Operand position) {
        Operand kind = position.isObject() ? Operand.OBJECT : position;
        Operand earlier = requireNonNullElse(kinds.putIfAbsent(name, kind), kind);
        Refusal.NAME.unless(
                earlier == kind,
                () -> name + " is the name of " + noun(earlier) + ", but " + noun(kind) + " belongs here");
    }

    private static String noun(Operand kind) {
        return (kind == Operand.OBJECT ? "an " : "a ") + Words.of(kind);
    }
}
