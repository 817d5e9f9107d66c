package dev.arccheck.kit.internal.execute;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.util.List;

/**
 * How a worker opens a target.
 *
 * @param label the target as the user typed it
 * @param classPath entries to put before the kit's own
 */
public record TargetSpec(
        String label, List<String> classPath, Class<? extends TargetFactory> factory, List<String> arguments)
        implements Serializable {
    /** Whether the runtime runs in the JVM that opens it. */
    public boolean isInProcess() {
        return !TargetFactory.OutOfProcess.class.isAssignableFrom(factory);
    }

    /** Opens the target in this JVM, whose class path must have the entries. */
    public Target open() {
        try {
            Constructor<? extends TargetFactory> constructor = factory.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance().open(arguments);
        } catch (ReflectiveOperationException e) {
            throw new ToolException("cannot make a " + factory.getName(), e);
        }
    }
}
