package dev.arccheck.kit.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;

/**
 * Passes on what a worker prints. It reads at once and writes when it can, because a runtime that had to wait for
 * whoever reads our standard error would seem to hang.
 */
final class WorkerOutput {
    private static final int MOST_WAITING_BYTES = 16 << 20;
    private static final int TAIL_CHARACTERS = 600;
    private static final long MILLIS_TO_FINISH = 1_000;

    private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();
    private final Thread reader;
    private final Thread writer;
    private long dropped;
    private boolean ended;
    private volatile String tail = "";

    WorkerOutput(InputStream from, PrintStream to) {
        reader = new Thread(() -> read(from), "worker output reader");
        writer = new Thread(() -> write(to), "worker output writer");
        for (Thread thread : List.of(reader, writer)) {
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Waits briefly for the last output of a worker that has ended, and returns the end of it. */
    String finish() {
        try {
            reader.join(MILLIS_TO_FINISH);
            writer.join(MILLIS_TO_FINISH);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return tail.strip();
    }

    private void read(InputStream from) {
        byte[] chunk = new byte[1 << 16];
        try (from) {
            for (int length = from.read(chunk); length >= 0; length = from.read(chunk)) {
                String all = tail + new String(chunk, 0, length, UTF_8);
                tail = all.substring(Math.max(0, all.length() - TAIL_CHARACTERS));
                add(chunk, length);
            }
        } catch (IOException e) {
            // The stream is closed when the worker is ended.
        } finally {
            end();
        }
    }

    private synchronized void add(byte[] chunk, int length) {
        if (waiting.size() < MOST_WAITING_BYTES) {
            waiting.write(chunk, 0, length);
        } else {
            dropped += length;
        }
        notifyAll();
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    private void write(PrintStream to) {
        try {
            for (byte[] bytes = take(); bytes.length > 0; bytes = take()) {
                to.write(bytes, 0, bytes.length);
                to.flush();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** All that is waiting, which is nothing only at the end. */
    private synchronized byte[] take() throws InterruptedException {
        while (waiting.size() == 0 && !ended) {
            wait();
        }
        if (dropped > 0) {
            waiting.writeBytes(("\narccheck: left out " + dropped
                            + " bytes that the target printed while nothing was reading them\n")
                    .getBytes(UTF_8));
            dropped = 0;
        }
        byte[] bytes = waiting.toByteArray();
        waiting.reset();
        return bytes;
    }
}
