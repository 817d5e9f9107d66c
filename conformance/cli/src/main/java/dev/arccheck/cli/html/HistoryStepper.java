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
import java.util.Set;
import java.util.function.Predicate;

/** What the target did in a failing run, in that run's own schedule. */
final class HistoryStepper {
    private static final int MOST_OBJECTS = 6;
    private static final int MOST_SLOTS = 12;
    private static final String CAPTION =
            "An object is live until the target calls its dealloc. A weak slot points at what"
                    + " its last store or load gave, or at " + Observed.UNKNOWN + " if it may have changed since.";

    /** One moment, as the target showed it and as the contract counts it. */
    private record State(Observed observed, Holdings holdings) {}

    private HistoryStepper() {}

    /** A long run shows only its end. One whose start is lost, or that has no history, has no stepper. */
    static Optional<StepperView> of(Failure failure, Claim claim, int mostFrames) {
        if (failure.history().isEmpty() || failure.mayBeAbridged() || mostFrames <= 0) {
            return Optional.empty();
        }
        List<Moments.Moment> all = Moments.of(failure);
        List<Moments.Moment> shown = all.subList(Math.max(0, all.size() - mostFrames), all.size());
        Set<Integer> positions = shown.stream().map(Moments.Moment::position).collect(toSet());
        Map<Integer, Observed> observed = Observed.after(failure.history(), positions);
        Map<Integer, Holdings> holdings = Monitor.holdings(failure.history(), claim, positions);
        List<StepperView.FrameView> frames = new ArrayList<>();
        State before = new State(Observed.NOTHING, new Holdings(Map.of(), List.of()));
        for (Moments.Moment moment : shown) {
            State now = new State(
                    requireNonNull(observed.get(moment.position())), requireNonNull(holdings.get(moment.position())));
            frames.add(frame(moment, before, now));
            before = now;
        }
        String caption = CAPTION
                + (shown.size() < all.size()
                        ? " The first " + Text.count(all.size() - shown.size(), "step") + " are left out."
                        : "");
        return Optional.of(
                StepperView.of(caption, Listing.of(failure), frames, List.of()).failingAt(frames.size() - 1, failure));
    }

    private static StepperView.FrameView frame(Moments.Moment moment, State before, State now) {
        Observed seen = now.observed();
        Predicate<String> objectChanged = changed(before.observed().objects(), seen.objects())
                .or(changed(before.holdings().objects(), now.holdings().objects()));
        Predicate<String> slotChanged = changed(before.observed().slots(), seen.slots());
        Map<String, Observed.Life> objects = someOf(seen.objects(), objectChanged, MOST_OBJECTS);
        Map<String, String> slots = someOf(seen.slots(), slotChanged, MOST_SLOTS);
        int unseen = seen.objects().size() - objects.size() + seen.slots().size() - slots.size();
        ContractView contract = ContractView.of(List.copyOf(objects.keySet()), before.holdings(), now.holdings());
        return new StepperView.FrameView(
                moment.key(),
                moment.title(),
                moment.notes(),
                null,
                objects.entrySet().stream()
                        .map(object ->
                                new ObjectCard(object.getKey(), Text.word(object.getValue()), List.of(), List.of()))
                        .toList(),
                slots.isEmpty() ? null : WeakDiagram.of(slots, slotChanged),
                List.of(),
                contract.isEmpty() ? null : contract,
                unseen == 0 ? "" : Text.number(unseen));
    }

    private static <V> Predicate<String> changed(Map<String, V> before, Map<String, V> now) {
        return name -> !Objects.equals(before.get(name), now.get(name));
    }

    /** Those that have changed are the last to be left out. */
    private static <V> Map<String, V> someOf(Map<String, V> all, Predicate<String> changed, int most) {
        Map<String, V> some = new LinkedHashMap<>(all);
        some.keySet()
                .retainAll(all.keySet().stream()
                        .sorted(Comparator.comparing(changed.negate()::test))
                        .limit(most)
                        .toList());
        return some;
    }
}
