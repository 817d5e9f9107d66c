package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Opens a shared library under the C driver. The one argument is its absolute path. */
public final class LibraryFactory implements TargetFactory {
    /** The driver times each run itself, so this only guards against a fault in the driver. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Override
    public Target open(List<String> arguments) {
        return open(DriverCache.ofUser().driver(), Path.of(arguments.get(0)));
    }

    static Target open(Path driver, Path library) {
        return ProtocolTarget.open(launch(driver, library));
    }

    static Launch launch(Path driver, Path library) {
        if (!Files.isRegularFile(library)) {
            throw new SetupException(library + ": no such file");
        }
        List<String> command = new ArrayList<>(List.of(driver.toString()));
        Stream.concat(siblingRuntime(library).stream(), Stream.of(library)).forEach(file -> {
            Elf.requireLoadable(file, driver);
            Sanitizers.requireNone(file);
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
