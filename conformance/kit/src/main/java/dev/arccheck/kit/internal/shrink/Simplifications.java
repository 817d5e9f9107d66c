package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plainer steps that may do what a step does for its failure. Any that does not is soon rejected. */
final class Simplifications {
    private Simplifications() {}

    /** The trace with any one step made plainer. */
    static Stream<Trace> of(Trace trace) {
        List<String> objects = objects(trace);
        return Edit.eachReplaced(trace, step -> of(step, objects));
    }

    /** The trace with any one call exchanged for one that also retains, for a push, or for its own retain or copy. Each may spare another step. */
    static Stream<Trace> exchanges(Trace trace) {
        return Stream.concat(poolExchanges(trace), Edit.eachReplaced(trace, Simplifications::withoutStore));
    }

    /** A store that owns its value, as just its retain, or its copy if that is of a block. What it really does comes last. */
    static List<List<Step>> withoutStore(Step step) {
        if (!(step instanceof Call call)) {
            return List.of();
        }
        return owningWrite(call).stream()
                .flatMap(write -> (call.policy().copies() ? Stream.of(Op.RETAIN, Op.BLOCK_COPY) : Stream.of(Op.RETAIN))
                        .map(op -> List.<Step>of(Call.of(op, write.value()).at(call.line()))))
                .toList();
    }

    /** What the call stores, if it does so under a policy that owns the value. */
    static Optional<Footprint.Write> owningWrite(Call call) {
        return call.op().signature().contains(Operand.POLICY) && call.policy().owns()
                ? Footprint.of(call).write()
                : Optional.empty();
    }

    private static Stream<Trace> poolExchanges(Trace trace) {
        return Edit.eachReplaced(
                trace,
                step -> !(step instanceof Call call) || !call.op().usesPools()
                        ? List.of()
                        : Stream.concat(
                                        Stream.of(Call.of(Op.PUSH, "fresh")),
                                        objects(trace).stream()
                                                .map(object -> Call.of(Op.RETAIN_AUTORELEASE, object)
                                                        .times(call.times())))
                                .map(List::<Step>of)
                                .toList());
    }

    /** The trace without any one trait. */
    static Stream<Trace> withoutTraits(Trace trace) {
        return Edit.eachReplaced(
                trace,
                step -> !(step instanceof Call call)
                        ? List.of()
                        : call.traits().stream()
                                .map(trait -> {
                                    List<String> operands = new ArrayList<>(call.operands());
                                    operands.remove(operands.lastIndexOf(Words.of(trait)));
                                    return List.<Step>of(call.withOperands(operands));
                                })
                                .toList());
    }

    /** The trace with any one trait, policy, key or value made plainer, but with no object in place of another. */
    static Stream<Trace> withPlainerModifiers(Trace trace) {
        return Edit.eachReplaced(
                trace,
                step -> step instanceof Call call
                        ? withPlainerWords(call, List.of()).stream()
                                .map(List::<Step>of)
                                .toList()
                        : List.of());
    }

    private static List<String> objects(Trace trace) {
        List<String> objects = new ArrayList<>();
        Edit.forEachName(trace, (name, kind) -> {
            if (kind == Operand.NEW_OBJECT) {
                objects.add(name);
            }
        });
        return objects;
    }

    private static List<List<Step>> of(Step step, List<String> objects) {
        List<List<Step>> options = new ArrayList<>();
        if (step instanceof Call call) {
            ofCall(call, objects).forEach(plainer -> options.add(List.of(plainer)));
        } else if (step instanceof Step.Repeat repeat) {
            if (repeat.body().size() == 1
                    && repeat.body().get(0) instanceof Call call
                    && call.op().repeats()) {
                options.add(List.of(call.times(Math.min(Limits.TIMES, call.times() * repeat.count()))));
            }
        } else {
            options.add(step.blocks().stream().flatMap(List::stream).toList());
        }
        if (step instanceof Step.Parallel parallel) {
            options.addAll(outOfThreads(parallel));
        }
        options.addAll(inDealloc(step));
        return options;
    }

    /** A destructor's steps, in the dealloc method. */
    static List<List<Step>> inDealloc(Step step) {
        return step instanceof Step.Hook hook && hook.callback() == Callback.DESTRUCT
                ? List.of(List.of(new Step.Hook(Callback.DEALLOC, hook.object(), hook.body(), hook.line())))
                : List.of();
    }

    private static List<Call> ofCall(Call call, List<String> objects) {
        List<Call> options = new ArrayList<>();
        Call plain = Call.of(call.op()).withOperands(call.operands()).times(call.times());
        for (Op op : Op.values()) {
            if (op.compareTo(call.op()) < 0 && call.expected() == null) {
                onOperands(op, plain, objects, options);
            }
        }
        if (call.misuse()) {
            options.add(plain);
        }
        if (call.op() == Op.ALLOC_BESIDE) {
            options.add(Call.of(Op.ALLOC, call.subject()).withTraits(call.traits()));
        }
        if (call.op().accessesProperty()) {
            String ivar = Words.of(Ivars.Kind.STRONG);
            options.add(
                    call.op().answers()
                            ? Call.of(Op.GET_IVAR, call.subject(), ivar)
                            : Call.of(Op.SET_IVAR, call.subject(), ivar, call.operand(1)));
        }
        options.addAll(withPlainerWords(call, objects));
        return options;
    }

