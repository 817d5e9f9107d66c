package dev.arccheck.kit.internal.shrink;

import dev.arccheck.kit.internal.generate.ValidSteps;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rewrites a trace at its steps, which are numbered in the order of the text. */
final class Edit {
    private static final int MOST_REPAIRS = 16;

    private final BiFunction<Integer, Step, List<Step>> change;
    private int next;

    private Edit(BiFunction<Integer, Step, List<Step>> change) {
        this.change = change;
    }

    /** Replaces each step by what {@code change} makes of its number and of the step, with its blocks already rewritten. */
    static Trace each(Trace trace, BiFunction<Integer, Step, List<Step>> change) {
        return trace.withSteps(new Edit(change).block(trace.steps()));
    }

    static Trace replace(Trace trace, int number, List<? extends Step> replacement) {
        return each(trace, (i, step) -> i == number ? List.copyOf(replacement) : List.of(step));
    }

    static Trace drop(Trace trace, BiPredicate<Integer, Step> unwanted) {
        return each(trace, (i, step) -> unwanted.test(i, step) ? List.of() : List.of(step));
    }

    /** The trace with any one step replaced by one of its options. */
    static Stream<Trace> eachReplaced(Trace trace, Function<Step, List<List<Step>>> options) {
        List<Step> steps = trace.allSteps();
        return IntStream.range(0, steps.size())
                .boxed()
                .flatMap(i -> options.apply(steps.get(i)).stream().map(others -> replace(trace, i, others)));
    }

    static Stream<Trace> droppedSteps(Trace trace) {
        return IntStream.range(0, trace.allSteps().size()).mapToObj(number -> replace(trace, number, List.of()));
    }

    /** Drops every step that mentions one of the names. */
    static Trace dropNames(Trace trace, Collection<String> unwanted) {
        return drop(trace, (i, step) -> !Collections.disjoint(unwanted, names(step)));
    }

    /** The stems of all the trace's names, in order of first appearance. */
    static List<String> names(Trace trace) {
        return trace.allSteps().stream()
                .flatMap(step -> names(step).stream())
                .distinct()
                .toList();
    }

    /** Drops what has become invalid, and cuts a release down to what is owned. */
    static Trace repair(Trace trace) {
        return repairAtTopLevel(trace.isConcurrent() ? repairByLine(trace) : trace);
    }

    /** Validity names one line at a time, so this gives up after a few. */
    private static Trace repairByLine(Trace trace) {
        Trace repaired = dropNames(trace, unmade(trace));
        for (int left = MOST_REPAIRS; left > 0; left--) {
            try {
                ValidTrace.of(repaired);
                break;
            } catch (InvalidTraceException invalid) {
                repaired = each(
                        repaired,
                        (i, step) -> step.line() != invalid.line()
                                ? List.of(step)
                                : step instanceof Step.Call call && call.times() > 1
                                        ? List.of(call.times(call.times() / 2))
                                        : List.of());
            }
        }
        return repaired;
    }

    /** The objects, slots and pools that are used, and that no step makes. */
    private static Set<String> unmade(Trace trace) {
        Set<String> names = new HashSet<>();
        forEachName(trace, (name, kind) -> {
            if (kind.isObject() || kind == Operand.SLOT || kind == Operand.POOL) {
                names.add(stem(name));
            }
        });
        for (Step step : trace.allSteps()) {
            if (step instanceof Step.Call call
                    && (call.op().signature().contains(Operand.NEW_OBJECT)
                            || Footprint.of(call.op()).opensSlot()
                            || Footprint.of(call.op()).pushes())) {
                names.remove(stem(call.subject()));
            }
        }
        return names;
    }

    private static Trace repairAtTopLevel(Trace trace) {
        ValidSteps valid = new ValidSteps(needs -> true);
        for (Step step : trace.steps()) {
            if (!valid.offer(List.of(step)) && step instanceof Step.Call call && call.op() == Op.RELEASE) {
                long owned = valid.validity().owned(call.subject());
                boolean unused = owned > 0 && valid.offer(List.of(call.times(Math.min(owned, call.times()))));
            }
        }
        return trace.withSteps(valid.steps());
    }

    /** Renames operands, hooks' objects and expected results. An indexed name is renamed by its stem. */
    static Trace rename(Trace trace, UnaryOperator<String> renamer) {
        UnaryOperator<String> byStem =
                name -> renamer.apply(stem(name)) + name.substring(stem(name).length());
        return each(trace, (i, step) -> {
            if (step instanceof Step.Hook hook) {
                return List.of(new Step.Hook(hook.callback(), byStem.apply(hook.object()), hook.body(), hook.line()));
            }
            if (!(step instanceof Step.Call call)) {
                return List.of(step);
            }
            List<String> operands = new ArrayList<>(call.operands());
            for (int position = 0; position < operands.size(); position++) {
                if (call.names(position)) {
                    operands.set(position, byStem.apply(operands.get(position)));
                }
            }
            String expected = call.expected();
            return List.of(call.withOperands(operands)
                    .expecting(expected == null || call.op() == Op.EXPECT ? expected : byStem.apply(expected)));
        });
    }

    /** Visits the names that calls mention, in the order of the text. */
    static void forEachName(Trace trace, BiConsumer<String, Operand> visitor) {
        Trace.walk(trace.steps(), step -> {
            if (step instanceof Step.Call call) {
                IntStream.range(0, call.operands().size())
                        .filter(call::names)
                        .forEach(i -> visitor.accept(call.operand(i), call.op().operand(i)));
            }
        });
    }

    /** A block's own calls, less those on indexed names, in a group for each operation. */
    static Collection<List<Step.Call>> callsByOperation(List<Step> block) {
        return block.stream()
                .filter(step -> step instanceof Step.Call && !isIndexed(step))
                .map(Step.Call.class::cast)
                .collect(Collectors.groupingBy(Step.Call::op, TreeMap::new, Collectors.toList()))
                .values();
    }

    static String stem(String name) {
        int bracket = name.indexOf('[');
        return bracket < 0 ? name : name.substring(0, bracket);
    }

    static boolean isIndexed(Step step) {
        return step instanceof Step.Call call && call.operands().stream().anyMatch(name -> name.endsWith("]"));
    }

    /** The stems of the names that a step's own line mentions. */
    static List<String> names(Step step) {
        if (step instanceof Step.Call call) {
            return IntStream.range(0, call.operands().size())
                    .filter(call::names)
                    .mapToObj(i -> stem(call.operand(i)))
                    .toList();
        }
        return step instanceof Step.Hook hook ? List.of(stem(hook.object())) : List.of();
    }

    private List<Step> block(List<Step> steps) {
        List<Step> result = new ArrayList<>(steps.size());
        for (Step step : steps) {
            int number = next++;
            List<List<Step>> blocks = new ArrayList<>();
            step.blocks().forEach(block -> blocks.add(block(block)));
            result.addAll(change.apply(number, step.withBlocks(blocks)));
        }
        return result;
    }
}
