package dev.arccheck.kit.internal.execute.explorer;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The static fields of one copy of the runtime. They are looked at only to say why one run was not like another. */
final class StaticState {
    /** How many objects are looked at behind each field. */
    private static final int MOST_OBJECTS = 1_000;

    private final List<Class<?>> initialized = new CopyOnWriteArrayList<>();

    void add(Class<?> type) {
        initialized.add(type);
    }

    /** The fields whose values the code changes, or something that those lead to, each as {@code Class.field}. */
    List<String> changedBy(Runnable code) {
        Map<String, Integer> before = digests();
        code.run();
        Map<String, Integer> after = digests();
        return before.keySet().stream()
                .filter(field -> !Objects.equals(before.get(field), after.get(field)))
                .toList();
    }

    static String name(String className, String field) {
        return className.replaceFirst(".*[./]", "") + "." + field;
    }

    private Map<String, Integer> digests() {
        Map<String, Integer> digests = new TreeMap<>();
        for (Class<?> type : initialized) {
            values(type, null)
                    .forEach((field, value) -> digests.put(
                            name(type.getName(), field),
                            digest(value, Collections.newSetFromMap(new IdentityHashMap<>()))));
        }
        return digests;
    }

    /** The fields that a class declares: the static ones, or those of an instance. */
    private static Map<String, @Nullable Object> values(Class<?> type, @Nullable Object instance) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        try {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) == (instance == null)
                        && !field.getName().equals("$jacocoData")
                        && field.trySetAccessible()) {
                    values.put(field.getName(), field.get(instance));
                }
            }
        } catch (IllegalAccessException | LinkageError unreadable) {
            // Its initializer failed, or a field's type is an optional dependency. It goes unnamed.
        }
        return values;
    }

    private static int digest(@Nullable Object value, Set<Object> seen) {
        if (value == null) {
            return 0;
        } else if (!Dispatch.mayOverride(value) && isScalar(value)) {
            return value.toString().hashCode();
        } else if (seen.size() == MOST_OBJECTS || !seen.add(value)) {
            return 1;
        }
        int digest = System.identityHashCode(value);
        for (Object part : parts(value)) {
            digest = 31 * digest + digest(part, seen);
        }
        return digest;
    }

    private static boolean isScalar(Object value) {
        return value instanceof Number
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof AtomicBoolean
                || value instanceof AtomicIntegerArray
                || value instanceof AtomicLongArray;
    }

    private static List<@Nullable Object> parts(Object value) {
        List<@Nullable Object> parts = new ArrayList<>();
        if (Dispatch.mayOverride(value)) {
            for (Class<?> type = value.getClass(); ProbedLoader.isProbed(type); type = type.getSuperclass()) {
                parts.addAll(values(type, value).values());
            }
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(Array.get(value, i));
            }
        } else if (value instanceof AtomicReference<?> reference) {
            parts.add(reference.get());
        } else if (value instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
        } else if (value instanceof Collection<?> collection) {
            parts.addAll(collection);
        }
        return parts;
    }
}
