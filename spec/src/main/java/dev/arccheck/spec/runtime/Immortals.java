package dev.arccheck.spec.runtime;

/** Objects that ignore retain and release. Each call makes a new one. */
public interface Immortals {
    long classObject();

    /** A constant such as a string literal. Unlike a class object, it enters a pool in every release of objc4. */
    long literal();
}
