package dev.arccheck.model.validity;

/** Why a step is invalid. {@link Ownership} adds the line. */
final class Refusal extends RuntimeException {
    Refusal(String reason) {
        super(reason, null, false, false);
    }
}
