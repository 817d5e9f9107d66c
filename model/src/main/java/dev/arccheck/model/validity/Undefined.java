package dev.arccheck.model.validity;

import java.util.function.Supplier;

/** Why a step's behaviour is not defined. {@link Validity} adds the line. */
final class Undefined extends RuntimeException {
    Undefined(String reason) {
        super(reason, null, false, false);
    }

    static void unless(boolean defined, Supplier<String> reason) {
        if (!defined) {
            throw new Undefined(reason.get());
        }
    }
}
