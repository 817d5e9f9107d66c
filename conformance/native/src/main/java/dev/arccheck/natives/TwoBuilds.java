package dev.arccheck.natives;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.execute.Alternative;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Effort;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Sampling;
import dev.arccheck.kit.internal.execute.Schedule;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Capability;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An adapter as the user asked for it to be built, and a second build that is instrumented. The second is only for the
 * memory orders, and takes the races that are searched for those.
 */
final class TwoBuilds implements Target {
    private final Target asked;
    private final Target instrumented;
    private final Descriptor descriptor;

    TwoBuilds(Target asked, Target instrumented) {
        this.asked = asked;
        this.instrumented = instrumented;
        Descriptor plain = asked.descriptor();
        Set<Capability> capabilities = EnumSet.of(Capability.MEMORY_ORDER, Capability.STALE_READS);
        capabilities.addAll(plain.capabilities());
        descriptor = new Descriptor(plain.name(), plain.claim(), capabilities, plain.hasBuiltInAdapter());
    }

    @Override
    public Descriptor descriptor() {
        return descriptor;
    }

    static boolean isInstrumented(Program program) {
        return Schedule.parse(program.schedule())
                .filter(Schedule::isInstrumented)
                .isPresent();
    }

    @Override
    public Exploration run(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        return isInstrumented(program) || (effort instanceof Sampling sampling && sampling.seeksRelaxations())
                ? marked(instrumented.run(program, effort, acceptable))
                : asked.run(program, effort, acceptable);
    }

    @Override
    public Exploration locate(Program program, Effort effort, Predicate<List<Event>> acceptable) {
        return isInstrumented(program)
                ? marked(instrumented.locate(program, effort, acceptable))
                : asked.locate(program, effort, acceptable);
    }

    /** Its schedules name places in the second build, so each says that it is for that one. */
    private static Exploration marked(Exploration exploration) {
        List<Alternative> alternatives = exploration.reach().alternatives().stream()
                .map(one -> new Alternative(one.kind(), one.schedule().instrumented(true)))
                .toList();
        return exploration
                .withSchedule(Schedule.parse(exploration.schedule())
                        .orElseThrow()
                        .instrumented(true)
                        .words())
                .with(exploration.reach().with(alternatives));
    }

    @Override
    public boolean passesAtOtherAddresses(Program program, Predicate<List<Event>> isRight) {
        return (isInstrumented(program) ? instrumented : asked).passesAtOtherAddresses(program, isRight);
    }

    @Override
    public Optional<CodeRecorder> recorder() {
        return asked.recorder();
    }

    @Override
    public void startAfresh() {
        asked.startAfresh();
        instrumented.startAfresh();
    }

    @Override
    public void close() {
        asked.close();
        instrumented.close();
    }
}
