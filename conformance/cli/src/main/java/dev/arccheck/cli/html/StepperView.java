package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.Listing;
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

    record FrameView(
            String key,
            String step,
            List<String> notes,
            List<ObjectCard> objects,
            @Nullable WeakDiagram weak,
            List<PoolView> pools,
            String unseen) {}

    record PoolView(String name, String summary, String below, List<Cell> cells, boolean changed) {}

    record Cell(String content, boolean boundary) {}

    public int last() {
        return frames.size() - 1;
    }

    /** How far along the slider the first frame is, from 0 to 1. */
    public double share() {
        return (double) start / Math.max(1, last());
    }
}
