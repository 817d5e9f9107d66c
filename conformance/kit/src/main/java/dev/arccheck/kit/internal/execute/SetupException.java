package dev.arccheck.kit.internal.execute;

/** Bad input, or a target that could not be set up: exit 2. The message is for the user. */
public final class SetupException extends RuntimeException {
    public SetupException(String message) {
        super(message);
    }
}
