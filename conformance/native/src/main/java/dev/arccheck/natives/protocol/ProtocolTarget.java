package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Reach;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.Capability;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program that speaks the line protocol. If it dies or stalls inside a call, that is the runtime's doing: the history
 * ends there, and the next program gets a new process. Anywhere else it is the runner's, and no finding. Nor is
 * it one if the program is killed from outside.
 */
public final class ProtocolTarget implements Target {
    private static final String UNDECIDED = "undecided";
    private static final Pattern REPEATED = Pattern.compile("repeated [0-9]{1,9}");
    private static final Pattern DONE = Pattern.compile("done( [0-9]{1,9}( .+)?)?");
    private static final int SCATTERINGS = 3;

    /** A second switch squares the number of schedules, so a default check gives one only to a race that has few with the first. */
    private static final int MOST_WORTH_A_SECOND_SWITCH = 32;

    private static final Duration PER_CALL = Duration.ofNanos(200_000);
    private static final Duration PER_REPETITION = Duration.ofNanos(10_000);

    private final Launch launch;
    private final Descriptor descriptor;
    private final boolean takesPristine;
    private Runner runner;
    private boolean isPristineDue;
    private final boolean marksCode;
    private @Nullable Marks marks;

    private ProtocolTarget(Launch launch) {
        this.launch = launch;
        runner = start();
        Greeting greeting = greeting();
        descriptor = greeting.target();
        takesPristine = greeting.takesPristine();
        marksCode = greeting.marksCode();
    }

