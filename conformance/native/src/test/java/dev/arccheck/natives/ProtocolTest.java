package dev.arccheck.natives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.generate.Replay;
import dev.arccheck.kit.internal.worker.BatchRequest;
import dev.arccheck.kit.internal.worker.BatchResult;
import dev.arccheck.kit.internal.worker.Worker;
import dev.arccheck.model.Undecided;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.TraceParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runners that misbehave. Each is a shell script that gets through the wiring check first, unless that is the point. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs sh and bash")
class ProtocolTest {
    private static final String PRELUDE = """
            say() { printf '%s\\n' "$@"; }
            await() { while read -r line; do [ "$line" = "$1" ] && return; done; exit; }
            greet() { say 'arccheck 1' 'name script' 'capabilities weak'; }
            wire() {
                await run
                say 'call 1' return 'call 3' 'enter o1' 'call 2' return 'leave o1' return
                say 'call 5' 'enter o2' 'leave o2' return 'end completed'
                await more; say done
            }
            """;

    /** How long to wait for a script that is not meant to stall. */
    private static final Duration LONG = Duration.ofMinutes(10);

    @TempDir
    Path folder;

    private static Target open(String script, Duration patience) {
        return ProtocolTarget.open(new Launch("the script", List.of("sh", "-c", PRELUDE + script), patience, patience));
    }

    private static Target answering(String script, Duration patience) {
        return open("greet; wire; await run; " + script + "; await never", patience);
    }

