package dev.arccheck.kit.junit;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** Opens, inside a worker, the provider of a {@link RuntimeConformance} subclass. */
final class SuiteTargets implements TargetFactory {
    static TargetSpec spec(Class<? extends RuntimeConformance> suite) {
        return new TargetSpec(suite.getSimpleName(), List.of(), SuiteTargets.class, List.of(suite.getName()));
    }

    @Override
    public Target open(List<String> arguments) {
        String suite = arguments.get(0);
        return new JvmTarget(provider(suite, getClass().getClassLoader()), loader -> provider(suite, loader));
    }

    static RuntimeProvider provider(String suite, ClassLoader loader) {
        try {
            Constructor<? extends RuntimeConformance> constructor =
                    loader.loadClass(suite).asSubclass(RuntimeConformance.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance().provider();
        } catch (InvocationTargetException e) {
            throw new SetupException("the constructor of " + suite + " threw " + e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SetupException(
                    suite + " must be a top-level or static class whose constructor has no parameters");
        }
    }
}
