package dev.arccheck.natives;

import java.nio.file.Path;
import java.util.List;

/** How the system that arccheck runs on loads libraries. */
public enum Platform {
    ELF,
    MAC;

    public static final Platform CURRENT = System.getProperty("os.name").startsWith("Mac") ? MAC : ELF;

    /** Whether the loader may know a library by this path though there is no such file, as in a Mac's shared cache. */
    public boolean mayHaveCached(Path library) {
        return this == MAC && (library.startsWith("/usr/lib") || library.startsWith("/System/Library"));
    }

    /** What lets an adapter call the functions that only the driver defines. */
    List<String> adapterFlags() {
        return this == MAC ? List.of("-undefined", "dynamic_lookup") : List.of();
    }
}
