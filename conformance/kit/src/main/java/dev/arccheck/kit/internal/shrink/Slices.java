package dev.arccheck.kit.internal.shrink;

import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The parts of a trace that bear on one call. They are tried smallest first, which takes a long trace most of the way
 * in a few runs, and matters most when each run that fails is a hang.
 */
final class Slices {
    private static final int MOST_HOPS = 4;

    private Slices() {}

    /** The steps that mention only the call's own names, then also the names that those meet, and so on outward. */
    static Stream<Trace> around(Trace trace, Step.Call culprit) {
        Trace cut = upTo(trace, culprit.line());
        Set<String> pools = new HashSet<>();
        Edit.forEachName(cut, (name, kind) -> {
            if (kind == Operand.POOL) {
                pools.add(Edit.stem(name));
            }
        });
        Set<String> start = new HashSet<>(Edit.names(culprit));
        Stream<Trace> near = Stream.iterate(start, names -> widen(cut, names))
                .limit(MOST_HOPS)
                .distinct()
                .map(names -> withOnly(cut, name -> names.contains(name) || pools.contains(name)));
        return Stream.of(near, firstNames(trace), Stream.of(cut)).flatMap(Function.identity());
    }

    /**
     * The steps on the first few names of a long trace, and then on more and more. A defect that depends on addresses
     * shows by chance, so these keep the steps after the call as well: each is one more chance.
     */
    private static Stream<Trace> firstNames(Trace trace) {
        List<String> names = trace.isConcurrent() || trace.size() <= Candidates.LONG ? List.of() : Edit.names(trace);
        return Stream.iterate(2, count -> count <= names.size() / 2, count -> count + 1 + count / 8)
                .map(count -> withOnly(trace, Set.copyOf(names.subList(0, count))::contains));
    }

    private static Trace withOnly(Trace trace, Predicate<String> isKept) {
        return Edit.repair(
                Edit.drop(trace, (i, step) -> !Edit.names(step).stream().allMatch(isKept)));
    }

    /** A call at top level cannot depend on what follows it. */
    private static Trace upTo(Trace trace, int line) {
        for (int i = 0; i < trace.steps().size(); i++) {
            if (trace.steps().get(i).line() == line) {
                return trace.withSteps(trace.steps().subList(0, i + 1));
            }
        }
        return trace;
    }

    private static Set<String> widen(Trace trace, Set<String> names) {
        Set<String> wider = new HashSet<>(names);
        Trace.walk(trace.steps(), step -> {
            List<String> mentioned = Edit.names(step);
            boolean holdsOne = step instanceof Step.Hook hook
                    && hook.body().stream().anyMatch(inner -> !Collections.disjoint(names, Edit.names(inner)));
            if (holdsOne || !Collections.disjoint(names, mentioned)) {
                wider.addAll(mentioned);
            }
        });
        return wider;
    }
}
