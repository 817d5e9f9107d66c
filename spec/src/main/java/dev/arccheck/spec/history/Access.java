package dev.arccheck.spec.history;

import java.io.Serializable;

/**
 * One access of the runtime to memory.
 *
 * @param what its order and kind, as in "relaxed update"
 * @param where the place in the runtime's code, for a person to read
 */
public record Access(int thread, String what, String where) implements Serializable {
    @Override
    public String toString() {
        return "thread " + thread + ": " + what + " at " + where;
    }
}
