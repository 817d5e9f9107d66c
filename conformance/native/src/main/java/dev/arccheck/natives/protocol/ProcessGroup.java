package dev.arccheck.natives.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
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
 * group of its own, out of the reach of Ctrl-C and of a signal to this JVM's group.
 */
final class ProcessGroup {
    /**
     * Runs its arguments in a new process group, and exits with their status. Java cannot make a group, macOS has no
     * setsid, and dash has job control only on a terminal, which leaves bash.
     */
    private static final String IN_NEW_GROUP =
            "set -m; \"$@\" & set +m; trap '' HUP INT QUIT TERM; exec <&- >&- 2>&-; wait $!";

    /** Prints the id of its group, and starts the command only once the guard has been told that id. */
    private static final String ONCE_GUARDED = "echo $$; read -r _ && exec \"$@\"";

    private static final String GUARD = "read -r group || exit; read -r _; kill -s KILL -- \"-$group\"";

    private final Process guard;
    private final Process leader;

    ProcessGroup(List<String> command) throws IOException {
        guard = inNewGroup(GUARD, List.of())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        leader = inNewGroup(ONCE_GUARDED, command).start();
        sendLine(guard, firstLine(leader));
        sendLine(leader, "");
        // What the leader leaves behind may hold its output open, which would make its death look like a stall.
        var unused = leader.onExit().thenRun(this::kill);
    }

    /** With -p and --norc, bash takes no start-up file, function or option from the environment. */
    private static ProcessBuilder inNewGroup(String script, List<String> arguments) {
        Stream<String> shells = Stream.of("bash", "--norc", "-p", "-c", IN_NEW_GROUP, "bash", "sh", "-c", script, "sh");
        return new ProcessBuilder(Stream.concat(shells, arguments.stream()).toList());
    }

    /** A reader would keep what follows the line in its own buffer. */
    private static String firstLine(Process process) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = process.getInputStream().read();
                c != '\n';
                c = process.getInputStream().read()) {
            if (c < 0) {
                throw new EOFException("the shell ended before it could run the command");
            }
            line.append((char) c);
        }
        return line.toString();
    }

    private static void sendLine(Process process, String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(US_ASCII));
        process.getOutputStream().flush();
    }

    /** It has the command's streams and exit status. */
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
