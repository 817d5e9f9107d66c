package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.code.SourceLine;
import dev.arccheck.kit.internal.execute.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class CoverageTest {
    private static final String ADAPTER = """
            #include <arccheck.h>
            #include <stdlib.h>
            static volatile int seen;
            static void *allocate(void) { return calloc(1, sizeof(long)); }
            static void *retain(void *object) {
                if (object && ++*(long *)object == 50000)
                    seen = 1;
                return object;
            }
            static void release(void *object) {
                if (object && --*(long *)object < 0) {
                    arccheck_dealloc(object);
                    free(object);
                }
            }
            void arccheck_describe(struct arccheck_adapter *adapter) {
                *adapter = (struct arccheck_adapter){.allocate = allocate, .retain = retain, .release = release};
            }
            """;

    private static final int RARE_LINE = 7;

    @TempDir
    Path folder;

    /** The middle of a bulk step runs outside the translator, where only a breakpoint sees it. */
    @Test
    void aLineThatRunsOnceAtFullSpeedIsSeenWithItsBranch() throws IOException {
        try (Target target = Libraries.adapter(Files.writeString(folder.resolve("rare.c"), ADAPTER))) {
            CodeRecorder recorder = target.recorder().orElseThrow();
            Runs.of(target, "alloc a; retain a x1000; retain nil");
            Hits hits = recorder.take();
            assertThat(line(hits, RARE_LINE).ran()).isFalse();
            assertThat(line(hits, RARE_LINE - 1).sides().missed()).isOne();

            assertThat(Runs.of(target, "alloc a; retain a x60000").broken()).isEmpty();
            hits.add(recorder.take());

            assertThat(line(hits, RARE_LINE).ran()).isTrue();
            assertThat(line(hits, RARE_LINE - 1).sides().missed()).isZero();
        }
    }

    @Test
    void theCountGrowsOnlyWithNewPathsAndBeginsAgain() throws IOException {
        try (Target target = Libraries.adapter(Files.writeString(folder.resolve("rare.c"), ADAPTER))) {
            CodeRecorder recorder = target.recorder().orElseThrow();
            Runs.of(target, "alloc a; retain a");
            long first = recorder.count();
            Runs.of(target, "alloc b; retain b x2");
            assertThat(recorder.count()).isEqualTo(first);
            Runs.of(target, "alloc a; retain a x60000");
            assertThat(recorder.count()).isGreaterThan(first);

            recorder.startAfresh();
            Runs.of(target, "alloc a; retain a");

            assertThat(recorder.count()).isPositive().isLessThanOrEqualTo(first);
            assertThat(line(recorder.take(), RARE_LINE).ran()).isTrue();
        }
    }

    private static SourceLine line(Hits hits, int number) {
        return hits.resolve().files().get(0).lines().get(number);
    }
}
