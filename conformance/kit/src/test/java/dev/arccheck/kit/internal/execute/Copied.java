package dev.arccheck.kit.internal.execute;

import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.reflect.Constructor;
import java.util.function.Function;

/** Targets for a test's own runtimes, which the explorer can make again from its copy of their classes. */
public final class Copied {
    private Copied() {}

    /** The provider's class needs a constructor that takes the name of a constant. */
    public static JvmTarget target(Class<? extends RuntimeProvider> type, Enum<?> variant) {
        Function<ClassLoader, RuntimeProvider> opener = opener(type, variant);
        return new JvmTarget(opener.apply(type.getClassLoader()), opener);
    }

    public static Function<ClassLoader, RuntimeProvider> opener(
            Class<? extends RuntimeProvider> type, Enum<?> variant) {
        return loader -> {
            try {
                Constructor<? extends RuntimeProvider> constructor = loader.loadClass(type.getName())
                        .asSubclass(RuntimeProvider.class)
                        .getDeclaredConstructor(String.class);
                constructor.setAccessible(true);
                return constructor.newInstance(variant.name());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        };
    }
}
