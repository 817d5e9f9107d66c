package dev.arccheck.cli;

import dev.arccheck.defects.Defect;
import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.TargetSpec;
import dev.arccheck.kit.internal.execute.jvm.ServiceTargets;
import dev.arccheck.natives.NativeTargets;
import dev.arccheck.natives.Platform;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.trace.Words;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Turns what the user typed into a target. */
final class Targets {
    private static final String REFERENCE = "reference";
    private static final String DEFECT = "defect:";
    private static final String EXEC = "exec:";

    private Targets() {}

    static List<Defect> defects() {
        return Defect.in(Path.of(System.getProperty("arccheck.home"), "defects"));
    }

    static String name(Profile profile) {
        return REFERENCE + ":" + profile;
    }

    static String name(Defect defect) {
        return DEFECT + defect.name();
    }

    static TargetSpec resolve(String typed, List<String> compilerFlags) {
        if (Files.isRegularFile(Path.of(typed)) && NativeTargets.isSource(Path.of(typed))) {
            return NativeTargets.adapter(typed, Path.of(typed), compilerFlags);
        }
        TargetSpec spec = resolve(typed);
        if (!compilerFlags.isEmpty()) {
            throw new SetupException("--cflags is for an adapter in a .c or .cpp file, and '" + typed + "' is none");
        }
        return spec;
    }

    private static TargetSpec resolve(String typed) {
        if (typed.startsWith(EXEC)) {
            return NativeTargets.command(typed, typed.substring(EXEC.length()));
        }
        for (Profile profile : Profile.all()) {
            if (typed.equalsIgnoreCase(name(profile))
                    || (typed.equalsIgnoreCase(REFERENCE) && profile.equals(Profile.DEFAULT))) {
                return ServiceTargets.spec(typed, List.of(Resources.origin(ReferenceProvider.class)), profile);
            }
        }
        if (Platform.CURRENT.mayHaveCached(Path.of(typed))) {
            return NativeTargets.library(typed, Path.of(typed));
        }
        List<Path> entries =
                Stream.of(typed.split(File.pathSeparator, -1)).map(Path::of).toList();
        if (!typed.isEmpty() && entries.stream().allMatch(Files::exists)) {
            boolean library = entries.size() == 1
                    && Files.isRegularFile(entries.get(0))
                    && !typed.toLowerCase(Locale.ROOT).endsWith(".jar");
            return library ? NativeTargets.library(typed, entries.get(0)) : ServiceTargets.spec(typed, entries, null);
        }
        List<Defect> defects = defects();
        for (Defect defect : defects) {
            if (typed.equalsIgnoreCase(name(defect))) {
                return ServiceTargets.spec(typed, List.of(defect.jar()), defect.profile());
            }
        }
        List<String> builtIn = Stream.of(
                        Stream.of(REFERENCE),
                        Profile.all().stream().map(Targets::name),
                        defects.stream().map(Targets::name))
                .flatMap(names -> names)
                .toList();
        String suggestion = Words.suggestion(typed, builtIn);
        throw new SetupException("'" + typed + "' is not a built-in target, a file or a class path"
                + (suggestion.isEmpty() ? "; 'arccheck targets' lists the built-in ones" : suggestion));
    }
}
