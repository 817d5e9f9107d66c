package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.spec.history.Event;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Has the driver stop a failing run at its failing call, and hands that to gdb on this process's terminal. */
public final class Debugger {
    /** Job control gives gdb the terminal, so that Ctrl-C interrupts the run and does not end this JVM. */
    private static final List<String> IN_FOREGROUND =
            List.of("bash", "--norc", "-p", "-c", "[ -t 0 ] && set -m; \"$@\"; exit", "bash");

    private Debugger() {}

    /**
     * Returns when gdb has ended.
     *
     * @throws SetupException if there is no gdb, or the failing call runs none of the runtime's code
     */
    public static void debug(Launch driver, Program program, Failure failure) {
        if (Tool.run(List.of("gdb", "--version")).status() != 0) {
            throw new SetupException("--debug needs gdb, which is not on the PATH");
        }
        String option = "debug " + ordinalOfFailingCall(failure) + " "
                + failure.exploration().histories() + " "
                + ProcessHandle.current().pid();
        try (Runner runner = new Runner(new ProcessGroup(driver.command()))) {
            runner.allow(driver.forLine());
            Descriptor target = Greeting.read(runner::readLine).target();
            runner.send(new Request(target, program, Depth.QUICK, option).text());
            String[] stopped = runner.readLine().split(" ", -1);
            runner.relax();
            List<String> gdb = List.of(
                    "gdb",
                    "-q",
                    "-p",
                    stopped[1],
                    "-ex",
                    "set var *(int *)" + stopped[3] + " = 1",
                    "-ex",
                    "tbreak *" + stopped[2],
                    "-ex",
                    "continue");
            new ProcessBuilder(
                            Stream.concat(IN_FOREGROUND.stream(), gdb.stream()).toList())
                    .inheritIO()
                    .start()
                    .onExit()
                    .join();
        } catch (RunnerLost ended) {
            throw new SetupException("the failing call ran none of the runtime's code, so there is nowhere to stop");
        } catch (IOException e) {
            throw new ToolException("cannot start the driver or gdb", e);
        }
    }

    /** Among all the calls of the history, from 1. For a failure of the whole run it is the last. */
    private static long ordinalOfFailingCall(Failure failure) {
        int end = failure.culpritPosition().orElse(failure.violation().position());
        return failure.history().stream()
                .limit(end + 1L)
                .filter(Event.Call.class::isInstance)
                .count();
    }
}
