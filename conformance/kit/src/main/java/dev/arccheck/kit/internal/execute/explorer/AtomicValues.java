package dev.arccheck.kit.internal.execute.explorer;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the variable that a call of a {@code VarHandle} or of one of the JDK's atomic classes is about. */
final class AtomicValues {
    private static final Pattern OWNER = Pattern.compile(
            "java\\.lang\\.invoke\\.VarHandle|java\\.util\\.concurrent\\.atomic\\.Atomic(Boolean|(Integer|Long|Reference)(Array)?)");
    private static final Pattern LOAD = Pattern.compile("get(Opaque|Acquire|Volatile)?|(int|long)Value");

    private AtomicValues() {}

    /** Whether the call's result is the variable's value, so that an older one can take its place. */
    static boolean isLoad(String owner, String method, String descriptor) {
        return OWNER.matcher(owner).matches() && LOAD.matcher(method).matches() && !descriptor.endsWith(")V");
    }

    static boolean isWeakUpdate(String owner, String method, String descriptor) {
        return OWNER.matcher(owner).matches() && method.startsWith("weakCompareAndSet") && descriptor.endsWith(")Z");
    }

    /** It is null, too, for any other receiver. */
    static @Nullable Object read(@Nullable Object receiver, @Nullable Object first, long index) {
        return invoke(receiver, first, index, "get", List.of());
    }

    static void write(@Nullable Object receiver, @Nullable Object first, long index, @Nullable Object value) {
        invoke(receiver, first, index, "set", Collections.singletonList(value));
    }

    private static @Nullable Object invoke(
            @Nullable Object receiver,
            @Nullable Object first,
            long index,
            String method,
            List<@Nullable Object> value) {
        List<@Nullable Object> arguments = new ArrayList<>();
        try {
            if (receiver instanceof VarHandle handle) {
                arguments.addAll(Arrays.<@Nullable Object>asList(first, (int) index)
                        .subList(0, Math.min(2, handle.coordinateTypes().size())));
                arguments.addAll(value);
                return handle.toMethodHandle(VarHandle.AccessMode.valueFromMethodName(method))
                        .invokeWithArguments(arguments);
            }
            Class<?> type = receiver == null ? Object.class : Dispatch.jdkClass(receiver.getClass());
            if (!OWNER.matcher(type.getName()).matches()) {
                return null;
            }
            if (type.getName().endsWith("Array")) {
                arguments.add((int) index);
            }
            arguments.addAll(value);
            return Stream.of(type.getMethods())
                    .filter(one -> one.getName().equals(method))
                    .findFirst()
                    .orElseThrow()
                    .invoke(receiver, arguments.toArray());
        } catch (Throwable thrown) {
            // The call itself is about to throw the same, as for an index that is out of bounds.
            return null;
        }
    }
}
