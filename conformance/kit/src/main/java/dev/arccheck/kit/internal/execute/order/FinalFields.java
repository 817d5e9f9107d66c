package dev.arccheck.kit.internal.execute.order;

import dev.arccheck.kit.internal.execute.JdkClasses;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What JLS 17.5 makes safe to share without any order: final fields, and what they led to when their constructor ended. */
final class FinalFields {
    private static final ClassValue<List<Field>> INSTANCE_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, one -> !JdkClasses.isJdk(one.getName()), Class::getSuperclass)
                    .flatMap(one -> Stream.of(one.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
                    .toList();
        }
    };

    /** A boxed number or an enum constant is as immutable, but stands for a count or a state, which no cache holds. */
    private static final ClassValue<Boolean> IS_IMMUTABLE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type == String.class
                    || type.getName().startsWith("java.util.ImmutableCollections")
                    || (!type.isArray()
                            && (type.isRecord() || type.getSuperclass() == Object.class)
                            && !JdkClasses.isJdk(type.getName())
                            && INSTANCE_FIELDS.get(type).stream().allMatch(FinalFields::isFinal));
        }
    };

    private FinalFields() {}

    static boolean isImmutable(Object object) {
        return IS_IMMUTABLE.get(object.getClass());
    }

    /** Whether a chain of references that starts at a final field of {@code holder} leads to {@code target}. */
    static boolean leadTo(Object holder, @Nullable Object target) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>();
        values(holder, FinalFields::isFinal).filter(seen::add).forEach(open::add);
        while (!open.isEmpty() && !seen.contains(target)) {
            referents(open.pop()).filter(Objects::nonNull).filter(seen::add).forEach(open::add);
        }
        return seen.contains(target);
    }

    private static Stream<?> referents(Object object) {
        if (object.getClass().isArray()) {
            return object instanceof Object[] array ? Stream.of(array) : Stream.empty();
        } else if (!JdkClasses.isJdk(object.getClass().getName())) {
            return values(object, field -> true);
        } else if (object instanceof Map<?, ?> map) {
            return Stream.concat(map.keySet().stream(), map.values().stream());
        }
        return object instanceof Collection<?> collection ? collection.stream() : Stream.empty();
    }

    private static Stream<Object> values(Object object, Predicate<Field> wanted) {
        return INSTANCE_FIELDS.get(object.getClass()).stream()
                .filter(field -> !field.getType().isPrimitive() && wanted.test(field))
                .flatMap(field -> {
                    try {
                        return Stream.ofNullable(field.get(object));
                    } catch (IllegalAccessException e) {
                        throw new LinkageError(e.getMessage(), e);
                    }
                });
    }

    private static boolean isFinal(Field field) {
        return Modifier.isFinal(field.getModifiers());
    }
}
