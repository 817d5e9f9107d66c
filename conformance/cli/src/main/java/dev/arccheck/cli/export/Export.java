package dev.arccheck.cli.export;

import static java.util.stream.Collectors.joining;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Selector;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One exported test, as its template reads it. */
public final class Export {
    private static final int MOST_STEPS = 2_000;

    record View(
            String title,
            List<String> trace,
            String build,
            Glue glue,
            Collection<String> objects,
            Collection<String> slots,
            Collection<String> pools,
            Collection<String> variables,
            Collection<String> structs,
            Collection<String> keys,
            List<String> results,
            List<Body.Function> functions,
            List<Integer> threads,
            String turns,
            boolean takesTurns,
            boolean loops,
            boolean stopsTwice,
            List<Integer> loopTurns,
            boolean watchesSlots,
            boolean looksForLeak,
            boolean searchesAddresses) {
        public int attempts() {
            return loops ? Integer.MAX_VALUE : searchesAddresses ? 4_096 : 2;
        }

        public boolean hasThreads() {
            return !threads.isEmpty();
        }
    }

    private Export() {}

    /**
     * The C source.
     *
     * @param inputs what the compiler is to be given after the test: the runtime's libraries or adapter, and flags
     * @throws SetupException if this failure cannot be exported
     */
    public static String of(Failure failure, Descriptor target, String inputs) {
        if (failure.mayBeAbridged() || ValidTrace.of(failure.trace()).steps().size() > MOST_STEPS) {
            throw new SetupException("the trace is too long to export; shrink it first");
        }
        if (failure.kinds().contains(Op.BYREF.toString())
                && failure.history().stream()
                        .anyMatch(event -> event.thread() != 0
                                && event instanceof Event.Sent sent
                                && sent.selector() == Selector.MOVE_TO_HEAP)) {
            throw new SetupException("a test cannot tell apart the copies that threads make of a __block variable");
        }
        Glue glue = new Glue(target, failure);
        Identifiers names = new Identifiers();
        int threads = Program.of(failure.trace(), target).threads().size();
        boolean takesTurns = threads > 0 && failure.exploration().switches().isEmpty();
        Body body =
                new Body(failure, target, names, new Calls(failure.trace(), names, glue.throughAdapter()), takesTurns);
        View view = new View(
                comment(target.name() + " breaks " + failure.rule() + ": "
                        + failure.rule().statement()),
                failure.trace()
                        .withSchedule(null)
                        .toString()
                        .lines()
                        .map(Export::comment)
                        .toList(),
                comment("cc -pthread -o test test.c " + inputs),
                glue,
                names.objects(),
                names.of(Operand.SLOT),
                names.of(Operand.POOL),
                names.of(Operand.VARIABLE),
                names.of(Operand.STRUCT),
                names.of(Operand.KEY),
                body.results,
                body.functions,
                IntStream.rangeClosed(1, threads).boxed().toList(),
                turns(failure),
                takesTurns,
                threads > 0 && !takesTurns,
                failure.exploration().switches().size() > 1,
                loopTurns(failure),
                body.watchesSlots(),
                body.looksForLeak(),
                failure.exploration().dependsOnAddresses());
        return new DefaultMustacheFactory(Export.class.getPackageName().replace('.', '/')) {
            @Override
            public void encode(String value, Writer writer) {
                new PrintWriter(writer).write(value);
            }
        }.compile("test.mustache").execute(new StringWriter(), view).toString();
    }

    /** How often the thread that is stopped first has come to that instruction, and then 1, since another build may count otherwise. */
    private static List<Integer> loopTurns(Failure failure) {
        Stream<Integer> saved = Schedule.of(failure.trace()).stream()
                .flatMap(schedule -> schedule.departures().stream())
                .map(Schedule.Departure::at)
                .filter(Schedule.Point::isPreemption)
                .map(Schedule.Point::occurrence)
                .limit(1);
        return Stream.concat(saved, Stream.of(1)).distinct().toList();
    }

    /** Whose each start and end of a call or a dealloc was, among the threads. */
    private static String turns(Failure failure) {
        return failure.history().stream()
                .filter(event -> event.thread() != 0
                        && (event instanceof Event.Call
                                || event instanceof Event.Return
                                || (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC)
                                || (event instanceof Event.Leave leave && leave.callback() == Callback.DEALLOC)))
                .map(event -> Integer.toString(event.thread()))
                .collect(joining());
    }

    /** A backslash or a trigraph at its end would carry a comment on to the next line, and a line break would end it. */
    private static String comment(String words) {
        return words.replaceAll("\\p{Cc}", " ").replaceFirst("(\\\\|\\?\\?/)\\s*$", "$1.");
    }
}
