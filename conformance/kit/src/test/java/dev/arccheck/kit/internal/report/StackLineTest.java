package dev.arccheck.kit.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.CallStack.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackLineTest {
    private static final Frame OWN = new Frame("weak_find", "src/arc.mm", 12);
    private static final Frame ALLOCATE = new Frame("std::allocator<int>::allocate", "/usr/include/c++/12/new.h", 1);

    private static List<String> shown(Frame... frames) {
        return StackLine.of(new CallStack(CallStack.Role.FAILED, 0, List.of(frames))).stream()
                .map(StackLine::text)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            std::map<int, std::less<int> >::find | /usr/include/c++/12/bits/stl_map.h         | std::map<...>::find
            __gthread_mutex_lock                 | /usr/include/x86_64-linux-gnu/c++/12/gthr.h | __gthread_mutex_lock
            find                                 | /opt/llvm/include/c++/v1/map               | find
            core::ptr::drop_in_place<T>          | /rustc/90b35a62/library/core/src/ptr.rs    | core::ptr::drop_in_place<...>
            void std::swap<a b>+0x1c             |                                            | void std::swap<...>+0x1c
            """)
    void eachRunOfTheLibrarysFramesIsOneLine(String function, String file, String named) {
        Frame called = new Frame(function, file, 3);
        assertThat(shown(ALLOCATE, ALLOCATE, called, OWN, ALLOCATE, called))
                .containsExactly(
                        "(3 frames of the standard library, in " + named + ")",
                        OWN.toString(),
                        "(2 frames of the standard library, in " + named + ")");
    }

    @Test
    void nothingOfTheRuntimesIsFoldedAndNoStackIsFoldedAway() {
        Frame usesLibrary = new Frame("table<int, std::string>::find+0x8", null, 0);
        assertThat(shown(usesLibrary, usesLibrary, ALLOCATE, OWN)).hasSize(4);
        assertThat(shown(ALLOCATE, ALLOCATE)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Ptr<A<B> >::operator-> | Ptr<...>::operator->
            Key<int>::operator<    | Key<...>::operator<
            Key::operator<=>       | Key::operator<=>
            Counted.<init>         | Counted.<init>
            cut<short, of          | cut<short, of
            """)
    void onlyTemplateArgumentsAreLeftOutOfAName(String function, String brief) {
        assertThat(shown(new Frame(function, null, 0))).containsExactly(brief);
    }
}
