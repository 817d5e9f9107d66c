package dev.arccheck.kit.internal.triage;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the places in the runtime's source say about whether two failures have one cause. */
final class Whereabouts {
    private static final Set<CallStack.Role> ENDINGS = EnumSet.of(
            CallStack.Role.FAILED,
            CallStack.Role.WROTE,
            CallStack.Role.FREED,
            CallStack.Role.WAITS,
            CallStack.Role.LOCKED,
            CallStack.Role.LEAKED);

    private Whereabouts() {}

    /** Whether they end at the same lines, need a pause at the same lines, or re-enter the runtime from the same line. */
    static boolean agree(Failure one, Failure other) {
        return (one.rule() == other.rule()
                        && isSame(stacks(one, ENDINGS), stacks(other, ENDINGS))
                        && one.trace().isConcurrent() == other.trace().isConcurrent())
                || isSame(stacks(one, Set.of(CallStack.Role.PAUSED)), stacks(other, Set.of(CallStack.Role.PAUSED)))
                || isSame(interruptedAt(one), interruptedAt(other));
    }

    /** Whether both end the same way, such as by hanging, and at different lines. */
    static boolean disagree(Failure one, Failure other) {
        Set<List<CallStack.Frame>> these = stacks(one, ENDINGS);
        Set<List<CallStack.Frame>> those = stacks(other, ENDINGS);
        return one.rule() == other.rule()
                && !these.isEmpty()
                && !those.isEmpty()
                && Collections.disjoint(innermost(these), innermost(those));
    }

    /**
     * Where a call that has more to do than release was when it ran the dealloc during which the rule was broken. A plain
     * release runs every dealloc from one place, which tells nothing.
     */
    private static Set<List<CallStack.Frame>> interruptedAt(Failure failure) {
        Set<String> interrupting = new HashSet<>();
        Map<Integer, Deque<Step.Call>> open = new HashMap<>();
        for (Event event :
                failure.history().stream().limit(failure.violation().position()).toList()) {
            Deque<Step.Call> calls = open.computeIfAbsent(event.thread(), unused -> new ArrayDeque<>());
            if (event instanceof Event.Call call) {
                calls.push(call.step());
            } else if (event instanceof Event.Return) {
                calls.poll();
            } else if (event instanceof Event.Enter enter && !calls.isEmpty() && !onlyReleases(calls.element())) {
                interrupting.add(enter.object());
            } else if (event instanceof Event.Leave leave) {
                interrupting.remove(leave.object());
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

    private static List<CallStack.Frame> innermost(Set<List<CallStack.Frame>> stacks) {
        return stacks.stream().map(frames -> frames.get(0)).toList();
    }

    private static boolean isSame(Set<List<CallStack.Frame>> these, Set<List<CallStack.Frame>> those) {
        return !these.isEmpty() && these.equals(those);
    }
}
