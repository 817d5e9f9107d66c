package dev.arccheck.model.validity;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one weak slot. */
final class Slot {
    /** The mortal objects that it may hold, less some that are taken to live until the end anyway. */
    final Set<Subject> values = new LinkedHashSet<>();

    /** Whether it certainly holds the one object in {@link #values}, if there is one. */
    boolean sure = true;

    boolean initialized;
    boolean storedNil;

    /** Whether a task has read it, at a time that is not known. */
    boolean watched;

    /** The open task that initialized or destroyed it, and so has it to itself. */
    @Nullable
    Task holder;

    final Set<Task> users = new HashSet<>();
    final Set<Task> writers = new HashSet<>();
}
