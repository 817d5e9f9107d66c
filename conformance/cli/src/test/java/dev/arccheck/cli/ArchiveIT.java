package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.cli.output.OutputFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked away from the checkout and used from a shell. */
@Execution(ExecutionMode.CONCURRENT)
class ArchiveIT {
    private static final String SOAK = "\"$A\" check reference --only sequential --time 2m";

    private static final String BRIEF = "\"$A\" check reference " + String.join(" ", Run.BRIEFLY);

    @TempDir
    static Path downloads;

    private static Path home;

    @TempDir
    Path work;

    @BeforeAll
    static void unpack() throws IOException, InterruptedException {
        Path awkward = Files.createDirectory(downloads.resolve("it's $here"));
        Process tar = new ProcessBuilder("tar", "xzf", System.getProperty("arccheck.archive"))
                .directory(awkward.toFile())
                .start();
        assertThat(tar.waitFor()).isZero();
        home = awkward.resolve("arccheck-" + System.getProperty("arccheck.version"));
    }

    private Process start(String command) throws IOException {
        ProcessBuilder shell = Run.shell(work, command);
        shell.environment().put("A", home.resolve("bin/arccheck").toString());
        shell.environment().put("TOUR", home.resolve("examples/tour").toString());
        shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return shell.start();
    }

    private Run sh(String command) throws IOException, InterruptedException {
        return Run.finish(work, start(command));
    }

    @Test
    void knowsItsVersionAndPassesItsTour() throws IOException, InterruptedException {
        assertThat(sh("\"$A\" --version").exits(0).out())
                .isEqualTo("arccheck " + System.getProperty("arccheck.version") + "\n");
        assertThat(sh("\"$A\" replay reference \"$TOUR\"/*.trace").exits(0).out())
                .hasLineCount(6);
    }

    @Test
    void theReplayCommandWorksWhenPasted() throws IOException, InterruptedException {
        Files.writeString(
                Files.createDirectories(work.resolve("-my out/failures")).resolve("seen.trace"),
                Run.BORROW + "retainCount a\n");
        String report = sh("\"$A\" check " + Run.DEFECT + " --level objc4 --fail-fast --out='-my out'")
                .exits(1)
                .out();
        assertThat(report).doesNotContain("\033");
        String command = report.replaceFirst("(?s).*\n  replay +([^\n]*).*", "$1");
        assertThat(sh(command).exits(1).out())
                .startsWith(report.lines().findFirst().orElseThrow());
    }

