package dev.arccheck.benchmarks;

import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.runner.Check;
import dev.arccheck.kit.internal.runner.Earlier;
import dev.arccheck.kit.internal.runner.Listener;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.natives.NativeTargets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;

/**
 * How soon a default check finds each defect that is planted in a C runtime, beside a stress test under each sanitizer.
 *
 * <p>The runtime's folder has {@code runtime.c}, in which {@code -DDEFECT=n} plants a defect, {@code adapter.c}, and {@code
 * stress.c}, which takes a number of seconds and a seed.
 */
public final class RaceTable {
    private static final List<String> SANITIZERS = List.of("thread", "address");
    private static final String MISSED = "missed";

    /** A stress test that has not ended so long after its time has hung. */
    private static final int GRACE_SECONDS = 5;

    private final Path folder;
    private final long seed;

    private RaceTable(Path folder, long seed) {
        this.folder = folder;
        this.seed = seed;
    }

    /** Takes the folder, the seed, the seconds for each sanitizer (0 leaves them out), and a defect, and prints its row. Defect 0 is none. */
    public static void main(String[] arguments) throws Exception {
        RaceTable table = new RaceTable(Path.of(arguments[0]), Long.parseLong(arguments[1]));
        int seconds = Integer.parseInt(arguments[2]);
        String defect = arguments[3];
        StringJoiner row = new StringJoiner(" | ", "| ", " |").add(defect).add(table.check(defect));
        for (String sanitizer : SANITIZERS) {
            row.add(seconds == 0 ? "" : table.stress(defect, sanitizer, seconds));
        }
        System.out.println(row);
    }

    /** The clock starts once the runtime is compiled, as it does for the stress test. */
    private String check(String defect) {
        TargetSpec spec = NativeTargets.adapter(
                defect,
                folder.resolve("adapter.c"),
                List.of("-O2", "-DDEFECT=" + defect, folder.resolve("runtime.c").toString()));
        long start = System.nanoTime();
        List<String> times = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void shrinking(Failure failure) {
                times.add(since(start));
            }
        };
        try (Check check = new Check(spec, Options.defaults().seeded(seed).failingFast(), Earlier.NONE, listener)) {
            Result result = check.run(Check.sources());
            if (result.failures().isEmpty()) {
                return String.join(
                        " | ",
                        MISSED,
                        result.problems().isEmpty()
                                ? "passed in " + since(start)
                                : String.join("; ", result.problems()),
                        "",
                        "");
            }
            Failure failure = result.failures().get(0);
            return String.join(
                    " | ",
                    times.get(0),
                    failure.rule().id(),
                    Integer.toString(failure.trace().size()),
                    since(start));
        }
    }

    private String stress(String defect, String sanitizer, int seconds) throws IOException, InterruptedException {
        Path program = Files.createTempFile("stress", "");
        try {
            Process compiler = new ProcessBuilder(
                            "cc",
                            "-O2",
                            "-g",
                            "-pthread",
                            "-fsanitize=" + sanitizer,
                            "-DDEFECT=" + defect,
                            folder.resolve("stress.c").toString(),
                            folder.resolve("runtime.c").toString(),
                            "-o",
                            program.toString())
                    .inheritIO()
                    .start();
            if (compiler.waitFor() != 0) {
                throw new IOException("the stress test did not compile");
            }
            ProcessBuilder builder = new ProcessBuilder(
                            program.toString(), Integer.toString(seconds), Long.toString(seed))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD);
            builder.environment().put("TSAN_OPTIONS", "halt_on_error=1");
            long start = System.nanoTime();
            Process test = builder.start();
            boolean passed = test.waitFor(seconds + GRACE_SECONDS, TimeUnit.SECONDS) && test.exitValue() == 0;
            test.destroyForcibly();
            return passed ? MISSED : since(start);
        } finally {
            Files.deleteIfExists(program);
        }
    }

    private static String since(long start) {
        return String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - start) / 1e9);
    }
}
