package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.history.Event;
import java.util.List;

/** A view of a run from another thread. */
public interface Progress {
    /** A number that changes whenever the runtime returns from a call. */
    long progressCount();

    List<Event> historySoFar();
}
