package dev.arccheck.kit.internal.execute.explorer;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the runtime's methods from those that its classes inherit from the JDK. The JVM itself does each look-up. */
final class Dispatch {
    /** Whose code a call runs. */
    enum Code {
        /** It has probes of its own. */
        RUNTIME,
        JDK,
        NATIVE
    }

    private Dispatch() {}

    /** Whose code the call at this site runs, on a receiver of this class. A static method or a constructor has none. */
    static Code of(Site site, @Nullable Class<?> receiver) {
        if (site.linkage == Site.Linkage.NATIVE) {
            return Code.NATIVE;
        } else if (site.linkage == Site.Linkage.DIRECT || receiver == null || jdkClass(receiver) == receiver) {
            return Code.JDK;
        } else if (receiver.isHidden() || Proxy.isProxyClass(receiver)) {
            return Code.RUNTIME;
        }
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(receiver, MethodHandles.lookup());
            MethodType type = MethodType.fromMethodDescriptorString(site.descriptor, receiver.getClassLoader());
            MethodHandleInfo selected = lookup.revealDirect(lookup.findVirtual(receiver, site.member, type));
            if (!ProbedLoader.isProbed(selected.getDeclaringClass())) {
                return Code.JDK;
            }
            return Modifier.isNative(selected.getModifiers()) ? Code.NATIVE : Code.RUNTIME;
        } catch (ReflectiveOperationException | IllegalArgumentException | TypeNotPresentException e) {
            throw new CannotFollow("the call of " + site.member + " at " + site.where + " cannot be resolved: " + e);
        }
    }

    /** The class itself, or the nearest that it extends which is not the runtime's. */
    static Class<?> jdkClass(Class<?> type) {
        return ProbedLoader.isProbed(type) && !type.isArray() ? jdkClass(type.getSuperclass()) : type;
    }

    /**
     * Calls the JDK's own method, as {@code super} would. When the scheduler asks a lock whether it is free, no override may run.
     * The parameters are all of type {@code Object}.
     */
    static <T> Optional<T> callInherited(Object receiver, String method, Class<T> result, Object... arguments) {
        Class<?> subclass = receiver.getClass();
        while (ProbedLoader.isProbed(subclass.getSuperclass())) {
            subclass = subclass.getSuperclass();
        }
        MethodType type = MethodType.genericMethodType(arguments.length).changeReturnType(result);
        try {
            MethodHandle inherited = MethodHandles.privateLookupIn(subclass, MethodHandles.lookup())
                    .findSpecial(subclass.getSuperclass(), method, type.unwrap(), subclass);
            return Optional.ofNullable(result.cast(inherited.bindTo(receiver).invokeWithArguments(List.of(arguments))));
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable e) {
            throw new CannotFollow("the inherited " + method + " of " + subclass.getName() + " cannot be called: " + e);
        }
    }

    /** Whether the object's class is one of the runtime's. */
    static boolean mayOverride(Object receiver) {
        return ProbedLoader.isProbed(receiver.getClass())
                && !receiver.getClass().isArray();
    }
}
