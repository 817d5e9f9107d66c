package dev.arccheck.kit.internal.execute.explorer;

import java.nio.Buffer;
import java.util.IdentityHashMap;

/** The JDK's objects that share another's storage: a map's key set and its iterator, a buffer's slice, a lock's condition. */
final class Views {
    private static final ClassValue<Boolean> IS_VIEW = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.getName()
                    .matches("java\\.util\\.(?!ImmutableCollections)(.*\\$.*|stream\\..*)|java\\.nio\\.\\w*Buffer\\w*");
        }
    };

    private final IdentityHashMap<Object, Object> storage = new IdentityHashMap<>(4);

    static boolean isView(Object object) {
        return IS_VIEW.get(object.getClass());
    }

    /** Notes what a call on {@code source} returned. A buffer that merely was an element of a collection is no view of it. */
    void add(Object view, Object source) {
        if (view instanceof Buffer == source instanceof Buffer) {
            storage.putIfAbsent(view, storage(source));
        }
    }

    Object storage(Object object) {
        return storage.isEmpty() || !isView(object) ? object : storage.getOrDefault(object, object);
    }
}
