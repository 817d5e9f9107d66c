package dev.arccheck.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.History;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HistoryTest {
    /** Thread 1 retains inside a dealloc and then hangs, while thread 2 makes a whole call. */
    private static final History HISTORY = History.of(List.of(
            new Event.Call(1, Step.Call.of(Op.RELEASE, "a")),
            new Event.Enter(1, Callback.DEALLOC, "a"),
            new Event.Call(2, Step.Call.of(Op.RETAIN, "b")),
            new Event.Call(1, Step.Call.of(Op.RETAIN, "c")),
            new Event.Return(2, "b"),
            new Event.Return(1, "c"),
            new Event.Leave(1, Callback.DEALLOC, "a"),
            new Event.End(1, Outcome.HUNG, "")));

    @Test
    void eachCallHasTheReturnOfItsOwnThread() {
        assertThat(HISTORY.invocations())
                .map(History.Invocation::response)
                .containsExactly(
                        Optional.empty(),
                        Optional.of(new History.Response(4, "b")),
                        Optional.of(new History.Response(5, "c")));
        assertThat(HISTORY.partnerOf(6)).contains(1);
    }

    @Test
    void anEventBelongsToTheInnermostCallOfItsThread() {
        assertThat(List.of(0, 1, 2, 3, 4, 5, 6, 7))
                .map(position -> HISTORY.invocationAt(position).orElseThrow().position())
                .containsExactly(0, 0, 2, 3, 2, 3, 0, 0);
        assertThat(HISTORY.around(5)).containsExactly(1, 0);
        assertThat(HISTORY.isTopLevel(4)).isTrue();
        assertThat(HISTORY.openAfter(4)).containsExactly(0, 1, 3);
    }
}
