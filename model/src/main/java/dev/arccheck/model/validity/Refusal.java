package dev.arccheck.model.validity;

import dev.arccheck.spec.trace.InvalidTraceException;
import java.util.Locale;
import java.util.function.Supplier;

/** The reasons for which a trace is not valid. Each message ends in the name, which docs/traces.md explains. */
public enum Refusal {
    NAME,
    WRONG_KIND,
    DEAD,
    NOT_OWNED,
    DYING,
    SLOT,
    POOL,
    ON_STACK,
    CLASS,
    PRESET,
    CALLBACK,
    PARALLEL,
    TOP_LEVEL_ONLY,
    UNKNOWN_TIME,
    RACY_CELL,
    MAY_INITIALIZE,
    MISUSE,
    LIMIT;

    void unless(boolean defined, Supplier<String> reason) {
        if (!defined) {
            throw because(reason.get());
        }
    }

    Undefined because(String reason) {
        return new Undefined(named(reason));
    }

    InvalidTraceException at(int line, String reason) {
        return new InvalidTraceException(line, named(reason));
    }

    private String named(String reason) {
        return reason + " [" + this + "]";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
