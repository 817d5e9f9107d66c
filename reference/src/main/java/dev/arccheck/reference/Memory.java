package dev.arccheck.reference;

import dev.arccheck.spec.runtime.Fault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The address space: chunks of 64-bit words, mapped on demand. An address is
 *
 * <pre>
 * | chunk: 9 | word: 23 | colour: 15 |
 * </pre>
 *
 * The colour selects no storage. It holds the bits that choose a stripe, so any word can be put in any stripe.
 */
final class Memory {
    static final int CHUNKS = 1 << 9;
    static final int MAX_CHUNK_WORDS = 1 << 23;

    private static final int WORD_SHIFT = 15;
    private static final int CHUNK_SHIFT = 38;

    /** The distance between the addresses of neighbouring words. */
    static final long WORD = 1L << WORD_SHIFT;

    // No pointer, tagged pointer or isa has this pattern. The bits between hold the free list's link.
    private static final long POISON = 0x7ead_0000_0000_0000L;
    private static final long POISON_MASK = 0xffff_0000_0000_0001L;

    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

    private final long[][] chunks = new long[CHUNKS][];

    /** Returns the address of the chunk's first word. */
    long map(int chunk, int words) {
        chunks[chunk] = new long[words];
        return (long) chunk << CHUNK_SHIFT;
    }

    static int chunkOf(long address) {
        return (int) (address >>> CHUNK_SHIFT);
    }

    private static int wordOf(long address) {
        return (int) (address >>> WORD_SHIFT) & (MAX_CHUNK_WORDS - 1);
    }

    /** A relaxed load. */
    long load(long address) {
        long word = peek(chunkAt(address), address);
        if (isPoison(word)) {
            throw new Fault(Fault.Kind.USE_AFTER_FREE, "read of freed memory at 0x" + Long.toHexString(address));
        }
        return word;
    }

    /** A relaxed store. */
    void store(long address, long word) {
        WORDS.setOpaque(chunkAt(address), wordOf(address), word);
    }

    /** A relaxed CAS, which may fail spuriously. */
    boolean cas(long address, long expected, long word) {
        return cas(chunkAt(address), address, expected, word);
    }

    /** The same, with release order on success. */
    boolean casRelease(long address, long expected, long word) {
        return casRelease(chunkAt(address), address, expected, word);
    }

    /** Writes a block that no other thread may be using. */
    void fill(long address, int words, long word) {
        long[] chunk = chunkAt(address);
        for (int i = 0; i < words; i++) {
            chunk[wordOf(address) + i] = word;
        }
    }

    /** Marks a block as freed, and keeps a link to another in it. */
    void poison(long address, int words, long link) {
        fill(address, words, POISON | link);
    }

    long linkOf(long freed) {
        return peek(chunkAt(freed), freed) & ~POISON_MASK;
    }

    boolean isFreed(long address) {
        return isPoison(peek(chunkAt(address), address));
    }

    /** With the three methods below, this lets a load and its CAS share one look-up. */
    long[] chunkAt(long address) {
        return chunks[chunkOf(address)];
    }

    /** A relaxed load that does not check for freed memory. */
    static long peek(long[] chunk, long address) {
        return (long) WORDS.getOpaque(chunk, wordOf(address));
    }

    static boolean cas(long[] chunk, long address, long expected, long word) {
        return WORDS.weakCompareAndSetPlain(chunk, wordOf(address), expected, word);
    }

    static boolean casRelease(long[] chunk, long address, long expected, long word) {
        return WORDS.weakCompareAndSetRelease(chunk, wordOf(address), expected, word);
    }

    private static boolean isPoison(long word) {
        return (word & POISON_MASK) == POISON;
    }
}
