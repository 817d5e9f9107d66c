package dev.arccheck.natives.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.order.Finding;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Offers the histories of one program to the judge, each with what its memory orders show. */
final class Histories {
    private static final String UNFOLLOWED =
            "a dealloc may be ordered by assembly or by a library that is not instrumented, which the driver cannot follow";

    private record Unordered(List<Event> history, Exploration exploration) {}

    private final boolean logsMemory;
    private final boolean seeksRelaxations;
    private final Predicate<List<Event>> acceptable;
    private final List<Alternative> alternatives = new ArrayList<>();
    private History last = History.of(List.of());
    private long count;
    private @Nullable Unordered unordered;
    private boolean isUndecided;

    Histories(boolean logsMemory, Effort effort, Predicate<List<Event>> acceptable) {
        this.logsMemory = logsMemory;
        seeksRelaxations = effort instanceof Sampling sampling && sampling.seeksRelaxations();
        this.acceptable = acceptable;
    }

    long count() {
        return count;
    }

    /** So many runs gave a history that had been sent before. Returns whether to go on. */
    boolean repeat(long runs) {
        for (long left = runs; left > 0; left--) {
            count++;
            if (!acceptable.test(last)) {
                return false;
            }
        }
        return true;
    }

    /** Gives nothing unless the history is rejected. One with a stale read that the memory model forbids is no history at all. */
    Optional<Exploration> offer(Reply reply) {
        List<Event> events = reply.events();
        String words = reply.schedule();
        if (logsMemory) {
            OrderChecker orders = reply.orders(seeksRelaxations).orElse(null);
            if (orders == null) {
                return Optional.empty();
            }
            Optional<Schedule> taken = Schedule.parse(words);
            words = taken.isPresent()
                    ? taken.get().relaxedBy(orders.relaxations()).words()
                    : words;
            taken.map(orders::alternatives).ifPresent(alternatives::addAll);
            isUndecided |= orders.isUndecided();
            Finding finding = unordered == null ? orders.failure().orElse(null) : null;
            if (finding != null) {
                unordered = new Unordered(
                        orders.upTo(finding, events),
                        new Exploration(
                                0,
                                reply.switches().stream()
                                        .filter(place -> place.position() <= finding.position())
                                        .toList(),
                                words));
            }
            events = orders.annotated(events);
        }
        count++;
        last = History.of(events);
        return acceptable.test(last)
                ? Optional.empty()
                : Optional.of(new Exploration(count, reply.switches(), words).withStacks(reply.callStacks()));
    }

    /**
     * There are no more. A wrong result says more than the missing order behind it, so only now is that offered.
     *
     * @param gap why the runner left some out, if it did
     * @throws Undecided if no order is missing, and there is a gap
     */
    Exploration finish(Reach reach, @Nullable String gap) {
        if (unordered != null && !acceptable.test(unordered.history())) {
            return unordered.exploration().after(count + 1);
        } else if (gap != null || isUndecided) {
            throw new Undecided(requireNonNullElse(gap, UNFOLLOWED));
        }
        return Exploration.of(count).with(reach.with(alternatives));
    }
}
