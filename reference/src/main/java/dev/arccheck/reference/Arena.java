package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.Fault;

/** A run of chunks that double in size, and the blocks freed in them. A freed block is reused first, so stale state shows soon. */
final class Arena {
    static final int CHUNKS = 32;
    private static final int FIRST_CHUNK_WORDS = 32;

    private final Lock lock = new Lock();
    private final Memory memory;
    private final int firstChunk;
    private final int blockWords;

    private final int firstStripe;

    // These start at zero, so an arena is whole to any thread that finds it, with whatever order.
    private long freeList;
    private long unused;
    private long end;
    private int generation;
    private int stripesUsed;
    private long carved;

    Arena(Memory memory, int firstChunk, int blockWords, int firstStripe) {
        this.memory = memory;
        this.firstChunk = firstChunk;
        this.blockWords = blockWords;
        this.firstStripe = firstStripe;
    }

    long allocate() {
        lock.lock();
        try {
            return freeList != NIL ? reuse() : carve(firstStripe + stripesUsed++);
        } finally {
            lock.unlock();
        }
    }

    long allocateIn(int stripe) {
        lock.lock();
        try {
            return freeList != NIL && SideTables.hash(freeList) == stripe ? reuse() : carve(stripe);
        } finally {
            lock.unlock();
        }
    }

    void free(long block) {
        lock.lock();
        try {
            memory.poison(block, blockWords, freeList);
            freeList = block;
        } finally {
            lock.unlock();
        }
    }

    /** Counted on demand, to keep a counter off the common paths. */
    long liveBlocks() {
        long live = carved;
        for (long block = freeList; block != NIL; block = memory.linkOf(block)) {
            live--;
        }
        return live;
    }

    private long reuse() {
        long block = freeList;
        freeList = memory.linkOf(block);
        return block;
    }

    private long carve(int stripe) {
        if (unused == end) {
            mapNextChunk();
        }
        long block = unused | SideTables.colourFor(stripe);
        unused += blockWords * Memory.WORD;
        carved++;
        return block;
    }

    private void mapNextChunk() {
        int words = (int) Math.min((long) FIRST_CHUNK_WORDS << generation, Memory.MAX_CHUNK_WORDS);
        // Generation 0 stays unmapped, since one such chunk holds nil.
        if (++generation == CHUNKS) {
            throw Fault.abort("out of memory");
        }
        unused = memory.map(firstChunk + generation, words);
        end = unused + words * Memory.WORD;
    }
}
