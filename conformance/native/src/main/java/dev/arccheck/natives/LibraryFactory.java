package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import dev.arccheck.spec.runtime.Capability;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Opens a shared library under the C driver. The argument is its absolute path, and a second is that of an instrumented build. */
public final class LibraryFactory implements TargetFactory.OutOfProcess {
    /** The driver times each run itself, so this only guards against a fault in the driver. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Override
    public Target open(List<String> arguments) {
        Path driver = DriverCache.ofUser().driver();
        Target asked = open(driver, Path.of(arguments.get(0)));
        return arguments.size() == 1 || !asked.descriptor().has(Capability.LONG_THREADS)
                ? asked
                : showingOrders(driver, Path.of(arguments.get(1)))
                        .<Target>map(second -> new TwoBuilds(asked, second))
                        .orElse(asked);
    }

    /** Nothing if the build cannot be loaded, or its release is in code that is not instrumented. */
    private static Optional<Target> showingOrders(Path driver, Path library) {
        try {
            Target target = open(driver, library);
            if (target.descriptor().has(Capability.STALE_READS)) {
                return Optional.of(target);
            }
            target.close();
        } catch (SetupException unusable) {
            // The summary then says that the orders were not checked.
        }
        return Optional.empty();
    }

    static Target open(Path driver, Path library) {
        return ProtocolTarget.open(launch(driver, library));
    }

    static Launch launch(Path driver, Path library) {
        if (!Files.isRegularFile(library) && !Platform.CURRENT.mayHaveCached(library)) {
            throw new SetupException(library + ": no such file");
        }
        List<String> command = new ArrayList<>(List.of(driver.toString()));
        Stream.concat(siblingRuntime(library).stream(), Stream.of(library)).forEach(file -> {
            if (Platform.CURRENT == Platform.ELF) {
                Elf.requireLoadable(file, driver);
                Sanitizers.requireNone(file);
            }
            command.add(file.toString());
        });
        return new Launch("the driver for " + library.getFileName(), command, Duration.ofSeconds(20), PATIENCE);
    }

    /**
     * The libobjfwrt that belongs to a libobjfw: beside it, or where ObjFW's build leaves it. The loader would miss it,
     * or worse, take an installed one of another version.
     */
    static Optional<Path> siblingRuntime(Path library) {
        String name = library.getFileName().toString();
        if (!name.startsWith("libobjfw.")) {
            return Optional.empty();
        }
        return Stream.of(name.replace("libobjfw.", "libobjfwrt."), "libobjfwrt.so.1", "libobjfwrt.so")
                .flatMap(runtime -> Stream.of(runtime, "runtime/" + runtime))
                .map(library::resolveSibling)
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
