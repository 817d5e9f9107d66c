package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExhaustiveTest {
    private static final Profile TINY = Profile.parse("951.1:tiny");
    private static final Descriptor CORE = new Descriptor("core", Claim.arc(), Set.of());
    private static final Descriptor WEAK = new Descriptor("weak", Claim.arc(), Set.of(Capability.WEAK));

    /** Loses a retain only while the two live objects have counts of 5 and 3. */
    private static final class RareLoss implements ArcRuntime {
        private final Map<Long, Long> counts = new HashMap<>();
        private final Host host;
        private long address;

        RareLoss(Host host) {
            this.host = host;
        }

        @Override
        public long allocate() {
            address += 16;
            counts.put(address, 1L);
            return address;
        }

        @Override
        public long retain(long object) {
            if (counts.get(object) != 5 || !counts.containsValue(3L)) {
                counts.merge(object, 1L, Long::sum);
            }
            return object;
        }

        @Override
        public void release(long object) {
            if (counts.merge(object, -1L, Long::sum) == 0) {
                counts.remove(object);
                host.dealloc(object);
            }
        }
    }

    private static Verdict pass(Trace unused) {
        return new Verdict.Passed();
    }

    private static List<Batch> from(List<Step> start, Profile profile, Bounds bounds) {
        return List.of(new StateSearch(profile, "here", start, bounds));
    }

    private static List<Batch> standard(Descriptor target) {
        return new Exhaustive().standard(new RunSetup(ServiceTargets.spec("test", List.of(), null), target, 1));
    }

    @Test
    void everyCombinationOfCountsIsReachedOnceAndLeftByEveryStep() {
        BatchLog log = new BatchLog(CORE, ExhaustiveTest::pass, from(List.of(), TINY, new Bounds(2, 0, 3, 0)));

        // No object, one with any of 3 counts, or two with any of 6 unordered pairs. Each object can be retained or
        // released, and there is an alloc while there is room.
        assertThat(log.searches)
                .containsExactly(new Search(
                        "from here: 2 objects, 0 slots, counts to 3", 1 + 3 + 6, 1 + 3 * 3 + 6 * 4, List.of()));
        assertThat(log.traces).hasSize(34).doesNotHaveDuplicates();
    }

    @Test
    void aSlotIsReachedEmptyHoldingAnObjectAndZeroed() {
        BatchLog log = new BatchLog(WEAK, ExhaustiveTest::pass, from(List.of(), TINY, new Bounds(1, 1, 1, 0)));

        // With or without a slot: no object, one never weakly referenced, or one that was. Last, one in the slot.
        assertThat(log.searches.get(0).states()).isEqualTo(2 * 3 + 1);
        assertThat(log.traces)
                .map(Trace::toString)
                .contains(TraceParser.parse("alloc o0; initWeak w1 o0; release o0")
                        .toString());
    }

    @Test
    void onARealLayoutItCrossesBothOverflowsAndBorrowsBack() {
        Profile profile = Profile.parse("951.1:x86_64");
        Descriptor target = new Descriptor("core", Claim.objc4(profile), Set.of());
        BatchLog log = new BatchLog(target, ExhaustiveTest::pass, standard(target));

        assertThat(log.searches).hasSize(5).allMatch(Search::complete);
        assertThat(log.traces.stream()
                        .flatMap(trace -> ModelState.after(trace.steps(), profile).objects().values().stream())
                        .map(state ->
                                List.of(state.isa().extraRc(), state.record().count())))
                .contains(List.of(128L, 128L), List.of(128L, 256L), List.of(1L, 256L), List.of(127L, 0L));
    }

    @Test
    void aSearchThatRunsOutOfTransitionsIsIncomplete() {
        List<Step> costly = TraceParser.parse("alloc o; retain o x" + (StateSearch.CHEAP_CALLS + 1))
                .steps();
        BatchLog log = new BatchLog(
                WEAK, ExhaustiveTest::pass, from(costly, TINY, new Bounds(2, 2, 3, StateSearch.CHEAP_CALLS + 2)));

        assertThat(log.searches.get(0).gaps())
                .containsExactly("it stops after 60 transitions where each takes so many calls");
        assertThat(log.searches.get(0).transitions()).isEqualTo(log.traces.size());
    }

    @Test
    void aSearchWithAnUndecidedTransitionIsIncompleteAndGoesNoFurtherFromIt() {
        BatchLog log = new BatchLog(
                CORE,
                trace -> trace.size() == 2 ? new Verdict.Inconclusive("unknown") : new Verdict.Passed(),
                from(List.of(), TINY, new Bounds(2, 0, 3, 0)));

        assertThat(log.searches.get(0).gaps())
                .containsExactly("nothing was searched beyond 3 transitions that were undecided (unknown)");
        assertThat(log.traces).allMatch(trace -> trace.size() <= 2);
    }

    @Test
    void aDefaultSearchFindsADefectThatNeedsOneState() {
        JvmTarget target = new JvmTarget(RareLoss::new);
        TraceChecker checker = new TraceChecker(target, Level.ARC, new Coverage());
        BatchLog log = new BatchLog(
                target.descriptor(), trace -> checker.judge(trace, Depth.QUICK), standard(target.descriptor()));

        assertThat(log.failures).isNotEmpty();
        assertThat(log.failures.get(0).rule()).isEqualTo(Rule.LIFE_NOT_EARLY);
        // Two allocs, six retains to reach the state, and the one that is lost.
        assertThat(log.failures.get(0).trace().size()).isEqualTo(9);
        assertThat(log.searches.get(0).gaps()).first().asString().matches("nothing was searched beyond .* failing");
    }
}
