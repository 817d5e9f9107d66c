package dev.arccheck.natives.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command and all that it starts, none of which outlives this JVM.
 *
 * <p>No shutdown hook runs after SIGKILL, and a stalled command never notices that its input has ended. So a guard
 * process waits on a pipe from this JVM, and kills the group when the pipe closes, for whatever reason. The guard has a
 * session of its own, out of the reach of Ctrl-C.
 */
final class ProcessGroup {
    private static final String GUARD = "read -r leader || exit; read -r _; kill -s KILL -- \"$leader\" \"-$leader\"";

    private final Process guard;
    private final Process leader;

    ProcessGroup(List<String> command) throws IOException {
        guard = inNewSession(List.of("sh", "-c", GUARD))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        leader = inNewSession(command).start();
        guard.getOutputStream().write((leader.pid() + "\n").getBytes(US_ASCII));
        guard.getOutputStream().flush();
        // What the leader leaves behind may hold its output open, which would make its death look like a stall.
        var unused = leader.onExit().thenRun(this::kill);
    }

    private static ProcessBuilder inNewSession(List<String> command) {
        return new ProcessBuilder(
                Stream.concat(Stream.of("setsid"), command.stream()).toList());
    }

    Process leader() {
        return leader;
    }

    /** Any thread may call it, any number of times. */
    void kill() {
        // A descendant may have made a group of its own, as timeout(1) does. It dies last, so nobody sees and reacts.
        List<ProcessHandle> descendants =
                leader.isAlive() ? leader.descendants().toList() : List.of();
        try {
            guard.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        guard.onExit().join();
        leader.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
