package dev.arccheck.cli;

import dev.arccheck.kit.internal.runner.Result;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How this JVM ends. The launch script turns any status but those given here into "inconclusive". */
final class Exit {
    /** A JVM that fails by itself exits 1, which would read as a broken rule. So the script is told our codes plus this. */
    private static final int OFFSET = 100;

    private static final long POLL_MILLIS = 100;
    private static final @Nullable Long LAUNCHER = Long.getLong("arccheck.launcher");

    private static volatile @Nullable IntSupplier lastAction;

    private Exit() {}

    /** Runs the whole program, and ends the JVM with its code. */
    static void run(IntSupplier program) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            IntSupplier last = lastAction;
            if (last != null) {
                Runtime.getRuntime().halt(status(last.getAsInt()));
            }
        }));
        if (LAUNCHER != null) {
            Future<?> unused = Executors.newSingleThreadScheduledExecutor()
                    .scheduleWithFixedDelay(Exit::endIfOrphaned, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
        System.exit(status(program.getAsInt()));
    }

    /** Says what to do before a signal ends the JVM, which gives the exit code; or with null, nothing. */
    static void onSignal(@Nullable IntSupplier action) {
        lastAction = action;
    }

    private static int status(int exitCode) {
        return LAUNCHER == null ? exitCode : OFFSET + exitCode;
    }

    /** The script cannot pass on a SIGKILL. */
    private static void endIfOrphaned() {
        if (Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .noneMatch(process -> LAUNCHER != null && process.orElseThrow().pid() == LAUNCHER)) {
            Runtime.getRuntime().halt(status(Result.Status.INCONCLUSIVE.exitCode()));
        }
    }
}