    /**
     * Runs a test that expects this message. A stall takes the whole wait to show, so that is short at first. A slow machine may
     * then stall before the script does, and is given longer.
     */
    private static void expecting(String message, BiConsumer<Duration, String> test) {
        Duration patience = message.contains("stalled") ? Duration.ofSeconds(1) : LONG;
        for (; ; patience = patience.multipliedBy(8)) {
            try {
                test.accept(patience, message.replace("N s", patience.toSeconds() + " s"));
                return;
            } catch (AssertionError | SetupException | ToolException e) {
                if (patience.toMinutes() > 0) {
                    throw e;
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            say Hello                                                  | printed "Hello", but the first line must be "arccheck 1"
            say 'arccheck 2'                                           | the first line must be "arccheck 1"
            say 'arccheck 1' capabilities                              | "name" line belongs here
            say 'arccheck 1' 'name x' 'capabilities waek'              | no capability waek; did you mean 'weak'?
            say 'arccheck 1' 'name x' 'capabilities inspection'        | no capability inspection
            say 'arccheck 1' 'name x' 'capabilities return-values'     | return-values needs pools too
            no-such-command                                            | exited with status 127 before it had finished its greeting
            echo 'no module named x' >&2; exit 1                       | It said: no module named x
            sleep 100                                                  | stalled for N s before it had finished
            cat /dev/zero                                              | a line has at most 200000 characters
            greet; await run; say 'undecided no reason'; await never   | could not finish a first small program: no reason
            yes ''                                                     | stalled
            greet; await run; say 'call 1' return 'call 3' return 'end completed'; await more; say done | did not run its dealloc
            greet; await run; say 'call 1' return 'call 3' 'enter o1' 'leave o1' return 'end completed'; await more; say done | onDealloc block did not run
            say 'arccheck 1' 'name x' 'capabilities heap-accounting'; wire | printed no census
            """)
    void aBadStartIsASetUpError(String script, String message) {
        expecting(
                message,
                (patience, expected) -> assertThatThrownBy(() -> open(script, patience))
                        .isInstanceOf(SetupException.class)
                        .hasMessageStartingWith("the script ")
                        .hasMessageContaining(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            say 'debug: here'                         | printed "debug: here", but that is no line of a history
            printf '\\033[2J\\n'                      | printed "?[2J"
            say done                                  | no line of a history
            say 'call 9'                              | a number from 1 to 3 is due
            say 'call 1 x2'                           | only a release of the clean-up takes a count
            say return                                | no call is waiting to return
            say 'call 1' 'call 2'                     | the call before it has not returned
            say 'call 1' 'return o1'                  | alloc has no result
            say 'call 2' 'return o7'                  | an object of the program, or an address, is due
            say 'enter o1'                            | no call is in progress
            say 'call 1' 'leave o1'                   | not the dealloc in progress
            say 'thread 1'                            | a number from 0 to 0 is due
            say 'schedule a#b'                        | a schedule is words
            say 'call 1' return 'end completed'       | call 2 was never made
            say 'call 1' 'end completed'              | a call has not returned
            say 'end well'                            | a run ends completed
            say 'call 1'; yes 'sent copy o1'          | longer than this program can make it
            say undecided                             | a reason must follow
            say 'call 1' 'undecided too late'         | no line of a history
            say 'call 1'; kill -s KILL $$             | was killed from outside (signal 9)
            say 'call 1'; kill -s TERM $$             | was killed from outside (signal 15)
            say 'call 1' return; exit 4               | exited with status 4 with no call in progress
            sleep 100                                 | stalled for N s with no call in progress
            """)
    void aSlipOfTheRunnerIsNeverBlamedOnTheRuntime(String script, String message) {
        expecting(message, (patience, expected) -> {
            try (Target target = answering(script, patience)) {
                assertThatThrownBy(() -> Runs.of(target, "alloc a; retain a"))
                        .isInstanceOf(ToolException.class)
                        .hasMessageContaining(expected);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kill -s SEGV $$               | run.no-crash | the runner died of signal 11
            echo panic >&2; exit 3        | run.no-crash | the runner exited with status 3 after "panic"
            sleep 100 & exit 0            | run.no-crash | the runner exited with status 0
            sleep 100                     | run.no-hang  | the runner stalled for N s
            """)
    void deathOrAStallInsideACallIsAFindingAndTheNextProgramGetsANewProcess(
            String trouble, String rule, String detail) {
        expecting(detail, (patience, expected) -> assertAFindingAndANewProcess(trouble, rule, expected, patience));
    }

    private void assertAFindingAndANewProcess(String trouble, String rule, String detail, Duration patience) {
        Path second = folder.resolve("second-" + patience);
        String script = """
                greet
                if [ -e '%1$s' ]; then
                    await run; say 'call 1' return 'call 2' 'enter o1' 'leave o1' return 'end completed'
                    await more; say done
                else
                    touch '%1$s'; wire; await run; say 'call 1'; %2$s
                fi
                await never
                """.formatted(second, trouble);
        try (Target target = open(script, patience)) {
            Runs runs = Runs.of(target, "alloc a");

            assertThat(runs.broken()).isEqualTo(Rule.withId(rule));
            assertThat(runs.end().detail()).isEqualTo(detail);
            assertThat(Runs.of(target, "alloc a").end()).isEqualTo(Event.End.COMPLETED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "complete; await more"})
    void aRunnerMaySayThatItLeftSomethingOutAndGoOn(String histories) {
        String script = """
                complete() { say 'call 1' return 'call 2' 'enter o1' 'leave o1' return 'end completed'; }
                %s; say 'undecided too many schedules'
                await run; complete; await more; say done""".formatted(histories);
        try (Target target = answering(script, LONG)) {
            assertThatThrownBy(() -> Runs.of(target, "alloc a"))
                    .isInstanceOf(Undecided.class)
                    .hasMessage("too many schedules");
            assertThat(Runs.of(target, "alloc a").end()).isEqualTo(Event.End.COMPLETED);
        }
    }

    @Test
    void lineEndsSpacingAndAByteOrderMarkDoNotMatter() {
        try (Target target = open(
                "printf '\\357\\273\\277arccheck 1\\r\\n\\r\\n name\\tmy  toy \\r\\ncapabilities  pools aborts-on-dying-store\\r\\n'; wire; await never",
                LONG)) {
            assertThat(target.descriptor().name()).isEqualTo("my toy");
            assertThat(target.descriptor().capabilities()).containsExactly(Capability.POOLS);
            assertThat(target.descriptor().claim().has(Deviation.ABORTS_ON_DYING_STORE))
                    .isTrue();
        }
    }

    @Test
    void closingEndsAllThatTheRunnerStarted() throws Exception {
        Path ids = folder.resolve("ids");
        Target target = open(stubborn(ids), LONG);
        List<Long> processes = living(ids);
        target.close();

        awaitDeath(processes);
    }

    @Test
    void soDoesKillingTheJvmOnASystemWithoutSetsid() throws Exception {
        Path ids = folder.resolve("ids");
        Path bin = Files.createDirectory(folder.resolve("bin"));
        String link = """
                cd "$0"
                for tool in sh bash sleep; do printf '#!/bin/sh\\nexec %s "$@"\\n' "$(command -v $tool)" > $tool; done
                chmod +x *
                """;
        assertThat(new ProcessBuilder("sh", "-c", link, bin.toString()).start().waitFor())
                .isZero();
        Process jvm = new ProcessBuilder(
                        "env",
                        "PATH=" + bin,
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        PRELUDE + stubborn(ids))
                .start();
        List<Long> processes;
        try {
            assertThat(jvm.inputReader().readLine()).isEqualTo("script");
            processes = living(ids);
        } finally {
            jvm.destroyForcibly();
        }

        awaitDeath(processes);
    }

    /** Opens a runner, and waits to be killed. */
    static final class Holder {
        public static void main(String[] arguments) throws InterruptedException {
            try (Target target = new CommandFactory().open(List.of(arguments))) {
                System.out.println(target.descriptor().name());
                Thread.sleep(LONG.toMillis());
            }
        }

        private Holder() {}
    }

    /** It ignores the end of its input and the polite signals, and has an orphan that does too. */
    private static String stubborn(Path ids) {
        return "trap '' HUP INT TERM; (sleep 1000 & echo $! > '%1$s'); echo $$ >> '%1$s'; greet; wire; exec sleep 1000"
                .formatted(ids);
    }

    private static List<Long> living(Path ids) throws IOException {
        List<Long> processes =
                Files.readAllLines(ids).stream().map(Long::valueOf).toList();
        assertThat(processes).hasSize(2).allMatch(ProtocolTest::isRunning);
        return processes;
    }

    private static void awaitDeath(List<Long> processes) throws InterruptedException {
        Instant deadline = Instant.now().plus(LONG);
        while (Instant.now().isBefore(deadline) && processes.stream().anyMatch(ProtocolTest::isRunning)) {
            Thread.sleep(10);
        }
        assertThat(processes).noneMatch(ProtocolTest::isRunning);
    }

    /** An orphan in a container may stay a zombie, which has no command. */
    private static boolean isRunning(long process) {
        return ProcessHandle.of(process)
                .flatMap(handle -> handle.info().command())
                .isPresent();
    }

    @Test
    void closingAWorkerEndsItsRequestAndItsRunner() throws Exception {
        Path started = folder.resolve("pid");
        Worker worker = Worker.of(
                NativeTargets.command(
                        "stalls",
                        PRELUDE + "greet; wire; await run; echo $$ > '" + started + ".new'; mv '" + started + ".new' '"
                                + started + "'; await never"),
                true);
        BatchRequest request = BatchRequest.alone(
                Replay.of(List.of(TraceParser.parse("alloc a"))),
                worker.target().level(),
                LONG);
        CompletableFuture<BatchResult> result = CompletableFuture.supplyAsync(() -> worker.run(request));
        while (!Files.exists(started)) {
            Thread.sleep(10);
        }
        ProcessHandle runner = ProcessHandle.of(
                        Long.parseLong(Files.readString(started).strip()))
                .orElseThrow();

        worker.close();

        assertThatThrownBy(result::join)
                .cause()
                .isInstanceOf(ToolException.class)
                .hasMessage("the run was stopped");
        assertThat(runner.onExit().join().isAlive()).isFalse();
    }
}
