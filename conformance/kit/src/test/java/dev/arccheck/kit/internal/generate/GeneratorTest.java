package dev.arccheck.kit.internal.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GeneratorTest {
    private static final Descriptor FULL =
            new Descriptor("full", Claim.layout(Profile.parse("951.1:tiny")), EnumSet.allOf(Capability.class));

    private static List<Trace> generate(Descriptor target, long seed, int count) {
        List<Trace> traces = new ArrayList<>();
        Generator.generate(target, seed, count, traces::add);
        return traces;
    }

    @Test
    void aSeedFixesTheTraces() {
        assertThat(generate(FULL, 7, 50)).isEqualTo(generate(FULL, 7, 50)).isNotEqualTo(generate(FULL, 8, 50));
    }

    @Test
    void everyOperationAndTraitIsReachedAndMostFromInsideADealloc() {
        Set<Object> anywhere = new HashSet<>();
        Set<Op> nested = EnumSet.noneOf(Op.class);
        for (Trace trace : generate(FULL, 1, 2_000)) {
            Trace.walk(trace.steps(), step -> {
                if (step instanceof Step.Call call) {
                    anywhere.add(call.op());
                    anywhere.addAll(call.traits());
                } else if (step instanceof Step.Hook hook) {
                    hook.body().stream()
                            .filter(Step.Call.class::isInstance)
                            .forEach(call -> nested.add(((Step.Call) call).op()));
                }
            });
        }
        assertThat(anywhere)
                .containsAll(EnumSet.complementOf(EnumSet.of(Op.EXPECT, Op.RELEASE_LOADED, Op.COLLECT)))
                .contains((Object[]) Trait.values());
        assertThat(EnumSet.complementOf(EnumSet.copyOf(nested)))
                .containsExactlyInAnyOrder(
                        Op.SURPLUS_RELEASE,
                        Op.COLLECT,
                        Op.TAGGED,
                        Op.LITERAL,
                        Op.CLASS_OBJECT,
                        Op.STACK_BLOCK,
                        Op.GLOBAL_BLOCK,
                        Op.BYREF,
                        Op.PRESET_COUNT,
                        Op.PRESET_COUNT_FROM_ABOVE,
                        Op.OVERWRITE_WEAK,
                        Op.EXIT_THREAD,
                        Op.RELEASE_LOADED,
                        Op.EXPECT);
    }

    @Test
    void tracesAreValidAndNeedOnlyWhatTheTargetHas() {
        Descriptor plain = new Descriptor(
                "plain", Claim.arc(), EnumSet.of(Capability.WEAK, Capability.POOLS, Capability.ASSOCIATIONS));
        for (Descriptor target : List.of(FULL, plain, new Descriptor("core", Claim.arc(), Set.of()))) {
            for (Trace trace : generate(target, 2, 300)) {
                assertThat(ValidTrace.of(trace.numbered()).needs().unmetBy(target.claim(), target.capabilities()))
                        .as("%s", trace)
                        .isEmpty();
            }
        }
    }
}
