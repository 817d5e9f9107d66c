package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.JdkClasses;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.model.Violation;
import dev.arccheck.spec.runtime.ArcRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Loads a second copy of the runtime's classes, and of the libraries that it uses, with probes in them. */
final class ProbedLoader extends ClassLoader {
    /** The runtime and the kit must agree on these classes, so there is one copy of them. */
    private static final List<Path> SHARED = Stream.of(ArcRuntime.class, Violation.class, Probes.class)
            .map(Resources::origin)
            .toList();

    final StaticState statics = new StaticState();
    private final BiFunction<Class<?>, byte[], byte[]> insertProbes;

    ProbedLoader(ClassLoader source, BiFunction<Class<?>, byte[], byte[]> insertProbes) {
        super("arccheck-probed", source);
        this.insertProbes = insertProbes;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        Class<?> original = getParent().loadClass(name);
        CodeSource source = original.getProtectionDomain().getCodeSource();
        if (JdkClasses.isJdk(name) || source == null || SHARED.contains(Resources.origin(original))) {
            return original;
        }
        try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new CannotFollow("the class " + name + " has no class file");
            }
            byte[] probed = insertProbes.apply(original, in.readAllBytes());
            // Given no name here, Lincheck's agent leaves the class alone, and does not put its own copy in its place.
            return defineClass(null, probed, 0, probed.length, original.getProtectionDomain());
        } catch (IOException | RuntimeException e) {
            throw new CannotFollow("the class " + name + " could not be rewritten: " + e);
        }
    }

    static boolean isProbed(Class<?> type) {
        return type.getClassLoader() instanceof ProbedLoader;
    }
}