    @Test
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_GDB",
            matches = ".+",
            disabledReason = "set ARCCHECK_GDB=1, with gdb on the PATH")
    void theDebuggerStopsInTheFailingCallOfTheSavedSchedule() throws IOException, InterruptedException {
        Files.writeString(
                work.resolve("race.trace"),
                "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }");
        Run run = sh(
                "cp \"$TOUR\"/../c/* . && printf 'bt 1\\nkill\\n' | \"$A\" replay adapter.c --cflags tiny.c race.trace --debug");
        assertThat(run.exits(1).out())
                .containsPattern("#0 .*(weak_get|try_retain|weak_load).* at \\S*(tiny|adapter)\\.c:\\d+")
                .doesNotContain("SIGTRAP", "SIGSEGV");
    }

    @Test
    void aSignalLeavesAReportAndNoChild() throws IOException, InterruptedException {
        Process check = start("exec " + SOAK);
        List<ProcessHandle> children = awaitJvms(check, 3);
        check.destroy();
        assertInterrupted(Run.finish(work, check), children);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs util-linux's script, for a terminal")
    void aTerminalGetsABarAndColourAndCtrlC() throws IOException, InterruptedException {
        // A build that runs in the background would pass on its disregard of Ctrl-C.
        String terminal = "exec env -u NO_COLOR SHELL=/bin/sh TERM=xterm script -qec 'exec env --default-signal ";
        Process check = start(terminal + SOAK + "' /dev/null");
        List<ProcessHandle> children = awaitJvms(check, 3);
        check.getOutputStream().write(3);
        check.getOutputStream().flush();
        Run run = Run.finish(work, check);
        assertInterrupted(run, children);
        assertThat(run.out()).contains("0% [", "\033[31mINCONCLUSIVE");

        assertThat(sh(terminal + "NO_COLOR=1 \"$A\" replay reference \"$TOUR\"/1-*' /dev/null")
                        .exits(0)
                        .out())
                .contains("PASSED")
                .doesNotContain("\033");
    }

    private void assertInterrupted(Run run, List<ProcessHandle> children) {
        assertThat(run.exits(3).out()).contains("the run was interrupted", "INCONCLUSIVE");
        assertThat(work.resolve("arccheck-out/report.json")).content().contains("\"status\": \"inconclusive\"");
        assertThat(work.resolve("arccheck-out/report.html")).exists();
        assertThat(children).noneMatch(ProcessHandle::isAlive);
    }

    /** A check's second worker starts once the search has. */
    private static List<ProcessHandle> awaitJvms(Process root, int count) throws InterruptedException {
        while (root.isAlive() && jvms(root).size() < count) {
            Thread.sleep(50);
        }
        return jvms(root);
    }

    private static List<ProcessHandle> jvms(Process root) {
        return root.descendants()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .toList();
    }

    @Test
    void aKilledRunLeavesNoVerdictAndARunningOneKeepsItsFolder() throws IOException, InterruptedException {
        sh(BRIEF).exits(0);
        Process check = start("exec " + SOAK);
        List<ProcessHandle> children = awaitJvms(check, 3);

        assertThat(sh(BRIEF).exits(2).err()).contains("another check is using this folder");

        check.destroyForcibly();
        children.forEach(child -> child.onExit().join());
        assertThat(work.resolve("arccheck-out")).isDirectoryNotContaining("glob:**.{json,xml,html}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ulimit -v 2000000; JAVA_TOOL_OPTIONS=-Xmx4g",
                "mkdir bin; printf '#!/bin/sh\\nexit 1' >bin/java; chmod +x bin/java; JAVA_HOME=$PWD",
                "mkdir bin; printf '#!/bin/sh\\nkill $PPID; exec sleep 600' >bin/java; chmod +x bin/java; JAVA_HOME=$PWD"
            })
    void aJvmThatDoesNotStartOrIsStoppedAtOnceIsInconclusive(String setUp) throws IOException, InterruptedException {
        assertThat(sh(setUp + " " + BRIEF).exits(3).err()).contains("arccheck: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseParallelGC", "-Xmx128m"})
    void theUsersOwnJvmOptionsWork(String option) throws IOException, InterruptedException {
        sh("JAVA_TOOL_OPTIONS=" + option + " " + BRIEF).exits(0);
    }

    @Test
    void aWorkerThatRunsOutOfMemorySaysSo() throws IOException, InterruptedException {
        Files.writeString(work.resolve("t.trace"), "repeat 70000 { alloc a[i] }");

        assertThat(sh("JAVA_TOOL_OPTIONS=-Xmx64m \"$A\" replay reference t.trace")
                        .exits(3)
                        .err())
                .contains("ran out of memory");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs /dev/full")
    void outputThatCannotBeWrittenIsNoSuccess() throws IOException, InterruptedException {
        Files.writeString(work.resolve("t.trace"), Run.BORROW);

        assertThat(sh("\"$A\" shrink " + Run.DEFECT + " /dev/stdin <t.trace >/dev/full")
                        .exits(3)
                        .err())
                .contains("standard output could not be written");
    }

    @Test
    void withoutJavaItIsInconclusiveAndLeavesNoVerdict() throws IOException, InterruptedException {
        try (OutputFolder folder = OutputFolder.open(work.resolve(OutputFolder.DEFAULT), "toy")) {
            folder.write(Reports.of());
        }
        assertThat(sh("JAVA_HOME=$PWD \"$A\" check reference").exits(3).err()).contains("needs Java 17");
        assertThat(work.resolve(OutputFolder.DEFAULT)).isDirectoryNotContaining("glob:**.{json,xml,html}");
    }

    @Test
    @EnabledIfEnvironmentVariable(
            named = "ARCCHECK_OBJFW",
            matches = ".+",
            disabledReason = "set ARCCHECK_OBJFW to the folder that .ci/objfw fills")
    void buildsItsDriverForASharedLibrary() throws IOException, InterruptedException {
        Files.writeString(work.resolve("t.trace"), Run.BORROW);
        sh("XDG_CACHE_HOME=$PWD/cache \"$A\" replay \"$ARCCHECK_OBJFW/trixie/libobjfw.so.1\" t.trace")
                .exits(0);
    }
}
