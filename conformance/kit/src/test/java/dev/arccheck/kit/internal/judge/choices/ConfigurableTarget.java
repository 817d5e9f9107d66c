package dev.arccheck.kit.internal.judge.choices;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.judge.choices.Choices.Switch;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Runs a {@link ConfigurableRuntime}. Threads overlap: another may run before a call, just after its start, between its
 * atomic steps, and just before its return.
 */
record ConfigurableTarget(Choices choices) implements Target {
    private static final int SCHEDULES = 4;

    @Override
    public Descriptor descriptor() {
        return new Descriptor(
                choices.toString(),
                new Claim(Level.ARC, null, !choices.has(Switch.DYING_STORE_GIVES_NIL)),
                Interpreter.capabilities(host -> new ConfigurableRuntime(choices, host)));
    }

    @Override
    public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        int most = program.isConcurrent() ? SCHEDULES : 1;
        // Not the hash of the choices themselves, which differs from one JVM to the next.
        long seed = choices.toString().hashCode();
        int runs = 1;
        while (acceptable.test(history(program, seed + runs)) && runs < most) {
            runs++;
        }
        return Exploration.of(runs);
    }

    /** The same for the same seed. */
    List<Event> history(Program program, long seed) {
        List<Event> history = new ArrayList<>();
        Turns turns = new Turns(seed);
        Interpreter interpreter =
                new Interpreter(program, host -> new ConfigurableRuntime(choices, host, turns::maySwitch), event -> {
                    if (event instanceof Event.Call || event instanceof Event.Return) {
                        turns.maySwitch();
                    }
                    history.add(event);
                    if (event instanceof Event.Call) {
                        turns.maySwitch();
                    }
                });
        Consumer<Runnable> unlessEnded = part -> {
            try {
                if (!turns.isStopped()) {
                    part.run();
                }
            } catch (Fault fault) {
                interpreter.ended(fault);
                turns.stop();
            }
        };
        unlessEnded.accept(interpreter::before);
        if (program.isConcurrent()) {
            turns.run(program.threads().size(), thread -> unlessEnded.accept(() -> interpreter.thread(thread)));
        }
        unlessEnded.accept(interpreter::after);
        return history;
    }
}
