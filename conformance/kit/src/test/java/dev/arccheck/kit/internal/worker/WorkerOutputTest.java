package dev.arccheck.kit.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class WorkerOutputTest {
    @Test
    void aWorkerNeverWaitsForAReaderThatHasPaused() throws InterruptedException {
        CountDownLatch resumed = new CountDownLatch(1);
        CountDownLatch drained = new CountDownLatch(1);
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        PrintStream paused = new PrintStream(
                new OutputStream() {
                    @Override
                    public void write(int one) {
                        write(new byte[] {(byte) one}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int from, int length) {
                        try {
                            resumed.await();
                        } catch (InterruptedException e) {
                            throw new AssertionError(e);
                        }
                        seen.write(bytes, from, length);
                    }
                },
                false,
                UTF_8);
        String log = "retain\n".repeat(100_000) + "the end";

        WorkerOutput output = new WorkerOutput(
                new ByteArrayInputStream(log.getBytes(UTF_8)) {
                    @Override
                    public void close() {
                        drained.countDown();
                    }
                },
                paused);
        drained.await();
        resumed.countDown();

        assertThat(output.finish()).endsWith("the end");
        while (seen.size() < log.length()) {
            Thread.sleep(10);
        }
        assertThat(seen.toString(UTF_8)).isEqualTo(log);
    }
}
