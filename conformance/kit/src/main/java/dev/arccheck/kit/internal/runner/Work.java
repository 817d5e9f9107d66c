package dev.arccheck.kit.internal.runner;

import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.generate.Batch;

/** A batch, and whether it is of the fixed work that every run must finish. */
record Work(Engine engine, Batch batch, boolean standard) {}
