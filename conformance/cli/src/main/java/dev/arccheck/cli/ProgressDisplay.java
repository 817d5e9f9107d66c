package dev.arccheck.cli;

import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Coverage.Count;
import dev.arccheck.kit.internal.report.Text;
import java.time.Duration;
import java.time.Instant;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** How far a check has got, on standard error. */
interface ProgressDisplay {
    ProgressDisplay NONE = (activity, percent, soFar, failures) -> {};

    void show(String activity, int percent, Coverage soFar, int failures);

    default void close() {}

    /** The launch script says whether standard error is a terminal, which Java cannot tell. */
    static ProgressDisplay on(Terminal terminal) {
        return Boolean.getBoolean("arccheck.terminal") ? new Bar() : new Lines(terminal);
    }

    /** A bar that is redrawn in place. */
    final class Bar implements ProgressDisplay {
        private static final int WIDTH = 79;

        // The library's own consumer opens the terminal, which makes Ctrl-C kill the JVM before it can report.
        private final ProgressBar bar = new ProgressBarBuilder()
                .setConsumer(new DelegatingProgressBarConsumer(line -> System.err.print(line + "\r"), WIDTH))
                .setInitialMax(100)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(250)
                .continuousUpdate()
                .hideEta()
                .clearDisplayOnFinish()
                .build();

        @Override
        public void show(String activity, int percent, Coverage soFar, int failures) {
            bar.stepTo(percent).setExtraMessage(activity + ", " + Text.count(failures, "failure"));
        }

        @Override
        public void close() {
            bar.close();
        }
    }

    /** A line now and then, for a log. */
    final class Lines implements ProgressDisplay {
        private static final Duration INTERVAL = Duration.ofSeconds(10);

        private final Terminal terminal;
        private Instant due = Instant.now().plus(INTERVAL);

        Lines(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void show(String activity, int percent, Coverage soFar, int failures) {
            if (Instant.now().isAfter(due)) {
                due = Instant.now().plus(INTERVAL);
                terminal.note(percent + "% " + activity + ": " + Text.count(soFar.of(Count.STEPS), "step") + ", "
                        + Text.count(soFar.of(Count.SCENARIOS), "scenario") + ", " + Text.count(failures, "failure"));
            }
        }
    }
}
