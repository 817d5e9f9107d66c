package dev.arccheck.kit.internal.execute.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.order.Axioms.Kind;
import dev.arccheck.kit.internal.execute.order.Axioms.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random executions, in which every load asks for an older store, against the standard's own conditions. */
class StaleReadsTest {
    private static final int EXECUTIONS = 6_000;
    private static final int OPERATIONS = 12;

    private static final List<Kind> KINDS =
            List.of(Kind.LOAD, Kind.LOAD, Kind.LOAD, Kind.STORE, Kind.STORE, Kind.UPDATE, Kind.FENCE);
    private static final Map<Kind, List<Order>> ORDERS = Map.of(
            Kind.LOAD, List.of(Order.RELAXED, Order.ACQUIRE, Order.SEQ_CST),
            Kind.STORE, List.of(Order.RELAXED, Order.RELEASE, Order.SEQ_CST),
            Kind.UPDATE, List.of(Order.RELAXED, Order.ACQUIRE, Order.RELEASE, Order.ACQ_REL, Order.SEQ_CST),
            Kind.FENCE, List.of(Order.ACQUIRE, Order.RELEASE, Order.SEQ_CST, Order.SEQ_CST));
    private static final Map<Order, Fence> FENCES =
            Map.of(Order.ACQUIRE, Fence.ACQUIRE, Order.RELEASE, Fence.RELEASE, Order.SEQ_CST, Fence.FULL);

    private final SplittableRandom random = new SplittableRandom(1);
    private int thread;
    private int granted;
    private int refused;
    private int refusedThoughAllowed;

    @ParameterizedTest
    @EnumSource
    void noExecutionIsOneThatTheStandardForbids(Language language) {
        for (int i = 0; i < EXECUTIONS; i++) {
            List<Operation> execution = execute(language);

            assertThat(Axioms.allow(execution)).as("%s", execution).isTrue();
        }
        // So the conditions do forbid something. A read that they allow is refused if it needs seq_cst operations in
        // another
        // order than they ran in, which is another schedule's to try.
        assertThat(granted).isGreaterThan(EXECUTIONS / 2);
        assertThat(refused - refusedThoughAllowed).isGreaterThan(EXECUTIONS / 2);
        assertThat(refusedThoughAllowed).isLessThan(granted);
    }

    private <T> T any(List<T> all) {
        return all.get(random.nextInt(all.size()));
    }

    private List<Operation> execute(Language language) {
        OrderChecker orders = new OrderChecker(language, () -> thread, null, true);
        List<Operation> execution = new ArrayList<>();
        int threads = random.nextInt(2, 5);
        int locations = random.nextInt(1, 4);
        while (execution.size() < OPERATIONS) {
            thread = 1 + random.nextInt(threads);
            Kind kind = any(KINDS);
            Order order = any(ORDERS.get(kind));
            int location = random.nextInt(locations);
            int source = source(execution, location, 0);
            switch (kind) {
                case FENCE -> orders.fence(FENCES.get(order));
                case LOAD -> source = load(orders, execution, location, order);
                case STORE, UPDATE -> {
                    orders.replacing(source);
                    orders.access(null, location, kind == Kind.STORE ? Action.WRITE : Action.UPDATE, order, "");
                }
            }
            execution.add(new Operation(thread, kind, location, order, source));
        }
        return execution;
    }

    private int load(OrderChecker orders, List<Operation> execution, int location, Order order) {
        int back = random.nextInt(3);
        int latest = source(execution, location, 0);
        int wanted = source(execution, location, back);
        int read = orders.load(null, location, order, "", 1, back)
                .map(stale -> (Integer) stale.value())
                .orElse(latest);
        assertThat(read).isIn(wanted, latest);
        if (read != latest) {
            granted++;
        } else if (wanted != latest) {
            List<Operation> asked = new ArrayList<>(execution);
            asked.add(new Operation(thread, Kind.LOAD, location, order, wanted));
            refused++;
            refusedThoughAllowed += Axioms.allow(asked) ? 1 : 0;
        }
        return read;
    }

    /** The index of the write that is so many before the latest. */
    private static int source(List<Operation> execution, int location, int back) {
        return IntStream.iterate(execution.size() - 1, index -> index >= 0, index -> index - 1)
                .filter(index ->
                        execution.get(index).writes() && execution.get(index).location() == location)
                .skip(back)
                .findFirst()
                .orElse(-1);
    }
}
