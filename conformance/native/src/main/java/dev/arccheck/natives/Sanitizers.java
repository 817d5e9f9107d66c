package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.natives.protocol.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A sanitizer's own library takes over the heap, the locks and the signals, as the driver does, so the two cannot share a process. */
final class Sanitizers {
    private static final Pattern RUNTIME =
            Pattern.compile("\\b(lib(a|hwa|l|t)san\\.so|libclang_rt\\.(a|hwa|m|t)san\\S*\\.so)\\S*");

    private Sanitizers() {}

    /** @throws SetupException if the library links one, directly or not */
    static void requireNone(Path library) {
        Matcher linked =
                RUNTIME.matcher(Tool.run(List.of("ldd", library.toString())).output());
        if (linked.find()) {
            throw new SetupException(
                    library + " is linked with " + linked.group() + ", which cannot run under arccheck's driver."
                            + " To check memory orders, compile with -fsanitize=thread and leave that flag out when you link. Use no other sanitizer.");
        }
    }
}
