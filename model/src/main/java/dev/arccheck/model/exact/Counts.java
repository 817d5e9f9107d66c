package dev.arccheck.model.exact;

import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.ObjectState.SideRecord;
import dev.arccheck.spec.runtime.Warning;

/** The root retain and release: how a count is split between extra_rc and the side table. */
final class Counts {
    /** Where the 62-bit count of a record lands when it is taken below zero. */
    private static final long WRAPPED = 2 * SideRecord.PINNED - 1;

    private final Dialect dialect;
    private final long half;
    private final Environment environment;
    private final Host host;

    Counts(Dialect dialect, long half, Environment environment, Host host) {
        this.dialect = dialect;
        this.half = half;
        this.environment = environment;
        this.host = host;
    }

    long count(Instance object) {
        return switch (object.form) {
            case PACKED -> dialect.bias() + object.extraRc + object.side;
            case RAW -> 1 + object.side;
            case IMMORTAL, FREED -> -1;
        };
    }

    boolean tryRetain(Instance object) {
        if (!object.deallocating) {
            retain(object);
        }
        return !object.deallocating;
    }

    void retain(Instance object) {
        if (object.form == Form.RAW && !isPinned(object)) {
            object.side++;
            if (isPinned(object)) {
                environment.crossed(Boundary.PIN);
            }
        } else if (object.form == Form.PACKED && !isFrozen(object) && ++object.extraRc == 2 * half) {
            object.extraRc = half;
            object.side += half;
            object.hasSidetableRc = true;
            environment.crossed(Boundary.TRANSCRIPTION);
        }
    }

    /** Returns whether this was the final release, which has marked the object deallocating. */
    boolean release(Instance object) {
        if (object.form == Form.IMMORTAL || isPinned(object) || isFrozen(object)) {
            return false;
        }
        boolean last = count(object) == 1;
        if (last && object.deallocating) {
            overrelease(object);
            return false;
        }
        if (object.form == Form.RAW) {
            object.side -= last ? 0 : 1;
        } else if (object.extraRc > 0) {
            object.extraRc--;
        } else if (!last || dialect.bias() == 0) {
            object.side -= half;
            object.extraRc = half - 1;
            object.hasSidetableRc = object.side > 0 || !dialect.clearsSidetableFlag();
            environment.crossed(Boundary.BORROW);
        }
        object.deallocating |= last;
        return last;
    }

    private void overrelease(Instance object) {
        if (object.form == Form.RAW) {
            object.side = WRAPPED;
        } else {
            host.warn(Warning.OVERRELEASE);
        }
    }

    void makeRaw(Instance object) {
        object.side = Math.max(0, count(object) - 1);
        object.form = Form.RAW;
        environment.crossed(Boundary.PACKED_TO_RAW);
    }

    void preset(Instance object, long count, boolean fromAbove) {
        if (object.form == Form.RAW && !isPinned(object)) {
            object.side = count - 1;
        } else if (object.form == Form.PACKED) {
            long stored = count - dialect.bias();
            object.extraRc = fromAbove || stored < half ? stored % half : half + stored % half;
            object.side = stored - object.extraRc;
            object.hasSidetableRc =
                    object.side > 0 || (!dialect.clearsSidetableFlag() && (object.hasSidetableRc || fromAbove));
        }
    }

    private boolean isFrozen(Instance object) {
        return object.form == Form.PACKED && object.deallocating && !dialect.hasDeallocatingBit();
    }

    private static boolean isPinned(Instance object) {
        return object.side >= SideRecord.PINNED;
    }
}
