package dev.arccheck.kit.internal.execute.lincheck;

import static org.jetbrains.lincheck.util.AnalysisSectionsKt.disableAnalysis;
import static org.jetbrains.lincheck.util.AnalysisSectionsKt.enableAnalysis;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.CustomRetainRelease.Overrides;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the kit and the runtime, so that only the runtime's code has switch points. Lincheck does not look
 * behind a proxy for classes to instrument, so the kit also keeps its full speed.
 */
final class AnalysisProxy implements InvocationHandler {
    private static final MethodType SPREAD = MethodType.methodType(Object.class, Object.class, Object[].class);

    /** Unlike {@link Method#invoke}, the machinery of a method handle is known to Lincheck and left alone. */
    private static final Map<Method, MethodHandle> HANDLES = new ConcurrentHashMap<>();

    private static final ClassValue<Class<?>[]> CAPABILITIES = new ClassValue<>() {
        @Override
        protected Class<?>[] computeValue(Class<?> type) {
            Set<Class<?>> found = new HashSet<>();
            collect(type, found);
            return found.toArray(Class<?>[]::new);
        }
    };

    private final Object target;
    private final boolean intoRuntime;

    private AnalysisProxy(Object target, boolean intoRuntime) {
        this.target = target;
        this.intoRuntime = intoRuntime;
    }

    /** The runtime, as the kit calls it. */
    static ArcRuntime analysed(ArcRuntime runtime) {
        return (ArcRuntime) proxy(CAPABILITIES.get(runtime.getClass()), new AnalysisProxy(runtime, true));
    }

    /** A part of the kit, as analysed code calls it. */
    static <T> T unanalysed(Class<T> type, T target) {
        return type.cast(proxy(new Class<?>[] {type}, new AnalysisProxy(target, false)));
    }

    static boolean isProxy(@Nullable Object object) {
        return object instanceof Proxy && Proxy.getInvocationHandler(object) instanceof AnalysisProxy;
    }

    private static Object proxy(Class<?>[] interfaces, AnalysisProxy border) {
        return Proxy.newProxyInstance(AnalysisProxy.class.getClassLoader(), interfaces, border);
    }

    private static void collect(@Nullable Class<?> type, Set<Class<?>> found) {
        if (type == null) {
            return;
        }
        if (type.isInterface() && type.getPackage().equals(ArcRuntime.class.getPackage())) {
            found.add(type);
        }
        collect(type.getSuperclass(), found);
        for (Class<?> inherited : type.getInterfaces()) {
            collect(inherited, found);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        disableAnalysis();
        MethodHandle handle = HANDLES.computeIfAbsent(method, AnalysisProxy::spread);
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            if (arguments[i] instanceof Overrides overrides) {
                arguments[i] = unanalysed(Overrides.class, overrides);
            }
        }
        analyse(intoRuntime);
        try {
            return (Object) handle.invokeExact(target, arguments);
        } finally {
            analyse(!intoRuntime);
        }
    }

    /** It has no effect on a thread that is not Lincheck's. */
    private static void analyse(boolean on) {
        if (on) {
            enableAnalysis();
        } else {
            disableAnalysis();
        }
    }

    private static MethodHandle spread(Method method) {
        try {
            return MethodHandles.publicLookup()
                    .unreflect(method)
                    .asSpreader(Object[].class, method.getParameterCount())
                    .asType(SPREAD);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
