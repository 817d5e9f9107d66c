package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.generate.StoredTraces;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Unroller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
    @TempDir
    Path folder;

    private String explain(String steps, Object... options) throws IOException {
        Path trace = Files.writeString(folder.resolve("t.trace"), steps.replace("; ", "\n"));
        return Run.of(Stream.concat(Stream.of("explain", trace), Stream.of(options))
                        .toArray())
                .exits(0)
                .out();
    }

    @Test
    void aBlockTakesItsReferenceWhenItIsCopied() throws IOException {
        assertThat(explain("alloc a ivars; alloc b; stackBlock c b; setProperty a c copy; release b; release a"))
                .containsSubsequence(
                        "c is on the stack",
                        "retainCount 1 -> 2",
                        "c is copied to the heap",
                        "dealloc of c begins",
                        "b is freed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1-fresh-object        | a: extra_rc 0, retainCount 1; deallocating 0 -> 1; on the fast path
            2-overflow-and-borrow | extra_rc 255 -> 128; overflow: 128 moved to the side table; borrow: 128 taken back
            3-fifth-weak-slot     | 4 of 4 -> 5 of 8; out of line; w5: a -> b; zeroed: w1, w2, w3, w4
            4-dealloc-order       | dealloc of owner; w still holds owner; destructor of owner; dealloc of child; child is freed; dealloc of extra; zeroed: w; owner is freed
            5-immortal-literal    | nothing changes: text is immortal; loadWeakRetained w => text; v: a -> nil
            6-return-handshake    | placeholder; [(boundary), slow]; the pool is skipped; with no retain; fast is freed; slow is freed
            """)
    void theTourTellsItsStory(String name, String story) {
        assertThat(Run.of("explain", Run.TOUR.resolve(name + ".trace")).exits(0).out())
                .containsSubsequence(story.split("; "))
                .doesNotContain("the trace expects");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requires 951.1; alloc a                                | a: extra_rc 1, retainCount 1
            requires arm64; alloc a; retain a x524288              | overflow: 262144 moved
            alloc a; retain a x1000                                | overflow: 768 moved to the side table, 128 at a time
            alloc a; retain a; setClass a raw                      | raw isa: the count and flags of a moved
            alloc a; retainCount a => 5                            | the trace expects 5, but the answer is 1
            requires 951.1; push p; alloc a; retainAutorelease a; autorelease a | coalesced
            alloc a; onDealloc a { misuse release a }; release a   | an overrelease in dealloc
            alloc a; onDealloc a { initWeak w a }; release a       | * fatal:
            alloc a; release a; alloc b; retain b                  | b: extra_rc 0 -> 1
            alloc a; parallel { thread { retain a }; thread { retain a } } | thread 2: retain a
            """)
    void changesAreNamed(String steps, String expected) throws IOException {
        assertThat(explain(steps)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            779.1 | not atomic       | initWeak w a; parallel { thread { moveWeak x w }; thread { storeWeak w nil } }
            951.1 | (R1)             | initWeak w a; parallel { thread { loadWeakRetained w }; thread { release a } }
            951.1 | (R2), and the    | retain a x255; release a x128; setClass a raw
            951.1 | (R2);            | onDealloc a { setClass a raw }; release a
            951.1 | (R3)             | parallel { thread { setClass a raw }; thread { setClass a } }
            951.1 | (R5)             | parallel { thread { setAssociated a k a assign }; thread { removeAssociated a } }
            """)
    void aDefectOfApplesIsNamedForTheReleaseThatHasIt(String release, String defect, String steps) throws IOException {
        String other = release.equals("779.1") ? "951.1" : "779.1";

        assertThat(explain("requires " + release + "; alloc a; " + steps)).containsSubsequence("Apple's", defect);
        assertThat(explain("requires " + other + "; alloc a; " + steps)).doesNotContain("Apple's");
    }

    @Test
    void noDefectIsNamedWhereNoneCanShow() throws IOException {
        assertThat(explain("requires 951.1; alloc a; alloc b; setClass b raw"
                        + "; parallel { thread { setClass a raw; setClass a }; thread { retain a } }"))
                .doesNotContain("Apple's");
    }

    @Test
    void anOptionChoosesTheObjc4() throws IOException {
        assertThat(explain("requires 779.1; alloc a; retain a x3", "--as", "951.1:tiny"))
                .contains("objc4-951.1 on tiny", "overflow: 2 moved");
    }

    @Test
    void aCommentStandsAboveTheNextStepThatIsShown() throws IOException {
        assertThat(explain("alloc a; # why; onDealloc a {; retain a; release a; }; release a; # footer"))
                .containsSubsequence("dealloc of a begins", "# why", "retain a")
                .doesNotContain("footer");
    }

    @Test
    void theCleanUpIsShownOnRequest() throws IOException {
        assertThat(explain("alloc a")).doesNotContain("clean-up");
        assertThat(explain("alloc a", "--clean-up")).containsSubsequence("clean-up: release a", "a is freed");
    }

    @Test
    void aLongRepeatIsFolded() throws IOException {
        Path page = folder.resolve("pool.html");
        String text = explain("push p; repeat 600 {; alloc a[i]; autorelease a[i]; }; pop p", "--html", page);
        assertThat(text).containsSubsequence("... 1,184 more steps", "1 pool page allocated", "pop p returns");
        assertThat(text.lines()).hasSizeLessThan(150);
        assertThat(Files.size(page)).isLessThan(300_000);
    }

    @Test
    void everyStoredTraceOfAModestSizeIsExplainedAsItExpects() {
        StoredTraces.all().forEach((name, trace) -> {
            Profile profile = Profile.all().stream()
                    .filter(one -> trace.scope().admits(Claim.layout(one)))
                    .findFirst()
                    .orElseThrow();
            if (Trace.of(Unroller.unroll(trace.steps())).size() <= 2_000) {
                Walkthrough walkthrough = Walkthrough.of(trace, new ReferenceProvider(profile), true, 500);
                assertThat(walkthrough.frames()).as(name).isNotEmpty();
                assertThat(walkthrough.text("")).as(name).doesNotContain("the trace expects", "?");
            }
        });
    }
}
