package dev.arccheck.reference;

import java.util.stream.LongStream;

/** A stripe's {@code refcnts}: for each object one word of count and flags. The caller holds the stripe's lock. */
final class Records {
    static final long WEAKLY_REFERENCED = 1;
    static final long DEALLOCATING = 2;
    static final long PINNED = 1L << 63;

    private static final long FLAGS = WEAKLY_REFERENCED | DEALLOCATING;
    private static final int COUNT_SHIFT = 2;
    private static final long ONE = 1L << COUNT_SHIFT;
    private static final int FIRST_CAPACITY = 8;

    private final AddressTable table = new AddressTable(1);

    long count(long object) {
        return get(object) >>> COUNT_SHIFT;
    }

    boolean has(long object, long flag) {
        return (get(object) & flag) != 0;
    }

    void setFlag(long object, long flag) {
        put(object, get(object) | flag);
    }

    void setCount(long object, long count) {
        put(object, (get(object) & FLAGS) | (count << COUNT_SHIFT));
    }

    /** A raw retain, a transcription or a put-back. A count that reaches the top bit is pinned by it. */
    void add(long object, long count) {
        long record = get(object);
        if ((record & PINNED) == 0) {
            put(object, record + count * ONE);
        }
    }

    /** Takes counts from a record that has them, pinned or not. Returns how many are left. */
    long borrow(long object, long count) {
        long record = get(object) - count * ONE;
        put(object, record);
        return record >>> COUNT_SHIFT;
    }

    /** A raw release. Returns whether it was the final one. A surplus one wraps the count round, and so pins it. */
    boolean release(long object) {
        long record = get(object);
        if ((record & ~WEAKLY_REFERENCED) == 0) {
            put(object, record | DEALLOCATING);
            return true;
        }
        if ((record & PINNED) == 0) {
            put(object, record - ONE);
        }
        return false;
    }

    void erase(long object) {
        put(object, 0);
    }

    LongStream objects() {
        return table.keys();
    }

    private long get(long object) {
        int bucket = table.find(object);
        return bucket == AddressTable.ABSENT ? 0 : table.word(bucket, 0);
    }

    /** A zero record means the same as none, and is not kept. */
    private void put(long object, long record) {
        int bucket = table.find(object);
        if (record != 0) {
            if (bucket == AddressTable.ABSENT) {
                table.growIfDue(FIRST_CAPACITY);
                bucket = table.insert(object);
            }
            table.setWord(bucket, 0, record);
        } else if (bucket != AddressTable.ABSENT) {
            table.remove(bucket);
        }
    }
}
