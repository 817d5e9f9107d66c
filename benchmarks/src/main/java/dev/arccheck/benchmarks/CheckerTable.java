package dev.arccheck.benchmarks;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the checker: its core in this JVM, and its commands as whole processes. */
public final class CheckerTable {
    private static final int ROUNDS = 5;
    private static final int WARM_UP_ROUNDS = 10;
    private static final int TRACES_IN_ROUND = 4_000;
    private static final int OBJECTS = 10_000;
    private static final int ROUNDS_OF_A_COMMAND = 3;
    private static final String DEFECT = "defect:borrow-loses-count-x86_64";
    private static final String SUBJECT = "benchmarks/subjects/sharded-tables/";
    private static final String ADAPTER = SUBJECT + "adapter.c";

    private final String command;
    private final Path scratch;

    private CheckerTable(String command, Path scratch) {
        this.command = command;
        this.scratch = scratch;
    }

    /** Takes the command line's script, and a folder to write in. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        CheckerTable table = new CheckerTable(arguments[0], Files.createDirectories(Path.of(arguments[1])));
        row("generated steps judged at layout level", "%,.0f a second", stepsPerSecond());
        String borrow = table.write("borrow", "alloc a\nretain a x256\nrelease a x129\n");
        String weakLoad = table.write("load", "alloc a\nretain a x62\ninitWeak w a\nloadWeakRetained w\nrelease a\n");

        String medium = table.write("10k", longTrace(10_000, true));
        String large = table.write("100k", longTrace(100_000, false));
        String page = table.scratch.resolve("page.html").toString();

        table.time("replay of 3 steps", "replay", "reference", borrow);
        table.time("replay of 100,000 steps", "replay", "reference", large);
        table.time("replay of 1,000,000 steps", "replay", "reference", table.write("1m", longTrace(1_000_000, false)));
        table.time("shrink of 3 steps", "shrink", DEFECT, borrow);
        table.time("shrink of 10,000 steps", "shrink", DEFECT, medium);
        table.time("explain of 3 steps", "explain", borrow);
        table.time("explain of 1,000 steps", "explain", table.write("1k", longTrace(1_000, false)));
        table.time(
                "explain of 400 steps, as a page",
                "explain",
                table.write("400", longTrace(400, false)),
                "--html",
                page);
        table.time("native replay of 5 steps", "replay", ADAPTER, withDefect(0), weakLoad);
        table.time("native replay of 100,000 steps", "replay", ADAPTER, withDefect(0), large);
        table.time("native shrink of 5 steps", "shrink", ADAPTER, withDefect(26), weakLoad);
        table.time("native shrink of 10,000 steps", "shrink", ADAPTER, withDefect(22), medium);
        table.time("export of 5 steps", "export", ADAPTER, withDefect(26), weakLoad);
        table.time(
                "export of 1,000 steps",
                "export",
                ADAPTER,
                withDefect(26),
                table.write("1k-load", longTrace(1_000, false) + Files.readString(Path.of(weakLoad))));
    }

    private static String withDefect(int defect) {
        return "--cflags=-O2 -DDEFECT=" + defect + " " + SUBJECT + "runtime.c";
    }

    private static void row(String label, String format, double value) {
        System.out.printf(Locale.ROOT, "%-42s %s%n", label, String.format(Locale.ROOT, format, value));
    }

    private static double stepsPerSecond() {
        Target target = new JvmTarget(new ReferenceProvider());
        return Timing.median(IntStream.range(0, WARM_UP_ROUNDS + ROUNDS)
                .mapToDouble(seed -> {
                    Coverage coverage = new Coverage();
                    TraceChecker judge = new TraceChecker(target, Level.LAYOUT, coverage);
                    long start = System.nanoTime();
                    Generator.valid(target.descriptor(), seed, TRACES_IN_ROUND)
                            .forEach(trace -> judge.judge(trace, Depth.QUICK, tried -> true));
                    return coverage.of(Coverage.Count.STEPS) * 1e9 / (System.nanoTime() - start);
                })
                .boxed()
                .toList()
                .stream()
                .skip(WARM_UP_ROUNDS)
                .mapToDouble(rate -> rate));
    }

    /** Retains, releases, weak stores and weak loads, at random over objects that all stay alive. */
    private static String longTrace(int steps, boolean borrowsAtTheEnd) {
        int objects = Math.min(OBJECTS, steps / 10);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < objects; i++) {
            text.append("alloc o%1$d\ninitWeak w%1$d o%1$d\n".formatted(i));
        }
        SplittableRandom random = new SplittableRandom(1);
        for (int written = 2 * objects; written < steps; written += 4) {
            text.append("retain o%1$d\nstoreWeak w%2$d o%1$d\nloadWeakRetained w%2$d\nrelease o%1$d x2\n"
                    .formatted(random.nextInt(objects), random.nextInt(objects)));
            if (borrowsAtTheEnd && written == steps / 2) {
                text.append("retain o7 x300\n");
            }
        }
        return text + (borrowsAtTheEnd ? "release o7 x300\n" : "");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(scratch.resolve(name + ".trace"), text).toString();
    }

    /** Prints the median time of a command, with each of its JVMs held to a heap of 1 GB. */
    private void time(String label, String... arguments) throws IOException, InterruptedException {
        DoubleStream.Builder times = DoubleStream.builder();
        for (int round = 0; round < ROUNDS_OF_A_COMMAND; round++) {
            ProcessBuilder builder = new ProcessBuilder(
                    Stream.concat(Stream.of(command), Stream.of(arguments)).toList());
            builder.environment().put("JAVA_TOOL_OPTIONS", "-Xmx1g");
            Path log = scratch.resolve("log");
            long start = System.nanoTime();
            if (builder.redirectErrorStream(true)
                            .redirectOutput(log.toFile())
                            .start()
                            .waitFor()
                    != 0) {
                throw new IllegalStateException(builder.command() + " failed:\n" + Files.readString(log));
            }
            times.add((System.nanoTime() - start) / 1e9);
        }
        row(label, "%.2f s", Timing.median(times.build()));
    }
}
