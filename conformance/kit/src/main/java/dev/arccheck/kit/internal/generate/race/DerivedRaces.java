package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Batch;
import dev.arccheck.kit.internal.generate.BatchContext;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.Sizes;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Races derived from what the target is seen to do. Generated traces are run, and each call that reaches a new place in
 * the target's code becomes an {@link Opening}. Each of those is then raced against every operation.
 *
 * @param traces how many to watch
 */
record DerivedRaces(long seed, int traces) implements Batch {
    private static final int OPENINGS_IN_BATCH = 8;

    /** An association's policy makes a different operation in all but name. The forms of a setter are one, and only code of their own tells them apart. */
    private static List<Object> operation(Call call) {
        return switch (call.op()) {
            case SET_ASSOCIATED -> List.of(call.op(), call.policy());
            case SET_PROPERTY_OPTIMIZED -> List.of(Op.SET_PROPERTY);
            case RETAIN_BLOCK -> List.of(Op.BLOCK_COPY);
            default -> List.of(call.op());
        };
    }

    @Override
    public void run(BatchContext context) {
        SplittableRandom random = new SplittableRandom(seed);
        Map<List<Object>, BitSet> visited = new HashMap<>();
        Set<Opening> openings = new LinkedHashSet<>();
        List<Op> operations = Rivals.operations(context.target()).stream()
                .filter(op -> op.parts().isEmpty())
                .toList();
        // The shortest traces go first, since they leave the least to cut.
        for (List<Step> steps : Stream.concat(
                        random.longs(traces).mapToObj(next -> Generator.brief(context.target(), next)),
                        Sizes.small(context.target()))
                .map(Opening::usableStart)
                .sorted(Comparator.comparing(List::size))
                .toList()) {
            Iterator<BitSet> reached = context.sitesReached(steps).iterator();
            for (int step = 0; step < steps.size() && reached.hasNext(); step++) {
                if (steps.get(step) instanceof Call call) {
                    BitSet fresh = reached.next();
                    BitSet before = visited.computeIfAbsent(operation(call), unused -> new BitSet());
                    fresh.andNot(operations.contains(call.op()) ? before : fresh);
                    before.or(fresh);
                    openings.addAll(openingsFor(fresh, steps, step, context));
                }
            }
        }
        Races.inBatches(List.copyOf(openings), OPENINGS_IN_BATCH)
                .forEach(some -> context.later(new OpeningPairs(some, random.nextLong())));
    }

    @Override
    public boolean onlyPlans() {
        return true;
    }

    /** The calls of one step that first reach each of the sites, with their set-ups cut down. */
    private static List<Opening> openingsFor(BitSet sites, List<Step> steps, int step, BatchContext context) {
        List<Opening> openings = new ArrayList<>();
        while (!sites.isEmpty()) {
            Call whole = (Call) steps.get(step);
            long tooFew = 0;
            long enough = whole.times();
            while (enough - tooFew > 1) {
                long times = (tooFew + enough) / 2;
                if (!sites.intersects(reachedBy(new Opening(steps.subList(0, step), whole.times(times)), context))) {
                    tooFew = times;
                } else {
                    enough = times;
                }
            }
            Opening opening = Opening.at(steps, step, enough);
            BitSet reached = reachedBy(opening, context);
            reached.and(sites);
            if (reached.isEmpty()) {
                break;
            }
            sites.andNot(reached);
            openings.add(cut(opening, reached, context));
        }
        return openings;
    }

    /** Takes steps out of the set-up, in ever smaller runs, for as long as the call still reaches the sites. */
    private static Opening cut(Opening whole, BitSet sites, BatchContext context) {
        Opening opening = whole;
        for (int length = Integer.highestOneBit(whole.setUp().size()); length > 0; length /= 2) {
            for (int to = opening.setUp().size(); to >= length; to -= length) {
                List<Step> setUp = new ArrayList<>(opening.setUp());
                setUp.subList(to - length, to).clear();
                Opening shorter = new Opening(setUp, opening.call());
                if (context.target().runnable(Trace.of(shorter.steps())).isPresent()
                        && sites.stream().allMatch(reachedBy(shorter, context)::get)) {
                    opening = shorter;
                }
            }
        }
        return opening;
    }

    private static BitSet reachedBy(Opening opening, BatchContext context) {
        List<Step> steps = opening.steps();
        List<BitSet> reached = context.sitesReached(steps);
        return reached.size() < steps.stream().filter(Call.class::isInstance).count()
                ? new BitSet()
                : reached.get(reached.size() - 1);
    }
}
