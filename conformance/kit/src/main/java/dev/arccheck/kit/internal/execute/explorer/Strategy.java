package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Schedule.Point;
import org.jspecify.annotations.Nullable;

/** Chooses the threads of one run as it goes. The native driver has the same strategies, since they run in its process. */
interface Strategy {
    /**
     * The thread to run from this point, or 0 for the default.
     *
     * @param candidates a bit for each thread that could run in place of the default
     */
    int choose(Point point, int candidates);

    /** The thread has been given the turn. */
    default void resumed(int thread) {}

    /** The thread is about to make an access. */
    default void touches(int thread, @Nullable Object object, long index, Mode mode) {}
}
