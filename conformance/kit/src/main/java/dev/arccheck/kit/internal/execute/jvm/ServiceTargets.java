package dev.arccheck.kit.internal.execute.jvm;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the provider that a jar or class path names in {@code META-INF/services}. */
public final class ServiceTargets implements TargetFactory {
    /** The provider in these class path entries, built as {@code profile} if one is given. */
    public static TargetSpec spec(String label, List<Path> classPath, @Nullable Profile profile) {
        List<String> entries = classPath.stream()
                .map(entry -> entry.toAbsolutePath().toString())
                .toList();
        return new TargetSpec(
                label,
                entries,
                ServiceTargets.class,
                Stream.concat(Stream.of(profile == null ? "" : profile.toString()), entries.stream())
                        .toList());
    }

    @Override
    public Target open(List<String> arguments) {
        Function<ClassLoader, RuntimeProvider> opener = loader -> {
            RuntimeProvider provider = load(loader, arguments.subList(1, arguments.size()));
            return arguments.get(0).isEmpty() ? provider : provider.as(Profile.parse(arguments.get(0)));
        };
        return new JvmTarget(opener.apply(getClass().getClassLoader()), opener);
    }

    private static RuntimeProvider load(ClassLoader loader, List<String> entries) {
        try {
            // The rest of the class path is arccheck's, and may hold the reference.
            List<ServiceLoader.Provider<RuntimeProvider>> found =
                    ServiceLoader.load(RuntimeProvider.class, loader).stream()
                            .filter(provider -> entries.stream()
                                    .anyMatch(entry -> isSame(Path.of(entry), Resources.origin(provider.type()))))
                            .toList();
            if (found.size() != 1) {
                throw new SetupException("the target must name exactly one class in META-INF/services/"
                        + RuntimeProvider.class.getName() + ", but it names "
                        + (found.isEmpty()
                                ? "none"
                                : found.stream()
                                        .map(one -> one.type().getName())
                                        .collect(joining(" and "))));
            }
            return found.get(0).get();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new SetupException("the target's provider could not be loaded: " + e.getMessage()
                    + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            throw new SetupException("cannot read " + e.getMessage());
        }
    }
}
