package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNullElse;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@link Views} that may outlive the run that made them, such as a static read lock. It keeps no object alive. */
final class LastingViews {
    private static final Map<Entry, Entry> ENTRIES = new HashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    /** Stands for one object, and not for an equal one. */
    private static final class Entry extends WeakReference<Object> {
        private final int hash;

        @Nullable
        Entry storage;

        Entry(Object object) {
            super(object, COLLECTED);
            hash = System.identityHashCode(object);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            Object object = get();
            return other == this || (object != null && other instanceof Entry entry && entry.refersTo(object));
        }
    }

    private LastingViews() {}

    static synchronized void add(Object view, Object source) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            ENTRIES.remove(gone);
        }
        Entry entry = entry(view);
        if (entry.storage == null) {
            Entry viewed = entry(source);
            entry.storage = requireNonNullElse(viewed.storage, viewed);
        }
    }

    private static Entry entry(Object object) {
        return ENTRIES.computeIfAbsent(new Entry(object), added -> added);
    }

    /** A read lock and a write lock can outlive the object that made them, and then its entry stands for it. */
    static synchronized Object storage(Object view) {
        Entry entry = ENTRIES.get(new Entry(view));
        return entry == null || entry.storage == null ? view : requireNonNullElse(entry.storage.get(), entry.storage);
    }
}
