package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trace beside its frames, of which the script shows one at a time.
 *
 * @param start the frame to show first, from 0
 * @param fails whether that is the one that breaks a rule
 */
record StepperView(
        String caption,
        List<SourceLine> lines,
        List<FrameView> frames,
        List<CountChart> charts,
        int start,
        boolean fails) {

    record SourceLine(String number, String key, String code, String comment, boolean marked) {
        static SourceLine of(Listing.Line line) {
            int hash = line.text().indexOf('#');
            int end = hash < 0 ? line.text().length() : hash;
            return new SourceLine(
                    line.number(),
                    line.key(),
                    line.text().substring(0, end),
                    line.text().substring(end),
                    line.marked());
        }
    }

    /** One step. Only the one that breaks a rule has a mismatch, and only a target's history has a contract beside it. */
    record FrameView(
            String key,
            String step,
            List<String> notes,
            @Nullable Mismatch mismatch,
            List<ObjectCard> objects,
            @Nullable WeakDiagram weak,
            List<PoolView> pools,
            @Nullable ContractView contract,
            String unseen) {
        FrameView with(Mismatch shown) {
            return new FrameView(key, step, notes, shown, objects, weak, pools, contract, unseen);
        }
    }

    record Mismatch(String expected, String actual) {
        static Mismatch of(Failure failure) {
            return new Mismatch(Text.line(failure.violation().expected()), FailureText.actual(failure));
        }
    }

    record PoolView(String name, String summary, String below, List<Cell> cells, boolean changed) {}

    record Cell(String content, boolean boundary) {}

    static StepperView of(String caption, List<Listing.Line> lines, List<FrameView> frames, List<CountChart> charts) {
        return new StepperView(caption, lines.stream().map(SourceLine::of).toList(), frames, charts, 0, false);
    }

    /** The same, opening at this frame, which says what was expected there and what the target did. */
    StepperView failingAt(int frame, Failure failure) {
        List<FrameView> marked = new ArrayList<>(frames);
        marked.set(frame, frames.get(frame).with(Mismatch.of(failure)));
        return new StepperView(caption, lines, marked, charts, frame, true);
    }

    public int last() {
        return frames.size() - 1;
    }

    /** How far along the slider the first frame is, from 0 to 1. */
    public double share() {
        return (double) start / Math.max(1, last());
    }
}
