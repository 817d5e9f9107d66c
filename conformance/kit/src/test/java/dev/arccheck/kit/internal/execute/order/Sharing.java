package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.StampedLock;

/** A correct runtime of one object, whose retain also touches plain state with no order. No result depends on that state. */
record Sharing(String style) implements RuntimeProvider {
    enum Style {
        OWN_ELEMENTS,
        READS_ONLY,
        PUBLISHED_WITH_RELEASE,
        // Java makes these harmless.
        CACHED_HASH,
        LAZY_IMMUTABLE,
        LAZY_FROZEN_ARRAY,
        LAST_LOOK_UP,
        OPTIMISTIC_READ,
        PLAIN_READ_BEFORE_UPDATE,
        // These are not.
        COUNTER,
        ARRAY_COUNTER,
        HASH_MAP,
        LAZY_MUTABLE,
        PUBLISHED_RELAXED,
        WRITE_UNDER_NO_LOCK,
        PLAIN_READ_OF_ATOMIC
    }

    private record Entry(long key) {}

    private static final class Table {
        final long[] cells = new long[1];

        Table() {
            cells[0] = 7;
        }
    }

    private static final class Box {
        long content = 7;
    }

    @Override
    public ArcRuntime create(Host host) {
        return new OneObject(host, Style.valueOf(style));
    }

    private static final class OneObject implements ArcRuntime {
        private final Host host;
        private final Style style;
        private final AtomicLong count = new AtomicLong(1);
        private final AtomicInteger tickets = new AtomicInteger();
        private final AtomicInteger flag = new AtomicInteger();
        private final AtomicReference<Box> published = new AtomicReference<>();
        private final StampedLock stamped = new StampedLock();
        private final List<Long> list = new ArrayList<>(List.of(0L, 0L, 0L));
        private final Map<Long, Long> map = new HashMap<>(Map.of(0L, 0L, 1L, 0L, 2L, 0L));
        private final long[] array = new long[3];
        private int number;
        private Entry entry;
        private Table table;
        private Box box;

        OneObject(Host host, Style style) {
            this.host = host;
            this.style = style;
        }

        @Override
        public long allocate() {
            return 1;
        }

        @Override
        public long retain(long object) {
            int ticket;
            do {
                ticket = tickets.getOpaque();
            } while (!tickets.weakCompareAndSetPlain(ticket, ticket + 1));
            long read = touch(ticket);
            count.incrementAndGet();
            return read < 0 ? NIL : object;
        }

        @Override
        public void release(long object) {
            if (count.decrementAndGet() == 0) {
                host.dealloc(object);
            }
        }

        private long touch(int ticket) {
            switch (style) {
                case OWN_ELEMENTS -> {
                    array[ticket]++;
                    list.set(ticket, list.get(ticket) + 1);
                    map.put((long) ticket, map.get((long) ticket) + 1);
                }
                case READS_ONLY -> {
                    return map.size() + list.get(0) + array[0] + number + map.computeIfAbsent(0L, key -> key);
                }
                case PUBLISHED_WITH_RELEASE, PUBLISHED_RELAXED -> {
                    if (ticket == 0 && style == Style.PUBLISHED_RELAXED) {
                        published.setOpaque(new Box());
                    } else if (ticket == 0) {
                        published.setRelease(new Box());
                    }
                    Box seen = published.getAcquire();
                    return seen == null ? 0 : seen.content;
                }
                case CACHED_HASH -> {
                    if (number == 0) {
                        number = 31;
                    }
                }
                case LAZY_IMMUTABLE -> {
                    if (entry == null) {
                        entry = new Entry(1);
                    }
                    return entry.key();
                }
                case LAZY_FROZEN_ARRAY -> {
                    if (table == null) {
                        table = new Table();
                    }
                    return table.cells[0];
                }
                case LAST_LOOK_UP -> entry = new Entry(ticket);
                case OPTIMISTIC_READ, WRITE_UNDER_NO_LOCK -> {
                    long stamp = stamped.tryOptimisticRead();
                    long seen = number;
                    if (style == Style.WRITE_UNDER_NO_LOCK) {
                        number = ticket + 1;
                    }
                    boolean valid = stamped.validate(stamp);
                    stamp = stamped.writeLock();
                    number += 2;
                    stamped.unlockWrite(stamp);
                    return valid ? seen : 0;
                }
                case PLAIN_READ_BEFORE_UPDATE -> flag.compareAndSet(flag.getPlain(), ticket + 1);
                case PLAIN_READ_OF_ATOMIC -> {
                    flag.set(ticket + 1);
                    return flag.getPlain();
                }
                case COUNTER -> number++;
                case ARRAY_COUNTER -> array[0]++;
                case HASH_MAP -> map.put(ticket + 10L, 0L);
                case LAZY_MUTABLE -> {
                    if (box == null) {
                        box = new Box();
                    }
                    return box.content;
                }
            }
            return 0;
        }
    }
}
