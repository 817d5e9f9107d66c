package dev.arccheck.kit.internal.cause;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The places in the runtime's source that a failure names. Each is a stack, innermost frame first. */
final class Whereabouts {
    private static final Set<CallStack.Role> ENDINGS = EnumSet.of(
            CallStack.Role.FAILED,
            CallStack.Role.WROTE,
            CallStack.Role.FREED,
            CallStack.Role.WAITS,
            CallStack.Role.LOCKED,
            CallStack.Role.LEAKED);

    private Whereabouts() {}

    /** Where the run crashed or hung, or the memory in question was handled. */
    static Set<List<CallStack.Frame>> endings(Failure failure) {
        return stacks(failure, ENDINGS);
    }

    /** Where a race needs a thread to be paused. */
    static Set<List<CallStack.Frame>> pauses(Failure failure) {
        return stacks(failure, Set.of(CallStack.Role.PAUSED));
    }

    /**
     * Where a call that has more to do than release was when it ran the dealloc during which the rule was broken. A plain
     * release runs every dealloc from one place, which tells nothing.
     */
    static Set<List<CallStack.Frame>> interruptions(Failure failure) {
        History history = failure.history();
        Set<String> interrupting = new HashSet<>();
        for (int start : history.openAfter(Math.min(failure.violation().position(), history.size()) - 1)) {
            if (history.get(start) instanceof Event.Enter enter
                    && history.invocationAt(start)
                            .filter(call -> !onlyReleases(call.step()))
                            .isPresent()) {
                interrupting.add(enter.object());
            }
        }
        return failure.exploration().stacks().stream()
                .filter(stack -> stack.role() == CallStack.Role.DEALLOC && interrupting.contains(stack.object()))
                .map(CallStack::frames)
                .collect(Collectors.toSet());
    }

    private static boolean onlyReleases(Step.Call call) {
        return call.op() == Op.RELEASE || call.op() == Op.POP;
    }

    private static Set<List<CallStack.Frame>> stacks(Failure failure, Set<CallStack.Role> roles) {
        return failure.exploration().stacks().stream()
                .filter(stack -> roles.contains(stack.role()))
                .map(CallStack::frames)
                .collect(Collectors.toSet());
    }
}
