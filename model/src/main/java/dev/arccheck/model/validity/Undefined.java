package dev.arccheck.model.validity;

/** Why a step's behaviour is not defined. {@link Validity} adds the line. */
final class Undefined extends RuntimeException {
    Undefined(String reason) {
        super(reason, null, false, false);
    }
}
