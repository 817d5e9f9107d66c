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
import java.util.function.Predicate;

/** Runs a {@link ConfigurableRuntime}. Threads run one after another, once with each of them first. */
record ConfigurableTarget(Choices choices) implements Target {
    @Override
    public Descriptor descriptor() {
        return new Descriptor(
                choices.toString(),
                new Claim(Level.ARC, null, !choices.has(Switch.DYING_STORE_GIVES_NIL)),
                Interpreter.capabilities(host -> new ConfigurableRuntime(choices, host)));
    }

    @Override
    public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        int runs = 1;
        while (acceptable.test(history(program, runs))
                && runs < program.threads().size()) {
            runs++;
        }
        return Exploration.of(runs);
    }

    private List<Event> history(Program program, int turn) {
        List<Event> history = new ArrayList<>();
        Interpreter interpreter =
                new Interpreter(program, host -> new ConfigurableRuntime(choices, host), history::add);
        int threads = program.threads().size();
        try {
            interpreter.before();
            for (int i = 0; i < threads; i++) {
                interpreter.thread(1 + (turn + i) % threads);
            }
            interpreter.after();
        } catch (Fault fault) {
            interpreter.ended(fault);
        }
        return history;
    }
}
