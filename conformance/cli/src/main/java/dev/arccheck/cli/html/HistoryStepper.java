package dev.arccheck.cli.html;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Moments;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.model.monitor.Holdings;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Claim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the target did in a failing run, in that run's own schedule, with who holds each reference by the contract. */
final class HistoryStepper {
    private static final int MOST_OBJECTS = 6;
    private static final int MOST_SLOTS = 12;
    private static final int MOST_IN_POOL = 8;
    private static final int MOST_POOLS = 4;
    private static final Holdings NOTHING = new Holdings(Map.of(), Map.of(), List.of());

    private HistoryStepper() {}

    /** A long run shows only its end. One whose start is lost, or that has no history, has no stepper. */
    static Optional<StepperView> of(Failure failure, Claim claim, int mostFrames) {
        List<Moments.Moment> all = Moments.of(failure);
        if (all.isEmpty() || failure.mayBeAbridged() || mostFrames <= 0) {
            return Optional.empty();
        }
        List<Moments.Moment> shown = all.subList(Math.max(0, all.size() - mostFrames), all.size());
        Map<Integer, Holdings> states = Monitor.holdings(
                failure.history(),
                claim,
                shown.stream().map(Moments.Moment::position).collect(toSet()));
        List<StepperView.FrameView> frames = new ArrayList<>();
        Holdings before = NOTHING;
        for (Moments.Moment moment : shown) {
            Holdings now = requireNonNull(states.get(moment.position()));
            frames.add(frame(
                    moment,
                    before,
                    now,
                    frames.size() == shown.size() - 1 ? failure.violation().expected() : null));
            before = now;
        }
        String caption =
                "The calls and results are the target's. The references, slots and pools are what the contract makes of them."
                        + (shown.size() < all.size()
                                ? " The first " + Text.count(all.size() - shown.size(), "step") + " are left out."
                                : "");
        return Optional.of(new StepperView(
                caption,
                Listing.of(failure).stream().map(StepperView.SourceLine::of).toList(),
                frames,
                List.of(),
                frames.size() - 1,
                true));
    }

    private static StepperView.FrameView frame(
            Moments.Moment moment, Holdings before, Holdings now, @Nullable String expected) {
        List<String> objects = someOf(now.objects(), before.objects(), MOST_OBJECTS);
        Map<String, String> slots = new LinkedHashMap<>(now.slots());
        slots.keySet().retainAll(someOf(now.slots(), before.slots(), MOST_SLOTS));
        int unseen = now.objects().size() - objects.size() + now.slots().size() - slots.size();
        return new StepperView.FrameView(
                moment.key(),
                moment.title(),
                Stream.concat(
                                moment.notes().stream(),
                                Stream.ofNullable(expected).map(words -> "expected: " + Text.line(words)))
                        .toList(),
                objects.stream()
                        .map(name -> card(
                                name,
                                before.objects().get(name),
                                requireNonNull(now.objects().get(name))))
                        .toList(),
                slots.isEmpty()
                        ? null
                        : WeakDiagram.of(
                                slots,
                                slot -> !Objects.equals(
                                        slots.get(slot), before.slots().get(slot))),
                now.pools().stream()
                        .skip(Math.max(0, now.pools().size() - MOST_POOLS))
                        .map(pool -> pool(pool, !before.pools().contains(pool)))
                        .toList(),
                unseen == 0 ? "" : Text.number(unseen));
    }

    /** Those that have changed are the last to be left out. */
    private static <V> List<String> someOf(Map<String, V> now, Map<String, V> before, int most) {
        return now.keySet().stream()
                .sorted(Comparator.comparing(name -> Objects.equals(now.get(name), before.get(name))))
                .limit(most)
                .sorted()
                .toList();
    }

    private static ObjectCard card(String name, Holdings.@Nullable Held before, Holdings.Held now) {
        Map<String, Long> was = before == null ? now.holders() : before.holders();
        List<ObjectCard.Fact> facts = new ArrayList<>();
        Stream.concat(now.holders().keySet().stream(), was.keySet().stream())
                .distinct()
                .limit(MOST_IN_POOL)
                .forEach(holder -> {
                    long old = was.getOrDefault(holder, 0L);
                    long count = now.holders().getOrDefault(holder, 0L);
                    facts.add(new ObjectCard.Fact(
                            "held by " + holder, (old == count ? "" : old + " -> ") + count, old != count));
                });
        if (now.possible() > 0) {
            facts.add(new ObjectCard.Fact("may still be held by the runtime", Long.toString(now.possible()), false));
        }
        return new ObjectCard(name, now.dead() ? "dead" : "live", List.of(), facts);
    }

    private static StepperView.PoolView pool(Holdings.Pool pool, boolean changed) {
        int below = Math.max(0, pool.entries().size() - MOST_IN_POOL);
        return new StepperView.PoolView(
                pool.name().isEmpty() ? "with no pool" : "pool " + pool.name(),
                (pool.entries().isEmpty() ? "empty, " : "") + "on thread " + pool.thread(),
                below == 0 ? "" : Text.number(below),
                pool.entries().stream()
                        .skip(below)
                        .map(entry -> new StepperView.Cell(entry, false))
                        .toList(),
                changed);
    }
}
