package dev.arccheck.kit.junit;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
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
        try {
            Constructor<? extends RuntimeConformance> constructor =
                    Class.forName(suite).asSubclass(RuntimeConformance.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return new JvmTarget(constructor.newInstance().provider());
        } catch (InvocationTargetException e) {
            throw new SetupException("the constructor of " + suite + " threw " + e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SetupException(
                    suite + " must be a top-level or static class whose constructor has no parameters");
        }
    }
}
