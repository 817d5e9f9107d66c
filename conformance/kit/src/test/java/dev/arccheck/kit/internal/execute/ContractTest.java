package dev.arccheck.kit.internal.execute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.kit.internal.generate.Generator;
import dev.arccheck.kit.internal.generate.race.RaceGenerator;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.TraceParser;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each deviation rules out what it names, and nothing near it. */
class ContractTest {
    private static Descriptor target(Claim claim) {
        return new Descriptor("test", claim, EnumSet.allOf(Capability.class));
    }

    private static ValidTrace trace(String steps) {
        return ValidTrace.of(TraceParser.parse("alloc a; initWeak w a; " + steps));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SILENT_WEAK_STORES | storeWeak w a => a | storeWeak w a; loadWeakRetained w => a",
                "NO_DYING_STORES | onDealloc a { storeWeak w a }; release a | onDealloc a { copyWeak x w }; release a",
                "NO_DYING_RETAINS | onDealloc a { retain a; release a }; release a | onDealloc a { loadWeakRetained w }; release a",
                "NO_NIL_COUNTS | release nil | storeWeak w nil; loadWeakRetained w",
                "NO_RACING_SLOT_WRITES | parallel { thread { storeWeak w nil }; thread { loadWeakRetained w } } | parallel { thread { copyWeak x w }; thread { loadWeakRetained w; release a } }",
                "NO_RACING_SLOT_WRITES | retain a; onDealloc a { storeWeak w nil }; parallel { thread { release a }; thread { release a; loadWeakRetained w } } | parallel { thread { storeWeak w nil }; thread { retain a } }",
                "NO_RACING_SLOT_CALLS | parallel { thread { copyWeak x w }; thread { loadWeakRetained w } } | parallel { thread { release a }; thread { loadWeakRetained w } }",
                "NO_WEAK_COPIES | copyWeak x w | moveWeak x w",
                "NO_WEAK_MOVES | moveWeak x w | copyWeak x w",
                "MOVES_END_SOURCE | moveWeak x w; destroyWeak w | moveWeak x w; loadWeakRetained x",
                "MOVES_END_SOURCE | parallel { thread { loadWeakRetained w }; thread { moveWeak x w } } | parallel { thread { release a }; thread { moveWeak x w } }",
                "SLOTS_NEED_DESTROY | storeWeak w nil; initWeak w a | destroyWeak w; initWeak w a",
                "NO_ATOMIC_POLICIES | setAssociated a k a retain | setAssociated a k a retainNonatomic",
                "NO_COPY_POLICIES | setAssociated a k a copyNonatomic | setAssociated a k a retain",
                "NO_REMOVE_ALL | removeAssociated a | setAssociated a k nil assign",
                "NO_RACING_TRY_RETAIN | parallel { thread { isDeallocating a }; thread { retain a } } | isDeallocating a"
            })
    void aDeviationRulesOutOnlyWhatItNames(Deviation deviation, String outside, String inside) {
        assertThat(target(Claim.arc()).lacks(trace(outside))).isEmpty();
        assertThat(target(Claim.arc(deviation)).lacks(trace(outside))).contains("a contract without " + deviation);
        assertThat(target(Claim.arc(deviation)).lacks(trace(inside))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "retain a x990, true",
        "retain a x1000, false",
        "presetCount a 1001, false",
        "push p; retainAutorelease a x1000, false",
        "retain a x900; release a x900; retain a x900, true"
    })
    void aCountLimitRulesOutWhatCouldPassIt(String steps, boolean runs) {
        assertThat(target(Claim.arc().withCountLimit(1000)).lacks(trace(steps)).isEmpty())
                .isEqualTo(runs);
    }

    @Test
    void theCleanUpKeepsToTheContract() {
        Descriptor target = target(Claim.arc(Deviation.SLOTS_NEED_DESTROY, Deviation.NO_REMOVE_ALL));

        assertThat(Program.of(trace("storeWeak w nil; setAssociated a k a retain"), target)
                        .cleanUp())
                .map(Object::toString)
                .contains("destroyWeak w", "setAssociated a k nil assign")
                .doesNotContain("removeAssociated a");
    }

    @Test
    void generatedTracesAndRacesKeepToIt() {
        Descriptor target = target(Claim.arc(Deviation.values()).withCountLimit(300));

        assertThat(Stream.of(
                                Generator.valid(target, 1, 300),
                                RaceGenerator.shortRaces(target, 1).limit(100),
                                RaceGenerator.longRaces(target, 1).limit(20))
                        .flatMap(Function.identity())
                        .map(ValidTrace::trace))
                .allSatisfy(
                        trace -> assertThat(target.lacks(ValidTrace.of(trace))).isEmpty());
    }

    @Test
    void theExactModelAllowsNoOtherContract() {
        assertThatThrownBy(
                        () -> new Claim(Level.OBJC4, Profile.DEFAULT, Set.of(Deviation.NO_WEAK_MOVES), Claim.NO_LIMIT))
                .hasMessageContaining("no-weak-moves");
    }
}
