package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.execute.order.Action;
import dev.arccheck.kit.internal.execute.order.Fence;
import dev.arccheck.kit.internal.execute.order.Language;
import dev.arccheck.kit.internal.execute.order.Order;
import dev.arccheck.kit.internal.execute.order.OrderChecker;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code memory} lines of one history, which are played to the same checker of orders that a JVM runtime has. */
final class MemoryLog {
    /** A plain access of a range stands for one at each multiple of this, since a location is known by its address alone. */
    private static final int STRIDE = 4;

    private static final int WORD = 8;
    private static final int MOST_LINES = 1 << 22;

    private static final Map<String, Action> ACTIONS =
            Stream.of(Action.values()).collect(Collectors.toMap(Words::of, action -> action));
    private static final Map<String, Order> ORDERS =
            Stream.of(Order.values()).collect(Collectors.toMap(Words::of, order -> order));

    /** One line. {@code position} is how many events came before it. */
    private record Entry(int position, int thread, String place, BiConsumer<Replaying, String> step) {}

    private static final class Replaying {
        final OrderChecker orders;
        final Map<Long, Integer> sizes = new HashMap<>();
        int thread;
        String where = "";
        boolean isAllowed = true;

        Replaying(boolean explains, boolean followsStores) {
            orders = new OrderChecker(Language.C, () -> thread, explains ? () -> where : null, followsStores);
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private boolean isRelaxed;

    /**
     * Takes the words after {@code memory}.
     *
     * @throws ProtocolViolation if they are none of its forms
     */
    void add(String line, int position, int threads) {
        if (entries.size() == MOST_LINES) {
            throw new ProtocolViolation("memory " + line, "a history has at most " + MOST_LINES + " of these");
        }
        try {
            String[] words = line.split(" ", -1);
            int thread = Objects.checkIndex(Integer.parseInt(words[0]), threads + 1);
            entries.add(new Entry(position, thread, words[words.length - 1], step(words)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException wrong) {
            throw new ProtocolViolation(
                    "memory " + line,
                    "that is no access, weakUpdate, fence, unfollowed or waits of one of the threads");
        }
    }

    private BiConsumer<Replaying, String> step(String[] words) {
        return switch (words[1]) {
            case "unfollowed" -> (run, where) -> run.orders.unfollowed();
            case "waits" -> {
                long awaited = Long.parseUnsignedLong(words[2], 16);
                yield (run, where) -> run.orders.waits(awaited);
            }
            case "fence" -> {
                Optional<Fence> fence = words[2].equals("relaxed")
                        ? Optional.empty()
                        : Optional.of(
                                words[2].equals("seqCst")
                                        ? Fence.FULL
                                        : Words.parse(Fence.class, words[2]).orElseThrow());
                yield (run, where) -> fence.ifPresent(run.orders::fence);
            }
            case "weakUpdate" -> {
                int ordinal = Integer.parseInt(words[2]);
                boolean failed = words[3].equals("1");
                isRelaxed |= failed;
                yield (run, where) -> run.orders.weakUpdate(ordinal, failed, where);
            }
            default ->
                access(
                        known(ACTIONS, words[1]),
                        known(ORDERS, words[2]),
                        Long.parseUnsignedLong(words[3], 16),
                        Objects.checkIndex(Integer.parseInt(words[4]), 1 << 16),
                        Integer.parseInt(words[5]),
                        Integer.parseInt(words[6]));
        };
    }

    private static <T> T known(Map<String, T> byWord, String word) {
        return Optional.ofNullable(byWord.get(word)).orElseThrow();
    }

    private BiConsumer<Replaying, String> access(
            Action action, Order order, long address, int size, int ordinal, int back) {
        isRelaxed |= back > 0;
        return (run, where) -> {
            if (order == Order.PLAIN) {
                for (int offset = 0; offset < (size <= WORD ? 1 : size); offset += STRIDE) {
                    run.orders.access(null, address + offset, action, order, where);
                }
                return;
            }
            // No memory model speaks of accesses of different sizes.
            Integer earlier = run.sizes.put(address, size);
            if (earlier != null && earlier != size) {
                run.orders.forgetStores(null, address);
            }
            if (ordinal == 0) {
                run.orders.access(null, address, action, order, where);
            } else {
                run.isAllowed &= run.orders
                                .load(null, address, order, where, ordinal, back)
                                .isPresent()
                        == (back > 0);
            }
        };
    }

    /**
     * The orders of the run, unless it made a stale read that the memory model forbids.
     *
     * @param describe gives a place's words for a person, if a finding or a stale read is to be explained
     */
    Optional<OrderChecker> check(List<Event> events, boolean seeksRelaxations, UnaryOperator<String> describe) {
        Replaying quick = play(
                events,
                new Replaying(false, isRelaxed || seeksRelaxations),
                isRelaxed && !seeksRelaxations ? describe : UnaryOperator.identity());
        Replaying run = quick.orders.failure().isEmpty()
                ? quick
                : play(events, new Replaying(true, isRelaxed || seeksRelaxations), describe);
        return run.isAllowed ? Optional.of(run.orders) : Optional.empty();
    }

    private Replaying play(List<Event> events, Replaying run, UnaryOperator<String> describe) {
        int observed = 0;
        for (Entry entry : entries) {
            while (observed < entry.position()) {
                run.orders.observe(events.get(observed++));
            }
            run.thread = entry.thread();
            run.where = describe.apply(entry.place());
            entry.step().accept(run, run.where);
        }
        events.subList(observed, events.size()).forEach(run.orders::observe);
        return run;
    }
}
