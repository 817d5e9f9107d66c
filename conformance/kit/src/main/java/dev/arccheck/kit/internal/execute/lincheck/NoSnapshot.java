package dev.arccheck.kit.internal.execute.lincheck;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.strategy.managed.SnapshotTracker;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the table in which Lincheck saves static state. Lincheck restores that as soon as its threads end, when the
 * steps after the block and the clean-up have yet to run. This table says that every field of a class is saved already, so that
 * nothing is saved through it, and it lists nothing to restore.
 */
@SuppressWarnings("serial") // it is never written out
final class NoSnapshot extends IdentityHashMap<Object, Object> {
    private static final ClassValue<List<Object>> SAVED_FIELDS = new ClassValue<>() {
        @Override
        protected List<Object> computeValue(Class<?> type) {
            List<Object> saved = new ArrayList<>();
            try {
                Constructor<?> node = Class.forName(SnapshotTracker.class.getName() + "$MemoryNode$StaticFieldNode")
                        .getDeclaredConstructor(Field.class, Object.class);
                node.setAccessible(true);
                for (Field field : type.getDeclaredFields()) {
                    saved.add(node.newInstance(field, null));
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
            return saved;
        }
    };

    @Override
    public @Nullable Object get(Object owner) {
        return owner instanceof Class<?> type ? SAVED_FIELDS.get(type) : null;
    }

    @Override
    public @Nullable Object put(Object owner, Object savedFields) {
        return null;
    }
}
