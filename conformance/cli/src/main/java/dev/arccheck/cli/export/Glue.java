package dev.arccheck.cli.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.natives.NativeTargets;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How an exported test reaches its runtime. */
final class Glue {
    /** The built-in adapters, by the name that the driver gives each: its describing function, and then its files. */
    private static final Map<String, List<String>> BUILT_IN = Map.of(
            "ObjFW", List.of("objfw_describe", "objc.h", "objc.c", "objc_properties.c", "objc_blocks.c", "objfw.c"),
            "ObjFW runtime",
                    List.of(
                            "objfw_runtime_describe",
                            "objc.h",
                            "objc.c",
                            "objc_properties.c",
                            "objc_blocks.c",
                            "objfw.c"),
            "GNUstep libobjc2",
                    List.of("gnustep_describe", "objc.h", "objc.c", "objc_properties.c", "objc_blocks.c", "gnustep.c"),
            "objc4",
                    List.of(
                            "objc4_describe",
                            "objc.h",
                            "objc.c",
                            "objc_properties.c",
                            "objc_blocks.c",
                            "objc4.h",
                            "objc4_release.c",
                            "objc4_returns.c",
                            "objc4.c"),
            "GObject", List.of("gobject_describe", "gobject.c"),
            "Swift", List.of("swift_describe", "swift.c"));

    private final String runtime;
    private final boolean isPlain;

    Glue(Descriptor target, Failure failure) {
        runtime = target.hasBuiltInAdapter() ? target.name() : "";
        // Only a libobjc2 that can have overrides has the functions that the plain class uses, and only an adapter
        // reports messages.
        isPlain = (isObjFw() || isObjFwRuntime() || (isGnustep() && target.has(Capability.CUSTOM_RR)))
                && failure.rule() != Rule.ASSOC_COPY
                && failure.trace().allSteps().stream()
                        .allMatch(step -> !(step instanceof Step.Call call) || Calls.isPlain(call));
    }

    /** If not, the test calls the runtime's own entry points, and makes its one class in a few lines. */
    public boolean throughAdapter() {
        return !isPlain;
    }

    public boolean isObjFw() {
        return runtime.equals("ObjFW");
    }

    public boolean isObjFwRuntime() {
        return runtime.equals("ObjFW runtime");
    }

    public boolean isGnustep() {
        return runtime.equals("GNUstep libobjc2");
    }

    public String describer() {
        return BUILT_IN.getOrDefault(runtime, List.of("arccheck_describe")).get(0);
    }

    /** The public header, and the built-in adapter if there is one, as one piece of C. */
    public String adapterSource() {
        Map<String, String> sources = NativeTargets.driverSources();
        Stream<String> adapter = BUILT_IN.containsKey(runtime)
                ? Stream.concat(
                                Stream.of("built_in.h"),
                                BUILT_IN.get(runtime).stream().skip(1))
                        .map(file -> "runtime/adapters/" + file)
                : Stream.of();
        return Stream.concat(Stream.of("include/arccheck.h"), adapter)
                .map(file -> requireNonNull(sources.get(file))
                        .replaceAll("(?m)^#(pragma once|include (\".*\"|<arccheck.h>))\\n", ""))
                .collect(joining("\n"));
    }
}
