package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Relaxation;
import dev.arccheck.kit.internal.execute.order.Order;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import dev.arccheck.spec.trace.Limits;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Makes the stale reads and spurious failures of one run, where the memory model allows them. */
final class Relaxer {
    private final OrderChecker orders;
    private final IntSupplier current;
    private final List<Relaxation> wanted;
    private final int[] loads = new int[Limits.THREADS + 1];
    private final int[] weakUpdates = new int[Limits.THREADS + 1];

    /** What the access that is under way found, if it may write, and what it is to give, if it is a stale load. */
    private @Nullable Object found;

    private OrderChecker.@Nullable Stale stale;

    Relaxer(OrderChecker orders, IntSupplier current, List<Relaxation> wanted) {
        this.orders = orders;
        this.current = current;
        this.wanted = wanted;
    }

    void beginCall(int thread) {
        loads[thread] = 0;
        weakUpdates[thread] = 0;
    }

    /** Values are kept only in a run that will need them, since to read one takes reflection. */
    boolean needsValues() {
        return !wanted.isEmpty();
    }

    void beforeWrite(@Nullable Object value) {
        found = value;
        orders.replacing(value);
    }

    /** An atomic load whose result {@link #result} is then asked for. */
    void load(@Nullable Object object, long index, Order order, String where) {
        int ordinal = ++loads[current.getAsInt()];
        stale = orders.load(
                        object,
                        index,
                        order,
                        where,
                        ordinal,
                        wantedAt(ordinal, true).map(Relaxation::back).orElse(0))
                .orElse(null);
    }

    /** The value that the load is to give in place of the latest, if any. */
    Optional<OrderChecker.Stale> result() {
        Optional<OrderChecker.Stale> result = Optional.ofNullable(stale);
        stale = null;
        return result;
    }

    /** A weak compare-and-set has succeeded. Returns whether it is to have failed, and then has put the old value back. */
    boolean undoes(Consumer<@Nullable Object> write, String where) {
        int ordinal = ++weakUpdates[current.getAsInt()];
        boolean fails = wantedAt(ordinal, false).isPresent();
        orders.weakUpdate(ordinal, fails, where);
        if (fails) {
            write.accept(found);
        }
        return fails;
    }

    private Optional<Relaxation> wantedAt(int ordinal, boolean isLoad) {
        return wanted.isEmpty()
                ? Optional.empty()
                : wanted.stream()
                        .filter(one -> one.thread() == current.getAsInt()
                                && one.call() == orders.calls()
                                && one.ordinal() == ordinal
                                && one.isStaleRead() == isLoad)
                        .findFirst();
    }
}
