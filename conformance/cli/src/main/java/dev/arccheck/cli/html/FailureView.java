package dev.arccheck.cli.html;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.RaceTable;
import dev.arccheck.kit.internal.report.StackLine;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One failure. Without a stepper, which holds the trace too, only its lines are shown. */
record FailureView(
        String id,
        String rule,
        String statement,
        String hint,
        String size,
        boolean known,
        boolean open,
        StepperView.Mismatch mismatch,
        @Nullable String because,
        @Nullable String finder,
        List<StackView> stacks,
        String note,
        String replay,
        @Nullable Race race,
        List<StepperView.SourceLine> lines,
        String heading,
        @Nullable StepperView stepper) {
    record StackView(String heading, List<StackLine> frames) {}

    record Race(List<Integer> threads, List<Row> rows) {
        /** Whether a phone has no room for a column a thread. */
        public boolean crowded() {
            return threads.size() > 2;
        }
    }

    record Row(List<Cell> cells) {}

    record Cell(int thread, String text, int depth, boolean pause, boolean marked) {}

    /** The exact model has a say only in a sequential trace above the arc level, so only there is the reference shown. */
    static FailureView of(Result result, Failure failure, String replay, int mostFrames) {
        Claim claim = result.target().claim();
        boolean exact = claim.level() != Level.ARC && !failure.trace().isConcurrent();
        Optional<StepperView> stepper = exact
                ? ReferenceStepper.of(failure, requireNonNull(claim.profile()), mostFrames)
                : HistoryStepper.of(failure, claim, mostFrames);
        boolean known = result.isKnown(failure);
        return new FailureView(
                failure.id(),
                failure.rule().id(),
                failure.rule().statement(),
                failure.rule().hint(),
                Text.count(failure.trace().size(), "step") + (failure.trace().isConcurrent() ? ", a race" : ""),
                known,
                !known && result.isLead(failure),
                StepperView.Mismatch.of(failure),
                FailureText.because(failure).orElse(null),
                FailureText.finder(failure).orElse(null),
                failure.exploration().stacks().stream()
                        .map(stack ->
                                new StackView(stack.heading(failure.trace().isConcurrent()), StackLine.of(stack)))
                        .toList(),
                failure.exploration().dependsOnAddresses() ? FailureText.DEPENDS_ON_ADDRESSES : "",
                replay,
                RaceTable.of(failure).map(FailureView::race).orElse(null),
                Listing.of(failure).stream().map(StepperView.SourceLine::of).toList(),
                exact ? "What should happen" : "What the target did",
                stepper.orElse(null));
    }

    private static Race race(RaceTable table) {
        List<Integer> threads =
                IntStream.rangeClosed(1, table.threads()).boxed().toList();
        return new Race(
                threads,
                table.rows().stream()
                        .map(row -> new Row(threads.stream()
                                .map(thread -> thread == row.thread()
                                        ? new Cell(thread, row.text(), row.depth(), row.pause(), row.marked())
                                        : new Cell(thread, "", 0, false, false))
                                .toList()))
                        .toList());
    }
}
