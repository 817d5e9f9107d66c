package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.model.Undecided;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.TraceParser;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A made-up target with five unrelated races that all end in a crash. It decides no other trace, and needs no JVM of its own. */
public final class FiveRaces implements TargetFactory.OutOfProcess {
    static final TargetSpec SPEC = new TargetSpec("five races", List.of(), FiveRaces.class, List.of());

    /** The last has every kind of operation that the first has, and the shrinker can turn it into the first. */
    static final List<String> RACES = Stream.of(
                    "retain a | retain a",
                    "retainCount a | retainCount a",
                    "isDeallocating a | isDeallocating a",
                    "tryRetain a | tryRetain a",
                    "retain a | initWeak w a")
            .map(pair -> "alloc a; parallel { thread { " + pair.replace("|", "}; thread {") + " } }")
            .toList();

    @Override
    public Target open(List<String> arguments) {
        Descriptor descriptor = new Descriptor(
                "five races", Claim.arc(), EnumSet.of(Capability.THREADS, Capability.COUNTS, Capability.WEAK));
        List<String> racy = RACES.stream()
                .map(text -> Program.of(TraceParser.parse(text), descriptor)
                        .threads()
                        .toString())
                .toList();
        return new Target() {
            @Override
            public Descriptor descriptor() {
                return descriptor;
            }

            @Override
            public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
                if (!racy.contains(program.threads().toString())) {
                    throw new Undecided("it is not one of the five");
                }
                boolean unused = acceptable.test(List.of(new Event.End(0, Outcome.CRASHED, "a race")));
                return new Exploration(
                        1,
                        List.of(new Exploration.Switch(
                                0, 1, "race" + racy.indexOf(program.threads().toString()))),
                        null);
            }
        };
    }
}
