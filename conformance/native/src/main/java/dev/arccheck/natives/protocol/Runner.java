package dev.arccheck.natives.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A running program, as lines in and out. It is killed if it keeps the checker waiting for too long. */
final class Runner implements AutoCloseable {
    private static final int LONGEST_LINE = 200_000;
    private static final int ERRORS_KEPT = 2000;
    private static final long TICK_MILLIS = 50;
    private static final long NO_LIMIT = Long.MAX_VALUE;

    /** SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGXCPU and SIGXFSZ. */
    private static final Set<Integer> SIGNALS_FROM_OUTSIDE = Set.of(1, 2, 3, 9, 15, 24, 25);

    private final ProcessGroup group;
    private final Process process;
    private final Reader output;
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int filled;

    private volatile String errors = "";
    private final Thread errorReader;

    /** Ticks, unlike the clock, stand still while this JVM is suspended. */
    private final AtomicLong ticksLeft = new AtomicLong(NO_LIMIT);

    private Duration patience = Duration.ZERO;
    private boolean closed;
    private volatile boolean stalled;

    Runner(ProcessGroup group) {
        this.group = group;
        process = group.leader();
        output = new InputStreamReader(process.getInputStream(), UTF_8);
        errorReader = daemon("runner errors", this::readErrors);
        daemon("runner watchdog", this::watch);
    }

    /** Starts the time within which everything up to the next {@link #relax} must be done. */
    void allow(Duration time) {
        patience = time;
        ticksLeft.set(time.toMillis() / TICK_MILLIS + 1);
    }

    void relax() {
        ticksLeft.set(NO_LIMIT);
    }

    boolean isClosed() {
        return closed;
    }

    void send(String lines) {
        try {
            process.getOutputStream().write(lines.getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            // The runner is gone, and the next read says how, after whatever it still printed.
        }
    }

    /** The next line that is not blank, stripped, with nothing in it that a terminal would act on. */
    String readLine() {
        int end = position;
        while (end < filled
                && (isPlain(buffer[end]) || (buffer[end] == ' ' && end > position && buffer[end - 1] != ' '))) {
            end++;
        }
        if (end == position || end == filled || buffer[end] != '\n' || buffer[end - 1] == ' ') {
            return readAnyLine();
        }
        String line = new String(buffer, position, end - position);
        position = end + 1;
        return line;
    }

    private static boolean isPlain(char c) {
        return c > ' ' && c <= '~';
    }

    private String readAnyLine() {
        StringBuilder line = new StringBuilder();
        while (true) {
            if (position == filled) {
                fill();
            }
            char c = buffer[position++];
            if (c == '\n' && !line.isEmpty()) {
                return line.toString().strip();
            } else if (!Character.isWhitespace(c) && c != '\uFEFF') {
                line.append(Character.isISOControl(c) ? '?' : c);
            } else if (!line.isEmpty() && line.charAt(line.length() - 1) != ' ') {
                line.append(' ');
            }
            if (line.length() > LONGEST_LINE) {
                throw new ProtocolViolation(line.toString(), "a line has at most " + LONGEST_LINE + " characters");
            }
        }
    }

    /** The end of what the runner wrote to standard error. It is complete only once the runner is closed. */
    String errors() {
        return errors.replaceAll("[\\p{Cc}&&[^\\n]]", " ").strip();
    }

    @Override
    public void close() {
        closed = true;
        group.kill();
        try {
            process.waitFor();
            errorReader.join(1000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void fill() {
        position = 0;
        try {
            filled = output.read(buffer);
        } catch (IOException e) {
            filled = -1;
        }
        if (filled > 0) {
            return;
        }
        filled = 0;
        // If it has only closed its output, the watchdog ends this wait.
        int status = process.onExit().join().exitValue();
        close();
        int signal = status - 128;
        if (stalled) {
            throw new RunnerLost(
                    RunnerLost.Kind.STALLED,
                    "stalled for " + patience.plusMillis(500).toSeconds() + " s");
        } else if (SIGNALS_FROM_OUTSIDE.contains(signal)) {
            throw new RunnerLost(RunnerLost.Kind.KILLED, "was killed from outside (signal " + signal + ")");
        }
        throw new RunnerLost(
                RunnerLost.Kind.DIED, signal > 0 ? "died of signal " + signal : "exited with status " + status);
    }

    private void watch() {
        try {
            while (process.isAlive()) {
                Thread.sleep(TICK_MILLIS);
                if (ticksLeft.decrementAndGet() < 0) {
                    stalled = true;
                    group.kill();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void readErrors() {
        char[] chunk = new char[ERRORS_KEPT];
        try (Reader in = new InputStreamReader(process.getErrorStream(), UTF_8)) {
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                String all = errors + new String(chunk, 0, length);
                errors = all.substring(Math.max(0, all.length() - ERRORS_KEPT));
            }
        } catch (IOException e) {
            // The stream is closed when the runner dies.
        }
    }

    private static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
