package dev.arccheck.spec;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** One release of objc4, built for one architecture. */
public record Profile(Release release, Architecture architecture) implements Serializable {
    public static final Profile DEFAULT = new Profile(Release.OBJC4_779_1, Architecture.X86_64);

    public Profile {
        if (!exists(release, architecture)) {
            throw new IllegalArgumentException("objc4-" + release + " has no " + architecture + " layout");
        }
    }

    public static List<Profile> all() {
        return Stream.of(Release.values())
                .flatMap(release -> Stream.of(Architecture.values())
                        .filter(architecture -> exists(release, architecture))
                        .map(architecture -> new Profile(release, architecture)))
                .toList();
    }

    /** Reads {@code RELEASE:ARCH}. */
    public static Profile parse(String text) {
        return all().stream()
                .filter(profile -> profile.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + text + "' is not one of " + all()));
    }

    private static boolean exists(Release release, Architecture architecture) {
        return release != Release.OBJC4_779_1 || architecture != Architecture.ARM64E;
    }

    /** Whether an autoreleased object waits in a cell of its thread, for an accepting call, before it goes to the pool. */
    public boolean parksAutoreleases() {
        return release == Release.OBJC4_951_1
                && (architecture == Architecture.ARM64 || architecture == Architecture.ARM64E);
    }

    @Override
    public String toString() {
        return release + ":" + architecture;
    }
}
