package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Frame;
import dev.arccheck.kit.internal.report.explain.Heap;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Optional;

/** A trace as the reference runs it, with objc4's isa bits and tables. */
final class ReferenceStepper {
    private ReferenceStepper() {}

    static StepperView of(List<Listing.Line> lines, Walkthrough walkthrough) {
        return StepperView.of(
                walkthrough.caption(),
                lines,
                walkthrough.frames().stream()
                        .map(frame -> frame(walkthrough.profile(), frame))
                        .toList(),
                CountChart.of(walkthrough));
    }

    /** What should have happened in a sequential failure, unless that is too long to show. */
    static Optional<StepperView> of(Failure failure, Profile profile, int mostFrames) {
        try {
            Walkthrough walkthrough = Walkthrough.of(
                    failure.trace().numbered(),
                    new ReferenceProvider(profile),
                    Listing.printedLine(failure) <= 0,
                    mostFrames);
            return Optional.of(of(Listing.of(failure), walkthrough)
                    .failingAt(failingFrame(failure, walkthrough.frames()), failure));
        } catch (InvalidTraceException tooLong) {
            return Optional.empty();
        }
    }

    /** The frame of the callback that was wrong if the reference has it, or else the one in which the failing call returns. */
    private static int failingFrame(Failure failure, List<Frame> frames) {
        Optional<Integer> position = failure.culpritPosition();
        if (position.isEmpty()) {
            return frames.size() - 1;
        }
        Step.Call culprit = failure.culprit().orElseThrow();
        List<Step.Call> earlier = failure.history().invocations().stream()
                .filter(call -> call.position() < position.get() && call.step().line() == culprit.line())
                .map(History.Invocation::step)
                .toList();
        String key = culprit.line() == Step.CLEAN_UP
                ? Listing.cleanUpKey(earlier.size())
                : Integer.toString(Listing.printedLine(failure));
        // A line in a repeat runs many times. A bulk release is two calls in the history, and one here.
        long turn = culprit.line() == Step.CLEAN_UP
                ? 0
                : earlier.stream()
                        .filter(call -> call.op() != Op.RELEASE || call.times() == 1)
                        .count();

        String callback = failure.history().get(failure.violation().position()) instanceof Event.Enter enter
                ? enter.object()
                : "";
        int found = frames.size() - 1;
        for (int i = 0; i < frames.size() && turn >= 0; i++) {
            Frame frame = frames.get(i);
            if (frame.key().equals(key) && frame.inside().isEmpty()) {
                found = i;
                turn--;
            } else if (frame.key().equals(key) && frame.inside().equals(callback)) {
                return i;
            }
        }
        return found;
    }

    private static StepperView.FrameView frame(Profile profile, Frame frame) {
        Heap heap = frame.heap();
        return new StepperView.FrameView(
                frame.key(),
                frame.title(),
                frame.notes(),
                null,
                heap.objects().entrySet().stream()
                        .map(object -> ObjectCard.of(profile, frame, object.getKey(), object.getValue()))
                        .toList(),
                heap.slots().isEmpty() ? null : WeakDiagram.of(heap.slots(), slot -> frame.changed(slot, "")),
                heap.pools().equals(Heap.Pools.NONE) ? List.of() : List.of(pools(frame)),
                null,
                frame.unseen() == 0 ? "" : Text.number(frame.unseen()));
    }

    private static StepperView.PoolView pools(Frame frame) {
        Heap.Pools pools = frame.heap().pools();
        long below = pools.cells() - pools.top().size();
        return new StepperView.PoolView(
                "autorelease pools",
                (pools.pages() > 0
                                ? Text.count(pools.cells(), "cell") + " on " + Text.count(pools.pages(), "page")
                                : pools.placeholder() ? "a placeholder, and no page yet" : "no page yet")
                        + (pools.parked().isEmpty() ? "" : ", and " + pools.parked() + " parked"),
                below == 0 ? "" : Text.number(below),
                pools.top().stream()
                        .map(cell -> new StepperView.Cell(cell, cell.equals(Heap.Pools.BOUNDARY)))
                        .toList(),
                frame.changed(Frame.Change.POOLS, ""));
    }
}
