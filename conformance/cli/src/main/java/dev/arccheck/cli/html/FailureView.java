package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.RaceTable;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One failure. Without a stepper, which holds the trace too, only its lines are shown. */
record FailureView(
        String id,
        String size,
        boolean known,
        boolean open,
        @Nullable Lead lead,
        String expected,
        String actual,
        String replay,
        @Nullable Race race,
        List<StepperView.SourceLine> lines,
        @Nullable StepperView stepper) {

    /** The failure that shows this one's cause best. */
    record Lead(String id, String rule) {}

    record Race(List<Integer> threads, List<Row> rows) {}

    record Row(List<Cell> cells) {}

    record Cell(String text, int depth, boolean pause, boolean marked) {}

    static FailureView of(Result result, Failure failure, boolean first, String replay, @Nullable StepperView stepper) {
        Failure lead = result.causeOf(failure).lead();
        boolean known = result.isKnown(failure);
        return new FailureView(
                failure.id(),
                Text.count(failure.trace().size(), "step") + (failure.trace().isConcurrent() ? ", a race" : ""),
                known,
                first && !known && failure.equals(lead),
                failure.equals(lead) ? null : new Lead(lead.id(), lead.rule().id()),
                Text.line(failure.violation().expected()),
                Text.line(failure.violation().actual()),
                replay,
                RaceTable.of(failure).map(FailureView::race).orElse(null),
                Listing.of(failure).stream().map(StepperView.SourceLine::of).toList(),
                stepper);
    }

    private static Race race(RaceTable table) {
        List<Integer> threads =
                IntStream.rangeClosed(1, table.threads()).boxed().toList();
        return new Race(
                threads,
                table.rows().stream()
                        .map(row -> new Row(threads.stream()
                                .map(thread -> thread == row.thread()
                                        ? new Cell(row.text(), row.depth(), row.pause(), row.marked())
                                        : new Cell("", 0, false, false))
                                .toList()))
                        .toList());
    }
}
