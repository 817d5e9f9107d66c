package dev.arccheck.reference;

import org.jspecify.annotations.Nullable;

/** One page of a thread's pool stack. A cell is a boundary, or a 48-bit pointer and a count of further autoreleases. */
final class PoolPage {
    static final long BOUNDARY = 0;
    static final int BYTES = 4096;

    private static final int HEADER_BYTES = 56;
    private static final long SCRIBBLE = 0xa3a3_a3a3_a3a3_a3a3L;
    private static final int COUNT_SHIFT = 48;
    private static final long ONE_MORE = 1L << COUNT_SHIFT;
    private static final int LOOK_BACK = 4;

    private final long[] cells;
    private int used;

    long address;

    @Nullable
    PoolPage parent;

    @Nullable
    PoolPage child;

    PoolPage(int capacity) {
        cells = new long[capacity];
    }

    static long objectOf(long cell) {
        return cell & (ONE_MORE - 1);
    }

    static int autoreleasesOf(long cell) {
        return 1 + (int) (cell >>> COUNT_SHIFT);
    }

    /** The position within its page of the cell that a token points at. */
    static int indexOf(long token) {
        return (int) (token % BYTES - HEADER_BYTES) / Long.BYTES;
    }

    boolean contains(long token) {
        return token - token % BYTES == address;
    }

    int used() {
        return used;
    }

    boolean isFull() {
        return used == cells.length;
    }

    boolean isLessThanHalfFull() {
        return used < cells.length / 2;
    }

    long cell(int index) {
        return cells[index];
    }

    /** Returns the address of the new cell. */
    long add(long cell) {
        cells[used] = cell;
        return address + HEADER_BYTES + (long) Long.BYTES * used++;
    }

    /** Counts one more autorelease in a recent cell for the object, and moves that cell to the top, if there is one. */
    boolean coalesce(long object, int autoreleasesPerCell) {
        int top = used - 1;
        for (int index = top; index > 0 && index > top - LOOK_BACK && cells[index] != BOUNDARY; index--) {
            long cell = cells[index];
            if (objectOf(cell) == object && autoreleasesOf(cell) < autoreleasesPerCell) {
                System.arraycopy(cells, index + 1, cells, index, top - index);
                cells[top] = cell + ONE_MORE;
                return true;
            }
        }
        return false;
    }

    /** It overwrites the cell, so that a later pop of a stale token finds no boundary and aborts. */
    long removeTop() {
        long cell = cells[--used];
        cells[used] = SCRIBBLE;
        return cell;
    }
}
