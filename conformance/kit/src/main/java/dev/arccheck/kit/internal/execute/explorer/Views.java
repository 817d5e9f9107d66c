package dev.arccheck.kit.internal.execute.explorer;

import java.nio.Buffer;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** The JDK's objects that share another's storage: a map's key set and its iterator, a buffer's slice, a lock's condition. */
final class Views {
    private static final ClassValue<Boolean> IS_VIEW = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.getName()
                    .matches("java\\.util\\.(?!ImmutableCollections)(.*\\$.*|stream\\..*)|java\\.nio\\.\\w*Buffer\\w*");
        }
    };

    /** It holds those that this run has made or used, and the views that are of nothing. */
    private final IdentityHashMap<Object, Object> storage = new IdentityHashMap<>(4);

    static boolean isView(Object object) {
        return IS_VIEW.get(object.getClass());
    }

    /**
     * Notes what a call on {@code source} returned, in a run or outside any. A buffer that merely was an element of a collection is
     * no view of it.
     */
    @SuppressWarnings("ReferenceEquality") // a buffer's put returns the buffer
    static void add(Object view, Object source, @Nullable Views ofRun) {
        if (view == source || view instanceof Buffer != source instanceof Buffer) {
            return;
        }
        if (!(view instanceof Iterator<?> || view instanceof BaseStream<?, ?> || view instanceof Map.Entry<?, ?>)) {
            if (ofRun == null || !ofRun.storage.containsKey(view)) {
                LastingViews.add(view, ofRun == null ? source : ofRun.storage(source));
            }
        } else if (ofRun != null) {
            ofRun.storage.putIfAbsent(view, ofRun.storage(source));
        }
    }

    Object storage(Object object) {
        return isView(object) ? storage.computeIfAbsent(object, LastingViews::storage) : object;
    }
}
