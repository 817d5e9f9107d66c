package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.Fault;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * objc4's weak hash table: linear probing from {@code ptr_hash}, with no tombstones. A removal only zeroes its bucket,
 * so a lookup goes past empty buckets, as far as any insert has had to.
 *
 * <p>A bucket holds an address, a fixed number of words, and possibly a nested table. The owner decides when to resize.
 */
final class AddressTable {
    static final int ABSENT = -1;

    private static final long[] NO_WORDS = {};

    private final int width;
    private long[] keys = NO_WORDS;
    private long[] words = NO_WORDS;
    private @Nullable AddressTable @Nullable [] nested;
    private int count;
    private int maxDisplacement = -1;

    AddressTable(int width) {
        this.width = width;
    }

    static int ptrHash(long address) {
        long key = (address ^ (address >>> 4)) * 0x8a970be7488fda55L;
        return (int) (key ^ Long.reverseBytes(key));
    }

    int count() {
        return count;
    }

    int capacity() {
        return keys.length;
    }

    /** The bucket that holds the key, which is not nil, or {@link #ABSENT}. */
    int find(long key) {
        long[] buckets = keys;
        int home = ptrHash(key);
        for (int displacement = 0, limit = maxDisplacement; displacement <= limit; displacement++) {
            int bucket = (home + displacement) & (buckets.length - 1);
            if (buckets[bucket] == key) {
                return bucket;
            }
        }
        return ABSENT;
    }

    /** Puts the key in the first empty bucket, whose words are zero. There is no check for a duplicate. */
    int insert(long key) {
        long[] buckets = keys;
        int home = ptrHash(key);
        for (int displacement = 0; displacement < buckets.length; displacement++) {
            int bucket = (home + displacement) & (buckets.length - 1);
            if (buckets[bucket] == NIL) {
                buckets[bucket] = key;
                count++;
                if (displacement > maxDisplacement) {
                    maxDisplacement = displacement;
                }
                return bucket;
            }
        }
        throw Fault.abort("bad weak table: a probe came back to its start");
    }

    void remove(int bucket) {
        keys[bucket] = NIL;
        long[] all = words;
        for (int i = 0; i < width; i++) {
            all[bucket * width + i] = 0;
        }
        if (nested != null) {
            nested[bucket] = null;
        }
        count--;
    }

    /** Makes room for one more key: a table that is three quarters full doubles. */
    void growIfDue(int firstCapacity) {
        int capacity = capacity();
        if (count >= capacity / 4 * 3) {
            resize(capacity == 0 ? firstCapacity : capacity * 2);
        }
    }

    void resize(int capacity) {
        long[] oldKeys = keys;
        long[] oldWords = words;
        @Nullable AddressTable[] oldNested = nested;
        keys = new long[capacity];
        words = new long[capacity * width];
        nested = null;
        count = 0;
        maxDisplacement = -1;
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldKeys[old] != NIL) {
                int bucket = insert(oldKeys[old]);
                System.arraycopy(oldWords, old * width, words, bucket * width, width);
                if (oldNested != null) {
                    setNested(bucket, oldNested[old]);
                }
            }
        }
    }

    /** Nil for an empty bucket. */
    long key(int bucket) {
        return keys[bucket];
    }

    LongStream keys() {
        return Arrays.stream(keys).filter(key -> key != NIL);
    }

    long word(int bucket, int index) {
        return words[bucket * width + index];
    }

    void setWord(int bucket, int index, long word) {
        words[bucket * width + index] = word;
    }

    @Nullable
    AddressTable nested(int bucket) {
        return nested == null ? null : nested[bucket];
    }

    void setNested(int bucket, @Nullable AddressTable table) {
        if (nested == null) {
            nested = new AddressTable[capacity()];
        }
        nested[bucket] = table;
    }
}
