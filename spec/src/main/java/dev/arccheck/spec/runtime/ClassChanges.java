package dev.arccheck.spec.runtime;

/** {@code object_setClass}. */
public interface ClassChanges extends Classes {
    void setClass(long object, long cls);
}
