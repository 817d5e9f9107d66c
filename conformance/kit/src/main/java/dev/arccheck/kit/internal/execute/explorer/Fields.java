package dev.arccheck.kit.internal.execute.explorer;

import java.lang.constant.ClassDesc;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** Numbers each field by the class that declares it and its name, so that a {@code VarHandle} and a plain access agree. */
final class Fields {
    /** What a handle has in place of a field's number if it is a handle of elements. */
    static final int NONE = -1;

    private static final Map<String, Integer> NUMBERS = new HashMap<>();
    private static final Map<VarHandle, Integer> HANDLES = new WeakHashMap<>();

    private Fields() {}

    /** The class is given by its descriptor. */
    static synchronized int number(String declaringClass, String name) {
        return NUMBERS.computeIfAbsent(declaringClass + name, unused -> NUMBERS.size());
    }

    /** Notes a handle that was looked up in this class. It cannot say later what its field is, if the class only inherits that. */
    static synchronized void found(VarHandle handle, Class<?> lookedIn, String name) {
        for (Class<?> type = lookedIn; type != null; type = type.getSuperclass()) {
            if (declares(type, name, handle.varType())) {
                HANDLES.put(handle, number(type.descriptorString(), name));
                return;
            }
        }
    }

    private static boolean declares(Class<?> type, String name, Class<?> fieldType) {
        try {
            return type.getDeclaredField(name).getType() == fieldType;
        } catch (NoSuchFieldException inherited) {
            return false;
        }
    }

    static synchronized int of(VarHandle handle, String where) {
        Integer known = HANDLES.get(handle);
        if (known != null) {
            return known;
        }
        try {
            return handle.coordinateTypes().size() > 1
                    ? NONE
                    : handle.describeConstable()
                            .map(field -> number(
                                    ((ClassDesc) field.bootstrapArgs()[0]).descriptorString(), field.constantName()))
                            .orElse(NONE);
        } catch (InternalError inherited) {
            throw new CannotFollow("the field of the VarHandle that is used at " + where + " cannot be told");
        }
    }
}
