package dev.arccheck.kit.internal.execute.lincheck;

import dev.arccheck.kit.internal.execute.JdkClasses;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jetbrains.lincheck.descriptors.MethodDescriptor;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;
import org.jetbrains.lincheck.util.AtomicMethodsKt;
import org.jspecify.annotations.Nullable;

/**
 * How much Lincheck sees of one call. It rewrites the runtime's classes and {@code java.util}, and knows some methods of
 * the atomic classes. It runs any other call with no switch point, as if that call touched nothing.
 */
enum Visibility {
    /** Lincheck has a switch point at each of the call's shared accesses, if it makes any. */
    SEEN,
    /** Lincheck would miss the call, but it is a single access, so a switch point before it is enough. */
    ONE_ACCESS,
    /** The call may make any number of accesses, and no switch can be put between them. */
    UNSEEN,
    STARTS_THREAD;

    /** Classes whose methods read or write storage that their caller may share. */
    private static final Pattern STORAGE = Pattern.compile(String.join(
            "|",
            "java\\.nio\\.\\w*Buffer\\w*",
            "java\\.util\\.concurrent\\.atomic\\..*",
            "java\\.lang\\.invoke\\.\\w*VarHandle.*",
            "(sun|jdk\\.internal)\\.misc\\.Unsafe",
            "java\\.lang\\.reflect\\.(Field|Array)",
            "java\\.lang\\.\\w*String(Builder|Buffer)",
            "java\\.lang\\.ref\\..*",
            "jdk\\.internal\\.foreign\\..*Segment.*"));

    /** This looks methods up by reflection, so its answers are worth keeping. */
    static Visibility of(MethodDescriptor method, @Nullable Object receiver, StackTraceElement caller) {
        String name = method.getMethodName();
        if (receiver instanceof Thread && name.equals("start")) {
            return STARTS_THREAD;
        } else if (AtomicMethodsKt.getAtomicMethodDescriptor(receiver, name) != null) {
            // Lincheck goes by the name, and would take a subclass's overload for one atomic step.
            return resolve(method, receiver)
                            .filter(found ->
                                    !JdkClasses.isJdk(found.getDeclaringClass().getName()))
                            .isPresent()
                    ? UNSEEN
                    : SEEN;
        } else if (AnalysisProxy.isProxy(receiver)) {
            return SEEN;
        } else if (name.equals("<init>")) {
            return JdkClasses.isJdk(method.getClassName()) || isRewritten(load(method.getClassName())) ? SEEN : UNSEEN;
        } else if (receiver != null && receiver.getClass().isHidden()) {
            // A lambda. If it is a method reference, the call that it makes is in code that nothing can rewrite.
            return ONE_ACCESS;
        }
        Optional<Method> callee = resolve(method, receiver);
        String owner = callee.map(found -> found.getDeclaringClass().getName()).orElse(method.getClassName());
        if (STORAGE.matcher(owner).matches() || isArrayCopy(owner, name)) {
            return ONE_ACCESS;
        } else if (JdkClasses.isUnshared(owner)
                || owner.startsWith("kotlin.")
                || callee.filter(found ->
                                !Modifier.isNative(found.getModifiers()) && isRewritten(found.getDeclaringClass()))
                        .isPresent()) {
            return SEEN;
        }
        // What the JDK's collections and locks call, beyond the storage above, is their own business.
        return JdkClasses.isJdk(owner) && JdkClasses.isJdk(caller.getClassName().replace('/', '.')) ? SEEN : UNSEEN;
    }

    private static boolean isArrayCopy(String owner, String name) {
        return (owner.equals(System.class.getName()) && name.equals("arraycopy"))
                || (owner.equals(Object.class.getName()) && name.equals("clone"));
    }

    /** Lincheck rewrites a class when it comes across it, and misses one that is reached through a ThreadLocal, say. */
    private static boolean isRewritten(Class<?> type) {
        LincheckInstrumentation.INSTANCE.ensureClassHierarchyIsTransformed(type);
        return LincheckInstrumentation.INSTANCE.getInstrumentedClasses().contains(type.getName());
    }

    /** The method that the call runs. There is none for a {@code VarHandle}'s, which takes any types. */
    private static Optional<Method> resolve(MethodDescriptor method, @Nullable Object receiver) {
        Class<?> start = receiver != null ? receiver.getClass() : load(method.getClassName());
        Stream<Method> declared = Stream.<Class<?>>iterate(start, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()));
        List<String> parameters =
                method.getArgumentTypes().stream().map(Object::toString).toList();
        return Stream.concat(declared, Stream.of(start.getMethods()))
                .filter(one -> one.getName().equals(method.getMethodName())
                        && Stream.of(one.getParameterTypes())
                                .map(Class::getTypeName)
                                .toList()
                                .equals(parameters))
                .findFirst();
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Visibility.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            return Stream.of(LincheckInstrumentation.INSTANCE
                            .getInstrumentation()
                            .getAllLoadedClasses())
                    .filter(type -> type.getName().equals(name))
                    .<Class<?>>map(type -> type)
                    .findFirst()
                    .orElseThrow(() -> new NoClassDefFoundError(name));
        }
    }
}
