package dev.arccheck.kit.internal.execute.order;

/** The language of a runtime, which decides what its data races mean. */
public enum Language {
    /** Every access is seen, and a racing read gives some value that was written. */
    JAVA,
    /** Or C++ or Rust. Assembly is not seen, and real runtimes have many races that do no harm. */
    C
}