    /**
     * Starts the program and runs a first check of it.
     *
     * @throws SetupException if either fails
     */
    public static Target open(Launch launch) {
        ProtocolTarget target;
        try {
            target = new ProtocolTarget(launch);
        } catch (ToolException e) {
            throw new SetupException(String.valueOf(e.getMessage()));
        }
        try {
            // With arccheck's own adapter there is no wiring to doubt, and whatever goes wrong is a finding.
            if (!target.descriptor.hasBuiltInAdapter()) {
                RunnerSelfTest.check(target, launch.subject());
            }
            return target;
        } catch (Undecided e) {
            target.close();
            throw new SetupException(launch.subject() + " could not finish a first small program: " + e.getMessage());
        } catch (SetupException | ToolException e) {
            target.close();
            throw new SetupException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Descriptor descriptor() {
        return descriptor;
    }

    @Override
    public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        if (effort != Depth.TWO_SWITCHES || !program.isConcurrent()) {
            return explore(program, effort, acceptable);
        }
        boolean[] rejected = {false};
        Exploration withOne = explore(program, Depth.QUICK, history -> {
            rejected[0] = !acceptable.test(history);
            return !rejected[0];
        });
        return rejected[0] || withOne.histories() > MOST_WORTH_A_SECOND_SWITCH
                ? withOne
                : explore(program, effort, acceptable);
    }

    @Override
    public Exploration locate(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        return descriptor.has(Capability.STACKS)
                ? explore(program, effort, acceptable, "stacks")
                : explore(program, effort, acceptable);
    }

    @Override
    public boolean passesAtOtherAddresses(Program program, Predicate<List<Event>> isRight) {
        try {
            return descriptor.has(Capability.STACKS)
                    && IntStream.rangeClosed(1, SCATTERINGS)
                            .anyMatch(seed -> passes(program, isRight, "scatter " + seed));
        } catch (Undecided unknown) {
            return false;
        }
    }

    /** Every history counts: a missing order, or a fault that needs an address to be reused, is never in the first. */
    private boolean passes(Program program, Predicate<List<Event>> isRight, String option) {
        boolean[] right = {false};
        explore(
                program,
                Depth.QUICK,
                history -> {
                    right[0] = isRight.test(history);
                    return right[0];
                },
                option);
        return right[0];
    }

    private Exploration explore(Program program, Effort effort, Predicate<List<Event>> acceptable, String... options) {
        restartIfClosed();
        Request request = new Request(
                descriptor,
                program,
                effort,
                Stream.concat(Stream.of(options), Stream.of("pristine").filter(unused -> isPristineDue))
                        .toArray(String[]::new));
        isPristineDue = false;
        Histories histories =
                new Histories(program.isConcurrent() && descriptor.has(Capability.DATA_RACES), effort, acceptable);
        Reach searched =
                program.isConcurrent() && effort.reaches(Depth.TWO_SWITCHES) ? Reach.TWO_SWITCHES : Reach.UNKNOWN;
        for (boolean first = true; first || !runner.isClosed(); first = false) {
            Answer answer = ask(request, first);
            Reply reply = answer.reply();
            if (!histories.repeat(answer.repeated())) {
                return Exploration.of(histories.count());
            } else if (reply == null) {
                return histories.finish(effort instanceof Sampling ? answer.reach() : searched, answer.gap());
            }
            Optional<Exploration> rejected = histories.offer(reply);
            if (rejected.isPresent()) {
                return rejected.get();
            }
        }
        return histories.finish(searched, null);
    }

    @Override
    public void startAfresh() {
        runner.close();
        isPristineDue = takesPristine;
    }

    private void restartIfClosed() {
        if (runner.isClosed()) {
            runner = start();
            greeting();
            Optional.ofNullable(marks).ifPresent(Marks::begin);
        }
    }

    @Override
    public Optional<CodeRecorder> recorder() {
        if (marksCode && marks == null) {
            restartIfClosed();
            marks = new Marks();
            marks.begin();
        }
        return Optional.ofNullable(marks);
    }

    /** Asks the runner about the marks in its code. */
    private final class Marks implements CodeRecorder {
        private LibraryHits untaken = new LibraryHits();

        void begin() {
            read("begin");
        }

        @Override
        public Hits take() {
            read("functions");
            Hits taken = untaken;
            untaken = new LibraryHits();
            return taken;
        }

        @Override
        public void startAfresh() {
            read("functions");
            runner.close();
        }

        @Override
        public long count() {
            return ask("count", () -> {
                String line = runner.readLine();
                if (!line.matches("reached [0-9]{1,18}") || !runner.readLine().equals("done")) {
                    throw new ProtocolViolation(line, "\"reached\" and a number belong here, and then \"done\"");
                }
                return Long.parseLong(line.substring(line.indexOf(' ') + 1));
            });
        }

        private void read(String question) {
            ask(question, () -> {
                untaken.read(runner::readLine);
                return 0;
            });
        }

        private long ask(String question, LongSupplier answer) {
            restartIfClosed();
            runner.allow(launch.forLine());
            try {
                runner.send("program\ncoverage " + question + "\nrun\n");
                return answer.getAsLong();
            } catch (ProtocolViolation | RunnerLost trouble) {
                throw failure(trouble, ", when it was asked about coverage");
            } finally {
                runner.relax();
            }
        }
    }

    @Override
    public void close() {
        runner.close();
    }

    private Runner start() {
        try {
            return new Runner(new ProcessGroup(launch.command()));
        } catch (IOException e) {
            throw new ToolException("cannot start " + launch.subject() + " through bash, which must be on the PATH", e);
        }
    }

    private Greeting greeting() {
        runner.allow(launch.forGreeting());
        try {
            return Greeting.read(runner::readLine);
        } catch (ProtocolViolation violation) {
            throw failure(violation, "");
        } catch (RunnerLost lost) {
            throw failure(lost, " before it had finished its greeting");
        } finally {
            runner.relax();
        }
    }

    /**
     * What a runner answers to a program, or to "more".
     *
     * @param repeated how many runs since its last answer gave a history that it had sent before
     * @param reply the next history, unless it has no more
     * @param gap why it left some out, if it has no more and did
     * @param reach what it says of its samples, if it has no more
     */
    private record Answer(
            long repeated, @Nullable Reply reply, @Nullable String gap, Reach reach) {}

    private Answer ask(Request request, boolean first) {
        Duration patience = launch.forLine()
                .plus(PER_CALL.multipliedBy(request.calls().size()))
                .plus(PER_REPETITION.multipliedBy(request.repetitions()));
        runner.allow(patience);
        Reply reply = new Reply(request, descriptor.claim());
        long repeated = 0;
        try {
            runner.send(first ? request.text() : "more\n");
            String line = runner.readLine();
            if (!first && REPEATED.matcher(line).matches()) {
                repeated = Long.parseLong(line.substring(line.indexOf(' ') + 1));
                line = runner.readLine();
            }
            if (!first && DONE.matcher(line).matches()) {
                List<String> words = List.of(line.split(" "));
                return new Answer(
                        repeated,
                        null,
                        null,
                        words.size() == 1
                                ? Reach.UNKNOWN
                                : Reach.ofSamples(words.subList(2, words.size()), Long.parseLong(words.get(1))));
            }
            if (line.equals(UNDECIDED)) {
                throw new ProtocolViolation(line, "a reason must follow");
            } else if (line.startsWith(UNDECIDED + " ")) {
                return new Answer(repeated, null, line.substring(UNDECIDED.length() + 1), Reach.UNKNOWN);
            }
            reply.add(line);
            while (!reply.hasEnded()) {
                runner.allow(patience);
                reply.add(runner.readLine());
            }
        } catch (ProtocolViolation violation) {
            throw failure(violation, "");
        } catch (RunnerLost lost) {
            if (lost.kind() == RunnerLost.Kind.KILLED) {
                throw failure(lost, ", perhaps for lack of memory or by a limit");
            } else if (!reply.isInCall()) {
                String hint =
                        lost.kind() == RunnerLost.Kind.STALLED ? ". Does it flush each line, and answer \"more\"?" : "";
                throw failure(lost, " with no call in progress" + hint);
            }
            reply.end(lost.kind() == RunnerLost.Kind.STALLED ? Outcome.HUNG : Outcome.CRASHED, lastWords(lost));
        } finally {
            runner.relax();
        }
        return new Answer(repeated, reply, null, Reach.UNKNOWN);
    }

    private String lastWords(RunnerLost lost) {
        String errors = runner.errors();
        return "the runner " + lost.getMessage()
                + (errors.isEmpty() ? "" : " after \"" + errors.substring(errors.lastIndexOf('\n') + 1) + "\"");
    }

    private ToolException failure(RuntimeException trouble, String circumstance) {
        runner.close();
        String errors = runner.errors();
        return new ToolException(launch.subject() + " " + trouble.getMessage() + circumstance
                + (errors.isEmpty() ? "" : "\nIt said: " + errors));
    }
}
