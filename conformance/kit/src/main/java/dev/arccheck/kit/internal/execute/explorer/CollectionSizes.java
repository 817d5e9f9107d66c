package dev.arccheck.kit.internal.execute.explorer;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;

/** Tells whether a call changed the size of one of the JDK's collections. */
final class CollectionSizes {
    private final IdentityHashMap<Object, Integer> before = new IdentityHashMap<>(4);

    /** It is due before each call that may write. */
    void note(Object storage) {
        int size = size(storage);
        if (size >= 0) {
            before.put(storage, size);
        }
    }

    boolean hasChanged(Object collection) {
        return before.getOrDefault(collection, -1) != size(collection);
    }

    /** It is -1 unless the object is a collection of {@code java.util} itself, whose size runs no code of the runtime's. */
    private static int size(Object object) {
        Class<?> type = object.getClass();
        if (type.getClassLoader() != null
                || type.getName().indexOf('$') >= 0
                || !type.getPackageName().equals("java.util")) {
            return -1;
        }
        return object instanceof Map<?, ?> map
                ? map.size()
                : object instanceof Collection<?> collection ? collection.size() : -1;
    }
}