    private static List<Call> withPlainerWords(Call call, List<String> objects) {
        List<Call> options = new ArrayList<>();
        for (int i = 0; i < call.operands().size(); i++) {
            for (String word : plainerWords(call.op().operand(i), objects)) {
                List<String> operands = new ArrayList<>(call.operands());
                operands.set(i, word);
                operands.remove("");
                options.add(call.withOperands(operands));
            }
        }
        return options;
    }

    /** An earlier operation, given this call's operands where they are of the right kind, and any object where none is. */
    private static void onOperands(Op op, Call call, List<String> objects, List<Call> options) {
        if (op.signature().equals(call.op().signature()) && (op.repeats() || call.times() == 1)) {
            options.add(call.withOp(op));
        }
        List<Operand> wanted =
                op.signature().stream().filter(kind -> kind != Operand.TRAITS).toList();
        if (wanted.isEmpty()
                || wanted.size() > 2
                || wanted.contains(Operand.COUNT)
                || call.operands().isEmpty()) {
            return;
        }
        long times = op.repeats() ? call.times() : 1;
        Operand first = call.op().operand(0);
        boolean sameSubject = wanted.get(0) == first || (wanted.get(0) == Operand.VALUE && first == Operand.OBJECT);
        if (wanted.size() == 1 && sameSubject) {
            options.add(Call.of(op, call.subject()).times(times));
        } else if (wanted.size() == 1 && first != Operand.NEW_OBJECT && (op == Op.RETAIN || op == Op.RELEASE)) {
            objects.forEach(object -> options.add(Call.of(op, object).times(times)));
        } else if (wanted.size() == 2 && sameSubject && wanted.get(1) == Operand.VALUE) {
            plainerWords(Operand.VALUE, objects).forEach(value -> options.add(Call.of(op, call.subject(), value)));
        }
    }

    private static List<String> plainerWords(Operand kind, List<String> objects) {
        return switch (kind) {
            case VALUE -> Stream.concat(Stream.of(Words.NIL), objects.stream()).toList();
            case OBJECT -> objects;
            case KEY -> List.of("k");
            case POLICY -> Stream.of(Policy.values()).map(Words::of).toList();
            case TRAITS -> List.of("", Words.of(Trait.RAW), Words.of(Trait.DESTRUCTOR), Words.of(Trait.CUSTOM));
            case NEW_OBJECT, SLOT, VARIABLE, STRUCT, POOL, IVAR, COUNT -> List.of();
        };
    }

    /** The trace with any one preset replaced by the retains and releases that it stands for, on each layout that there is. */
    static Stream<Trace> withoutPresets(Trace trace) {
        return Edit.eachReplaced(trace, step -> CanonicalForm.isPreset(step) ? withoutPreset((Call) step) : List.of());
    }

    /** The trace with every ivar turned into a slot or a variable of its own. */
    static Stream<Trace> withoutIvars(Trace trace) {
        Set<String> initialized = new HashSet<>();
        return Stream.of(Edit.each(trace, (i, step) -> {
            if (!(step instanceof Call call) || !call.op().signature().contains(Operand.IVAR)) {
                return List.of(step);
            }
            String name = call.operand(1) + "_" + call.subject();
            boolean weak = call.ivar() == Ivars.Kind.WEAK;
            return List.of(
                    call.op() == Op.GET_IVAR
                            ? Call.of(weak ? Op.LOAD_WEAK_RETAINED : Op.LOAD_STRONG, name)
                            : Call.of(
                                    !weak ? Op.STORE_STRONG : initialized.add(name) ? Op.INIT_WEAK : Op.STORE_WEAK,
                                    name,
                                    call.operand(2)));
        }));
    }

    private static List<List<Step>> withoutPreset(Call preset) {
        List<List<Step>> options = new ArrayList<>();
        Call retain = Call.of(Op.RETAIN, preset.subject());
        for (long overshoot : Stream.concat(
                        Stream.of(0L), Stream.of(Architecture.values()).map(one -> 2 * one.rcHalf()))
                .distinct()
                .toList()) {
            long up = preset.count() - 1 + overshoot;
            if (up > 0 && up <= Limits.TIMES) {
                options.add(
                        overshoot == 0
                                ? List.of(retain.times(up))
                                : List.of(
                                        retain.times(up),
                                        retain.withOp(Op.RELEASE).times(overshoot)));
            }
        }
        return options;
    }

    /** The block with one thread's first step moved before it, or its last step after it. */
    private static List<List<Step>> outOfThreads(Step.Parallel parallel) {
        List<List<Step>> options = new ArrayList<>();
        for (int i = 0; i < parallel.threads().size(); i++) {
            List<Step> thread = parallel.threads().get(i);
            int last = thread.size() - 1;
            if (last >= 0) {
                options.add(List.of(thread.get(0), withThread(parallel, i, thread.subList(1, last + 1))));
                options.add(List.of(withThread(parallel, i, thread.subList(0, last)), thread.get(last)));
            }
        }
        return options;
    }

    private static Step withThread(Step.Parallel parallel, int index, List<Step> steps) {
        List<List<Step>> threads = new ArrayList<>(parallel.threads());
        threads.set(index, steps);
        return parallel.withBlocks(threads);
    }
}
