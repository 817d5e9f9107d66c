package dev.arccheck.defects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.Exploration;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.explorer.Copies;
import dev.arccheck.kit.internal.execute.explorer.Explorer;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A search that is pruned must give every history that one which switches at each access does. */
class PruningTest {
    @ParameterizedTest
    @CsvSource({"779.1:x86_64, QUICK, 20", "951.1:tiny, QUICK, 20", "951.1:tiny, TWO_SWITCHES, 5"})
    void generatedRacesGiveTheSameHistories(String name, Depth effort, int races) {
        Profile profile = Profile.parse(name);
        Descriptor target = new JvmTarget(new ReferenceProvider(profile)).descriptor();
        long[] schedules = new long[2];
        try (Explorer explorer = new Explorer(
                new Copies(
                        getClass().getClassLoader(), loader -> reference(loader).as(profile)),
                progress -> {})) {
            RaceGenerator.shortRaces(target, 1)
                    .map(ValidTrace::trace)
                    .filter(race -> effort == Depth.QUICK || race.callsInThreads() == 2)
                    .limit(races)
                    .forEach(race -> {
                        Program program = Program.of(race, target);
                        Set<List<Event>> pruned = new HashSet<>();
                        Set<List<Event>> all = new HashSet<>();
                        schedules[0] += explorer.explore(program, effort, into(pruned, race), true)
                                .histories();
                        Exploration whole = explorer.explore(program, effort, into(all, race), false);
                        schedules[1] += whole.histories();
                        // With two switches, the search of every access may reach its limit first.
                        boolean complete =
                                effort == Depth.QUICK || whole.reach().twoSwitches();
                        assertThat(complete ? pruned.equals(all) : pruned.containsAll(all))
                                .as("%s", race)
                                .isTrue();
                    });
        }
        assertThat(schedules[0]).isLessThan(schedules[1] / 2);
    }

    /** Of two threads that move one variable only the first says so. No rule looks at when it does, so pruning need not vary that. */
    private static Predicate<List<Event>> into(Set<List<Event>> histories, Trace race) {
        List<String> variables = race.allSteps().stream()
                .flatMap(step -> step instanceof Step.Call call && call.op() == Op.BYREF
                        ? Stream.of(call.subject())
                        : Stream.empty())
                .toList();
        return history -> {
            histories.add(history.stream()
                    .filter(event -> !(event instanceof Event.Sent sent
                            && sent.selector() == Selector.MOVE_TO_HEAP
                            && variables.contains(sent.object())))
                    .toList());
            return true;
        };
    }

    private static RuntimeProvider reference(ClassLoader loader) {
        try {
            return loader.loadClass(ReferenceProvider.class.getName())
                    .asSubclass(RuntimeProvider.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
