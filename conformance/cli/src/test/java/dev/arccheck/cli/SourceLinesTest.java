package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure of a native runtime says where it is in that runtime's source. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class SourceLinesTest {
    @TempDir
    Path folder;

    /** The macro gives a function the symbol that C++ would. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DANGLING | actual .* at rc::try_retain\\+0x
            RACE     | paused at rc::try_retain\\+0x
            """)
    void aMangledNameIsDemangled(TinyDefect defect, String line) throws IOException {
        assertThat(defect.run("replay", folder, "-O0 -Dtry_retain=_ZN2rc10try_retainEPv")
                        .exits(1)
                        .out())
                .containsPattern(line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DANGLING | the run ended=long count = object->count, the block was freed=free(object), the block was allocated=malloc(sizeof
            HANG     | it waits=pthread_mutex_lock(&weak_lock);, the lock was taken=/* taken */
            LEAK     | a leaked block was allocated=lost = malloc
            RACE     | it was paused=object->count++
            """)
    void eachMomentHasItsLine(TinyDefect defect, String moments) throws IOException {
        String report = defect.run("replay", folder).exits(1).out();
        List<String> source = Files.readAllLines(folder.resolve("tiny.c"));
        for (String moment : moments.split(", ", -1)) {
            String[] headingAndCode = moment.split("=", 2);
            Matcher frame = Pattern.compile(headingAndCode[0] + "\n +\\w+ at \\S+tiny\\.c:(\\d+)")
                    .matcher(report);
            assertThat(frame.find()).as("%s, in%n%s", headingAndCode[0], report).isTrue();
            assertThat(source.get(Integer.parseInt(frame.group(1)) - 1)).contains(headingAndCode[1]);
        }
    }
}
