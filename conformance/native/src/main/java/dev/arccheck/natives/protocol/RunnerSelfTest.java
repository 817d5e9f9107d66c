package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;

/** A first program, for the duties of a runner whose neglect would make checks pass unnoticed. */
final class RunnerSelfTest {
    private static final Trace TRACE = TraceParser.parse("alloc a; onDealloc a { alloc b }; release a");

    private RunnerSelfTest() {}

    static void check(Target target, String subject) {
        target.run(Program.of(TRACE, target.descriptor()), Depth.QUICK, history -> {
            String neglect = neglect(history, target.descriptor());
            if (!neglect.isEmpty()) {
                throw new SetupException(subject + " failed a first check of its wiring: " + neglect
                        + ". The trace was:\n" + TRACE.toString().strip());
            }
            return true;
        });
    }

    private static String neglect(List<Event> history, Descriptor target) {
        Event end = history.get(history.size() - 1);
        // What goes wrong after the census, when the trace is repeated to look for a leak, is no slip in the wiring.
        if (!end.equals(Event.End.COMPLETED) && history.stream().noneMatch(Event.Census.class::isInstance)) {
            return "the run " + end;
        } else if (!deallocated("a", history)) {
            return "releasing a new object did not run its dealloc";
        } else if (history.stream()
                .noneMatch(event -> event instanceof Event.Call call
                        && call.step().operands().contains("b"))) {
            return "an onDealloc block did not run";
        } else if (!deallocated("b", history)) {
            return "the clean-up did not release an object that the runner held";
        } else if (target.level() != Level.ARC && history.stream().noneMatch(Event.Placed.class::isInstance)) {
            return "it claims a release of objc4, but did not say where it placed an object";
        } else if (target.has(Capability.HEAP_ACCOUNTING)
                && history.stream().noneMatch(Event.Census.class::isInstance)) {
            return "it claims heap-accounting, but printed no census";
        }
        return "";
    }

    private static boolean deallocated(String object, List<Event> history) {
        return history.stream()
                .anyMatch(event ->
                        event instanceof Event.Enter enter && enter.object().equals(object));
    }
}
