package dev.arccheck.natives.protocol;

import java.time.Duration;
import java.util.List;

/**
 * How to start a runner, and how long to wait for it.
 *
 * @param subject what messages call it
 * @param forLine for each line of a short program's history; a long program is given more
 */
public record Launch(String subject, List<String> command, Duration forGreeting, Duration forLine) {}
