package dev.arccheck.kit.internal.schedulers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A count is read and then written inside a function that one of the JDK's collections calls. */
class CallbacksTest {
    enum Style {
        // Every call has the same key, or the same lock.
        ONE_KEY,
        ONE_KEY_THAT_IS_PUT_TOO,
        ONE_KEY_AND_PLAIN_COUNT,
        ONE_SYNCHRONIZED_MAP,

        // Each call has its own, or there is none.
        COMPUTE,
        COMPUTE_IF_ABSENT,
        COMPUTE_IF_PRESENT,
        MERGE,
        SYNCHRONIZED_MAP,
        MAP_FOR_EACH,
        QUEUE_FOR_EACH,
        REMOVE_IF
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "ONE_.*")
    void theCollectionsOwnLockIsRespected(Style style) {
        Raced.byExplorer(Provider.class, style).passes();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {"ONE_.*", "REMOVE_IF"})
    void theExplorerSwitchesInsideTheFunction(Style style) {
        assertThat(Raced.byExplorer(Provider.class, style)
                        .failsUnder(Finder.EXPLORER)
                        .exploration()
                        .switches())
                .singleElement()
                .satisfies(place -> assertThat(place.where()).startsWith("CallbacksTest$Provider.getThenSet"));
    }

    @Test
    void whereItCannotTheRaceIsLeftToLincheck() {
        Raced.byExplorer(Provider.class, Style.REMOVE_IF).failsUnder(Finder.LINCHECK);
    }

    private record Provider(String style) implements RuntimeProvider {
        @Override
        public ArcRuntime create(Host host) {
            Style chosen = Style.valueOf(style);
            AtomicLong count = new AtomicLong();
            long[] plain = {0};
            AtomicLong keys = new AtomicLong();
            Map<Long, Long> map = chosen == Style.ONE_SYNCHRONIZED_MAP
                    ? Collections.synchronizedMap(new HashMap<>())
                    : new ConcurrentHashMap<>();
            return new Counts(host, by -> {
                long[] sum = {0};
                LongSupplier change = () ->
                        sum[0] = chosen == Style.ONE_KEY_AND_PLAIN_COUNT ? (plain[0] += by) : getThenSet(count, by);
                run(chosen, map, keys.incrementAndGet(), change);
                return sum[0];
            });
        }

        private static void run(Style style, Map<Long, Long> map, long ownKey, LongSupplier change) {
            Runnable action = () -> {
                long unused = change.getAsLong();
            };
            if (style == Style.COMPUTE_IF_PRESENT || style == Style.MERGE) {
                map.put(ownKey, 0L);
            }
            switch (style) {
                case ONE_KEY, ONE_KEY_AND_PLAIN_COUNT -> map.compute(0L, (key, old) -> change.getAsLong());
                case ONE_KEY_THAT_IS_PUT_TOO -> {
                    map.put(0L, ownKey);
                    map.compute(0L, (key, old) -> {
                        if (!old.equals(map.get(key))) {
                            throw new IllegalStateException("a put came in the middle of a compute");
                        }
                        return change.getAsLong();
                    });
                }
                case ONE_SYNCHRONIZED_MAP, COMPUTE -> map.compute(ownKey, (key, old) -> change.getAsLong());
                case COMPUTE_IF_ABSENT -> map.computeIfAbsent(ownKey, key -> change.getAsLong());
                case COMPUTE_IF_PRESENT -> map.computeIfPresent(ownKey, (key, old) -> change.getAsLong());
                case MERGE -> map.merge(ownKey, 0L, (old, given) -> change.getAsLong());
                case SYNCHRONIZED_MAP ->
                    Collections.synchronizedMap(new HashMap<Long, Long>())
                            .compute(ownKey, (key, old) -> change.getAsLong());
                case MAP_FOR_EACH -> new ConcurrentHashMap<>(Map.of(0, 0)).forEach((key, value) -> action.run());
                case QUEUE_FOR_EACH -> new ConcurrentLinkedQueue<>(List.of(0)).forEach(one -> action.run());
                case REMOVE_IF -> new CopyOnWriteArrayList<>(List.of(0)).removeIf(one -> change.getAsLong() < 0);
            }
        }

        private static long getThenSet(AtomicLong count, long by) {
            long sum = count.get() + by;
            count.set(sum);
            return sum;
        }
    }
}
