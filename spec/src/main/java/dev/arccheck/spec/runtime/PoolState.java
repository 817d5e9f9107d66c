package dev.arccheck.spec.runtime;

import java.io.Serializable;
import java.util.List;

/**
 * One thread's pool pages.
 *
 * @param pages how many are allocated, empty ones included
 * @param cells how many are in use on all pages, boundaries included
 * @param top the {@link #TOP} most recent cells of the hot page, or all if it has fewer, oldest first
 */
public record PoolState(boolean placeholder, int pages, long cells, List<Cell> top) implements Serializable {
    public static final int TOP = 4;

    /** A cell that stands for so many autoreleases of an object. A boundary is nil, once. */
    public record Cell(long object, int autoreleases) implements Serializable {}
}
