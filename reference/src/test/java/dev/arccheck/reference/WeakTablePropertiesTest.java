package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Architecture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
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

/** The weak table at its {@code tiny} sizes, beside a map from each referent to its slots. */
class WeakTablePropertiesTest {
    private static final int INLINE_CELLS = 4;

    private static final class Tables {
        final Memory memory = new Memory();
        final Allocator words = new Allocator(memory, 0, 1);
        final WeakTable table = new WeakTable(Architecture.TINY, memory, new QuietHost());
        final Map<Long, List<Long>> map = new LinkedHashMap<>();

        /** Those that have ever had a fifth slot. As in objc4, they keep their entry when it is empty. */
        final List<Long> outOfLine = new ArrayList<>();

        int largestCapacity;
        boolean shrank;

        void addReferents(int count) {
            for (int i = 0; i < count; i++) {
                register(words.allocate(NIL));
            }
        }

        void addSlots(int choice) {
            for (int i = 0; i <= choice % 16 && !map.isEmpty(); i++) {
                register(referent(choice));
            }
        }

        void removeSlots(int choice) {
            long referent = referent(choice);
            List<Long> slots = map.getOrDefault(referent, List.of());
            for (int i = 0; i <= choice % 8 && !slots.isEmpty(); i++) {
                long slot = slots.remove(choice % slots.size());
                table.unregister(referent, slot);
                assertThat(table.lists(referent, slot)).isFalse();
            }
            if (slots.isEmpty() && !outOfLine.contains(referent)) {
                map.remove(referent);
            }
        }

        void clearReferents(int count) {
            for (int i = 0; i < count && !map.isEmpty(); i++) {
                long referent = referent(count);
                table.clear(referent);
                assertThat(map.remove(referent)).allMatch(slot -> memory.load(slot) == NIL);
                assertThat(table.hasEntry(referent)).isFalse();
            }
        }

        void assertAgree() {
            Set<Long> referents = table.referents().boxed().collect(Collectors.toSet());
            assertThat(referents).isEqualTo(map.keySet());
            assertThat(table.describe().entries()).isEqualTo(map.size());
            map.forEach((referent, slots) -> {
                assertThat(table.describe(referent).referrers()).isEqualTo(slots.size());
                assertThat(slots).allMatch(slot -> table.lists(referent, slot) && memory.load(slot) == referent);
            });
            shrank |= table.describe().capacity() < largestCapacity;
            largestCapacity = Math.max(largestCapacity, table.describe().capacity());
        }

        private void register(long referent) {
            long slot = words.allocate(referent);
            table.register(referent, slot);
            List<Long> slots = map.computeIfAbsent(referent, unused -> new ArrayList<>());
            slots.add(slot);
            if (slots.size() > INLINE_CELLS) {
                outOfLine.add(referent);
            }
        }

        private long referent(int choice) {
            return map.isEmpty() ? NIL : List.copyOf(map.keySet()).get(choice % map.size());
        }

        @Override
        public String toString() {
            return map.toString();
        }
    }

    @StatisticsReport(onFailureOnly = true)
    @Property(seed = "1", tries = 100)
    void theWeakTableAgreesWithAPlainMapThroughGrowthAndShrinking(@ForAll("chains") ActionChain<Tables> chain) {
        Tables end = chain.withInvariant(Tables::assertAgree).run();

        Statistics.label("grew, shrank and moved an entry out of line")
                .collect(end.shrank && !end.outOfLine.isEmpty())
                .coverage(seen -> seen.check(true).percentage(percent -> percent > 25));
    }

    @Provide
    Arbitrary<ActionChain<Tables>> chains() {
        return ActionChain.startWith(Tables::new)
                .withAction(action("addReferents", Tables::addReferents))
                .withAction(action("addSlots", Tables::addSlots))
                .withAction(action("removeSlots", Tables::removeSlots))
                .withAction(action("clearReferents", Tables::clearReferents))
                .withMaxTransformations(30);
    }

    private static Action.Independent<Tables> action(String name, BiConsumer<Tables, Integer> action) {
        return () -> Arbitraries.integers()
                .between(1, 48)
                .map(n -> Transformer.mutate(name + " " + n, tables -> action.accept(tables, n)));
    }
}
