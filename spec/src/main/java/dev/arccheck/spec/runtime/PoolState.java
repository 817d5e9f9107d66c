package dev.arccheck.spec.runtime;

import java.io.Serializable;
import java.util.List;

/**
 * One thread's pool pages.
 *
 * @param pages how many are allocated, empty ones included
 * @param cells how many are in use on all pages, boundaries included
 * @param top the {@link #TOP} most recent cells of the hot page, or all if it has fewer, oldest first
 * @param parked the object that waits outside the pages, in a profile that {@linkplain dev.arccheck.spec.Profile#parksAutoreleases parks}, or nil
 */
public record PoolState(boolean placeholder, int pages, long cells, List<Cell> top, long parked)
        implements Serializable {
    public static final int TOP = 4;

    /** With nothing parked. */
    public PoolState(boolean placeholder, int pages, long cells, List<Cell> top) {
        this(placeholder, pages, cells, top, ArcRuntime.NIL);
    }

    /** A cell that stands for so many autoreleases of an object. A boundary is nil, once. */
    public record Cell(long object, int autoreleases) implements Serializable {}
}
