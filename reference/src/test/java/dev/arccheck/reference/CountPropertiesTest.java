package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ObjectState;
import java.util.List;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.state.Action;
import net.jqwik.api.state.ActionChain;
import net.jqwik.api.state.Transformer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** One object's count, as it moves between extra_rc and the side table. */
class CountPropertiesTest {
    /** An object beside the count that it should have. Every single call is checked. */
    private static final class Counted {
        final Profile profile;
        final QuietHost host = new QuietHost();
        final ReferenceRuntime arc;
        final long object;
        final long half;
        long count;
        long side;
        boolean transcribed;
        boolean borrowed;

        Counted(Profile profile) {
            this.profile = profile;
            arc = host.runtime(profile);
            object = arc.allocate();
            half = profile.architecture().rcHalf();
            // On arm64 the first overflow is half a million retains away.
            count = profile.architecture() == Architecture.ARM64 ? 2 * half - 100 : 1;
            arc.presetCount(object, count, false);
        }

        void retain(int times) {
            for (int i = 0; i < times; i++) {
                arc.retain(object);
                changedBy(1);
            }
        }

        void tryRetain(int times) {
            for (int i = 0; i < times; i++) {
                assertThat(arc.tryRetain(object)).isTrue();
                changedBy(1);
            }
        }

        void release(int times) {
            for (int i = 0; i < times && count > 1; i++) {
                arc.release(object);
                changedBy(-1);
            }
        }

        /** Lowers the count to where a borrow is a few releases away, if the side table holds anything. */
        void approachBorrow(int distance) {
            if (side > 0 && distance < half) {
                count = side + distance + bias();
                arc.presetCount(object, count, true);
                changedBy(0);
            }
        }

        private long bias() {
            return Dialect.of(profile.release()).bias();
        }

        private void changedBy(int change) {
            count += change;
            ObjectState state = arc.inspectObject(object);
            long extraRc = state.isa().extraRc();
            long moved = state.record().count() - side;
            side += moved;
            transcribed |= moved > 0;
            borrowed |= moved < 0;

            assertThat(bias() + extraRc + side)
                    .as("extra_rc and the side count")
                    .isEqualTo(count);
            assertThat(arc.retainCount(object)).isEqualTo(count);
            assertThat(extraRc).isBetween(0L, 2 * half - 1);
            if (moved != 0) {
                assertThat(extraRc)
                        .as("extra_rc after a transcription or borrow")
                        .isEqualTo(moved > 0 ? half : half - 1);
            }
            assertThat(moved).as("moved to the side table").isIn(0L, change * half);
            assertThat(side == 0 || state.isa().hasSidetableRc())
                    .as("a side count has its flag")
                    .isTrue();
            assertThat(host.deallocs).isZero();
        }

        @Override
        public String toString() {
            return profile + " at count " + count;
        }
    }

    @StatisticsReport(onFailureOnly = true)
    @Property(seed = "1", tries = 40)
    void transcriptionAndBorrowConserveTheCountAndKeepExtraRcInRange(
            @ForAll("chains") ActionChain<List<Counted>> chain) {
        List<Counted> end = chain.run();

        Statistics.label("transcribed and borrowed in every profile")
                .collect(end.stream().allMatch(counted -> counted.transcribed && counted.borrowed))
                .coverage(seen -> seen.check(true).percentage(percent -> percent > 25));
    }

    /** Each action is applied to one object of every profile. */
    @Provide
    Arbitrary<ActionChain<List<Counted>>> chains() {
        return ActionChain.startWith(
                        () -> Profile.all().stream().map(Counted::new).toList())
                .withAction(2, upTo(400, "retain", Counted::retain))
                .withAction(1, upTo(400, "tryRetain", Counted::tryRetain))
                .withAction(3, upTo(400, "release", Counted::release))
                .withAction(1, upTo(3, "approachBorrow", Counted::approachBorrow))
                .withMaxTransformations(30);
    }

    /** Single calls would rarely get as far as an overflow. */
    private static Action.Independent<List<Counted>> upTo(int most, String name, BiConsumer<Counted, Integer> action) {
        return () -> Arbitraries.integers()
                .between(1, most)
                .map(n -> Transformer.mutate(name + " " + n, all -> all.forEach(counted -> action.accept(counted, n))));
    }
}
