package dev.arccheck.natives.protocol;

/** A runner printed something that the protocol does not allow. The message goes on from the runner's name. */
final class ProtocolViolation extends RuntimeException {
    private static final int QUOTED_LENGTH = 80;

    ProtocolViolation(String line, String reason) {
        super("printed \"" + (line.length() > QUOTED_LENGTH ? line.substring(0, QUOTED_LENGTH) + "..." : line)
                + "\", but " + reason);
    }
}
