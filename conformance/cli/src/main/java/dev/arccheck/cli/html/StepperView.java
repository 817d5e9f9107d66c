package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Frame;
import dev.arccheck.kit.internal.report.explain.Heap;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.spec.Profile;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A trace beside its frames, of which the script shows one at a time.
 *
 * @param start the frame to show first, from 0
 */
record StepperView(
        String caption, List<SourceLine> lines, List<FrameView> frames, List<CountChart> charts, int start, int last) {

    record SourceLine(String number, String code, String comment, boolean marked) {
        static SourceLine of(Listing.Line line) {
            int hash = line.text().indexOf('#');
            int end = hash < 0 ? line.text().length() : hash;
            return new SourceLine(
                    line.number(), line.text().substring(0, end), line.text().substring(end), line.marked());
        }
    }

    record FrameView(
            int line,
            String step,
            List<String> notes,
            List<ObjectCard> objects,
            @Nullable WeakDiagram weak,
            @Nullable PoolsView pools,
            String unseen) {}

    record PoolsView(String summary, String below, List<Cell> cells, boolean changed) {}

    record Cell(String content, boolean boundary) {}

    /** It opens at the first frame that {@code opens} accepts, or else at the end. */
    static StepperView of(List<Listing.Line> lines, Walkthrough walkthrough, Predicate<Frame> opens) {
        List<Frame> frames = walkthrough.frames();
        int start = IntStream.range(0, frames.size())
                .filter(i -> opens.test(frames.get(i)))
                .findFirst()
                .orElse(frames.size() - 1);
        return new StepperView(
                walkthrough.caption(),
                lines.stream().map(SourceLine::of).toList(),
                frames.stream()
                        .map(frame -> frame(walkthrough.profile(), frame))
                        .toList(),
                CountChart.of(walkthrough),
                start,
                frames.size() - 1);
    }

    private static FrameView frame(Profile profile, Frame frame) {
        Heap heap = frame.heap();
        return new FrameView(
                frame.line(),
                frame.title(),
                frame.notes(),
                heap.objects().entrySet().stream()
                        .map(object -> ObjectCard.of(profile, frame, object.getKey(), object.getValue()))
                        .toList(),
                heap.slots().isEmpty() ? null : WeakDiagram.of(frame),
                heap.pools().equals(Heap.Pools.NONE) ? null : pools(frame),
                frame.unseen() == 0 ? "" : Text.number(frame.unseen()));
    }

    private static PoolsView pools(Frame frame) {
        Heap.Pools pools = frame.heap().pools();
        long below = pools.cells() - pools.top().size();
        return new PoolsView(
                pools.pages() == 0
                        ? "a placeholder, and no page yet"
                        : Text.count(pools.cells(), "cell") + " on " + Text.count(pools.pages(), "page"),
                below == 0 ? "" : Text.number(below),
                pools.top().stream()
                        .map(cell -> new Cell(cell, cell.equals(Heap.Pools.BOUNDARY)))
                        .toList(),
                frame.changed(Frame.Change.POOLS, ""));
    }
}
