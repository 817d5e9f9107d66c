package dev.arccheck.kit.worker;

import dev.arccheck.kit.target.Descriptor;
import java.io.Serializable;

/** What a worker says once it has opened its target. */
public record Greeting(Descriptor target, boolean inProcess) implements Serializable {}
