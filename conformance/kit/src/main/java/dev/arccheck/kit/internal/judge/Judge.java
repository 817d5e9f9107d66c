package dev.arccheck.kit.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.model.Undecided;
import dev.arccheck.model.Violation;
import dev.arccheck.model.monitor.Monitor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges the histories of one program. Each goes to the monitor, and above {@link Level#ARC} a sequential one must also
 * equal the exact model's, and a race must leave the {@link LayoutInvariants} true. The earliest violation counts, and of two at one event the lower level's.
 */
public final class Judge {
    private final Program program;
    private final Claim claim;
    private final Coverage coverage;
    private @Nullable String undecided;
    private long undecidedHistories;

    /** The coverage is told which rules and boundaries the histories put to the test. */
    public Judge(Program program, Claim claim, Coverage coverage) {
        this.program = program;
        this.claim = claim;
        this.coverage = coverage;
    }

    public Optional<Violation> judge(List<Event> events) {
        History history = History.of(events);
        boolean exact = claim.level().includes(Level.OBJC4) && !program.isConcurrent();
        Optional<Violation> earliest = Stream.of(
                        decide(() ->
                                program.isConcurrent() && history.stream().anyMatch(Event.StaleRead.class::isInstance)
                                        ? StaleHistories.check(history, claim)
                                        : Monitor.check(history, claim, coverage::tested)),
                        decide(() -> exact
                                ? Equivalence.check(program, history, requireNonNull(claim.profile()), coverage)
                                : Optional.empty()),
                        program.isConcurrent() && program.inspected()
                                ? LayoutInvariants.check(history, requireNonNull(claim.profile()), coverage)
                                : Optional.<Violation>empty(),
                        program.isConcurrent() ? Orderings.check(history, coverage) : Optional.<Violation>empty(),
                        Expectations.check(history, coverage))
                .flatMap(Optional::stream)
                .min(Comparator.comparingInt(Violation::position));
        earliest.map(Violation::rule).filter(rule -> coverage.of(rule) == 0).ifPresent(coverage::tested);
        if (earliest.isEmpty()
                && undecided == null
                && (history.isEmpty() || !(history.get(history.size() - 1) instanceof Event.End))) {
            undecided = history.stream()
                            .anyMatch(event -> event instanceof Event.Call call
                                    && call.step().misuse())
                    ? "a misuse kept a later step from running"
                    : "the run stopped early, for no reason that its history shows";
        }
        return earliest;
    }

    /** Why a history so far could not be judged to its end, if one could not. */
    public Optional<String> undecided() {
        return Optional.ofNullable(undecided);
    }

    /** How many histories had too many orders to search, or were otherwise too much for a checker. */
    long undecidedHistories() {
        return undecidedHistories;
    }

    private Optional<Violation> decide(Supplier<Optional<Violation>> check) {
        try {
            return check.get();
        } catch (Undecided e) {
            undecided = e.getMessage();
            undecidedHistories++;
            return Optional.empty();
        }
    }
}
