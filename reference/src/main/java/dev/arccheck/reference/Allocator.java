package dev.arccheck.reference;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** malloc for blocks of one size. Threads take an arena each, in order of arrival, and share once all are taken. */
final class Allocator {
    private static final int ARENAS = 8;
    static final int CHUNKS = ARENAS * Arena.CHUNKS;

    private static final long VACANT = 0;

    /** Thread ids, kept apart from the arenas so that a search reads no cache line that another thread writes. */
    private final AtomicLongArray tenants = new AtomicLongArray(ARENAS);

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
                .filter(Objects::nonNull)
                .mapToLong(Arena::liveBlocks)
                .sum();
    }

    private Arena ownArena() {
        int index = indexFor(Thread.currentThread().getId());
        Arena arena = arenas.getAcquire(index);
        return arena != null ? arena : create(index);
    }

    private int indexFor(long thread) {
        for (int i = 0; i < ARENAS; i++) {
            long tenant = tenants.getOpaque(i);
            if (tenant == thread || (tenant == VACANT && tenants.compareAndSet(i, VACANT, thread))) {
                return i;
            }
        }
        return (int) (thread % ARENAS);
    }

    private Arena create(int index) {
        // Arenas start far apart among the stripes, so that threads seldom meet at a lock.
        Arena arena = new Arena(memory, firstChunk + index * Arena.CHUNKS, blockWords, 1 + index * 25);
        return Objects.requireNonNullElse(arenas.compareAndExchange(index, null, arena), arena);
    }
}
