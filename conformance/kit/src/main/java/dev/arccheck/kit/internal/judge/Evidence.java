package dev.arccheck.kit.internal.judge;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Callback;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Chooses, from all the stacks of a run, those that bear on its violation. */
final class Evidence {
    private Evidence() {}

    static List<CallStack> of(List<CallStack> stacks, List<Event> history, int position) {
        if (stacks.isEmpty() || position >= history.size()) {
            return List.of();
        }
        Event at = history.get(position);
        Set<CallStack.Role> roles = EnumSet.of(CallStack.Role.PAUSED);
        if (at instanceof Event.Census) {
            roles.add(CallStack.Role.LEAKED);
        } else if (at instanceof Event.End end) {
            roles.addAll(
                    end.outcome() == Outcome.HUNG
                            ? Set.of(CallStack.Role.WAITS, CallStack.Role.LOCKED)
                            : Set.of(
                                    CallStack.Role.FAILED,
                                    CallStack.Role.WROTE,
                                    CallStack.Role.FREED,
                                    CallStack.Role.ALLOCATED));
        }
        boolean freedUnseen = at instanceof Event.End end
                && end.outcome() == Outcome.USED_AFTER_FREE
                && stacks.stream().noneMatch(stack -> stack.role() == CallStack.Role.FREED);
        return Stream.concat(
                        stacks.stream().filter(stack -> roles.contains(stack.role())),
                        deallocs(stacks, History.of(history.subList(0, position + 1)), freedUnseen).stream())
                .filter(stack -> !stack.frames().isEmpty())
                .distinct()
                .filter(stack -> stack.role() != CallStack.Role.PAUSED
                        || stacks.stream()
                                .noneMatch(other -> other.role() == CallStack.Role.FAILED
                                        && other.frames().equals(stack.frames())))
                .sorted(Comparator.comparing(CallStack::role))
                .toList();
    }

    /** Each dealloc of the object whose dealloc is wrong, or those during which a call went wrong, or else perhaps the latest. */
    private static List<CallStack> deallocs(List<CallStack> stacks, History history, boolean wantsLatest) {
        Event at = history.get(history.size() - 1);
        Iterator<CallStack> inOrder = stacks.stream()
                .filter(stack -> stack.role() == CallStack.Role.DEALLOC)
                .iterator();
        NavigableMap<Integer, CallStack> byPosition = new TreeMap<>();
        for (int position = 0; position < history.size(); position++) {
            if (history.get(position) instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC) {
                if (!inOrder.hasNext()) {
                    return List.of();
                }
                byPosition.put(position, inOrder.next().about(enter.object()));
            }
        }
        if (at instanceof Event.Enter enter) {
            return byPosition.values().stream()
                    .filter(stack -> stack.object().equals(enter.object()))
                    .toList();
        } else if (at instanceof Event.Return || (at instanceof Event.End end && end.outcome() == Outcome.HUNG)) {
            Map<Integer, CallStack> innermost = new TreeMap<>();
            history.openAfter(history.size() - 1).stream()
                    .filter(byPosition::containsKey)
                    .forEach(start -> innermost.put(history.get(start).thread(), byPosition.get(start)));
            return List.copyOf(innermost.values());
        }
        return wantsLatest && !byPosition.isEmpty()
                ? List.of(byPosition.lastEntry().getValue())
                : List.of();
    }
}
