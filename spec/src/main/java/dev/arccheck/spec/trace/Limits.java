package dev.arccheck.spec.trace;

/** The sizes past which a trace is refused. */
public final class Limits {
    public static final int FILE_BYTES = 64 << 20;

    /** Characters on one line, not counting its comment. */
    public static final int LINE = 100_000;

    /** Characters in one name. */
    public static final int NAME = 100;

    /** Steps, once every {@code repeat} is written out. */
    public static final int STEPS = 2_000_000;

    /** Blocks inside blocks. */
    public static final int NESTING = 16;

    /** The N of one {@code xN}. */
    public static final long TIMES = 1L << 24;

    /** Calls into the runtime, with every {@code xN} multiplied out. */
    public static final long CALLS = 1L << 28;

    /** A preset count. */
    public static final long COUNT = 1L << 61;

    /** Deallocs inside deallocs. Following so many takes a larger stack than a thread has by default. */
    public static final int CASCADE = 1_000;

    /** Not a refusal: a block that has had more references may keep its count from then on, and never be disposed of. */
    public static final long BLOCK_REFERENCES = 1 << 14;

    public static final int THREADS = 4;

    /** Steps in one thread. */
    public static final int THREAD_STEPS = 8_192;

    /** Calls in one thread, with every {@code xN} multiplied out. */
    public static final int THREAD_CALLS = 16_384;

    /** The same two, for a target that does not take long threads. */
    public static final int SHORT_THREAD_STEPS = 32;

    public static final int SHORT_THREAD_CALLS = 1_024;

    private Limits() {}
}
