package dev.arccheck.reference;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** malloc for blocks of one size. Threads take an arena each, in order of arrival, and share once all are taken. */
final class Allocator {
    private static final int ARENAS = 8;
    static final int CHUNKS = ARENAS * Arena.CHUNKS;

    private final AtomicReferenceArray<Arena> arenas = new AtomicReferenceArray<>(ARENAS);
    private final Memory memory;
    private final int firstChunk;
    private final int blockWords;

    Allocator(Memory memory, int firstChunk, int blockWords) {
        this.memory = memory;
        this.firstChunk = firstChunk;
        this.blockWords = blockWords;
    }

    /** The block most recently freed, or else a new one in the next stripe. It is filled with {@code content}. */
    long allocate(long content) {
        long block = ownArena().allocate();
        memory.fill(block, blockWords, content);
        return block;
    }

    long allocateBeside(long neighbour, long content) {
        long block = ownArena().allocateIn(SideTables.hash(neighbour));
        memory.fill(block, blockWords, content);
        return block;
    }

    void free(long block) {
        arenas.getAcquire((Memory.chunkOf(block) - firstChunk) / Arena.CHUNKS).free(block);
    }

    long liveBlocks() {
        return IntStream.range(0, ARENAS)
                .mapToObj(arenas::getAcquire)
                .takeWhile(Objects::nonNull)
                .mapToLong(Arena::liveBlocks)
                .sum();
    }

    private Arena ownArena() {
        long thread = Thread.currentThread().getId();
        for (int i = 0; i < ARENAS; i++) {
            Arena arena = arenas.getAcquire(i);
            if (arena == null) {
                arena = claim(i, thread);
            }
            if (arena.tenant == thread) {
                return arena;
            }
        }
        return arenas.getAcquire((int) (thread % ARENAS));
    }

    private Arena claim(int index, long thread) {
        // Arenas start far apart among the stripes, so that threads seldom meet at a lock.
        int firstStripe = 1 + index * 25;
        Arena arena = new Arena(thread, memory, firstChunk + index * Arena.CHUNKS, blockWords, firstStripe);
        return Objects.requireNonNullElse(arenas.compareAndExchange(index, null, arena), arena);
    }
}
