package dev.arccheck.natives.protocol;

import static dev.arccheck.spec.runtime.Capability.ASSOCIATIONS;
import static dev.arccheck.spec.runtime.Capability.AUTORELEASED_LOADS;
import static dev.arccheck.spec.runtime.Capability.DESTRUCTORS;
import static dev.arccheck.spec.runtime.Capability.HEAP_ACCOUNTING;
import static dev.arccheck.spec.runtime.Capability.IVARS;
import static dev.arccheck.spec.runtime.Capability.POOLS;
import static dev.arccheck.spec.runtime.Capability.RETURN_VALUES;
import static dev.arccheck.spec.runtime.Capability.STRONG_VARIABLES;
import static dev.arccheck.spec.runtime.Capability.TAGGED;
import static dev.arccheck.spec.runtime.Capability.THREADS;
import static dev.arccheck.spec.runtime.Capability.UNSAFE_CLAIMS;
import static dev.arccheck.spec.runtime.Capability.WEAK;
import static dev.arccheck.spec.runtime.Capability.WEAK_OR_NIL;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.Words;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a runner says about itself before the first program.
 *
 * @param takesPristine whether it reuses a process from run to run, unless it is asked not to
 * @param marksCode whether it can say which of the runtime's code has been reached
 */
record Greeting(Descriptor target, boolean takesPristine, boolean marksCode) {
    private static final String COVERAGE = "coverage";
    private static final String PRISTINE = "pristine";
    private static final String BUILT_IN_ADAPTER = "built-in-adapter";
    private static final String VERSION = "arccheck 1";
    private static final String OBJC4 = "objc4=";
    private static final String COUNT_LIMIT = "count-limit=";

    /** The capabilities that the protocol has operations for, each with those that it builds on. */
    private static final Map<Capability, List<Capability>> KNOWN = new EnumMap<>(Map.ofEntries(
            Map.entry(WEAK, List.of()),
            Map.entry(WEAK_OR_NIL, List.of(WEAK)),
            Map.entry(POOLS, List.of()),
            Map.entry(AUTORELEASED_LOADS, List.of(WEAK, POOLS)),
            Map.entry(RETURN_VALUES, List.of(POOLS)),
            Map.entry(UNSAFE_CLAIMS, List.of(RETURN_VALUES)),
            Map.entry(STRONG_VARIABLES, List.of()),
            Map.entry(ASSOCIATIONS, List.of()),
            Map.entry(Capability.RAW_SLOTS, List.of(WEAK)),
            Map.entry(Capability.THREAD_EXIT, List.of(POOLS)),
            Map.entry(Capability.COUNTS, List.of()),
            Map.entry(Capability.DEAD_OBJECTS, List.of()),
            Map.entry(Capability.SURPLUS_RELEASES, List.of(Capability.DEAD_OBJECTS)),
            Map.entry(Capability.COLLECT, List.of()),
            Map.entry(Capability.IMMORTALS, List.of()),
            Map.entry(Capability.RAW_ISA, List.of()),
            Map.entry(Capability.FORBIDDING_CLASSES, List.of(ASSOCIATIONS)),
            Map.entry(Capability.INITIALIZE, List.of()),
            Map.entry(Capability.CUSTOM_RR, List.of()),
            Map.entry(Capability.CLASS_CHANGES, List.of()),
            Map.entry(Capability.PRESETS, List.of()),
            Map.entry(Capability.PLACEMENT, List.of()),
            Map.entry(Capability.SINGLE_OVERRIDES, List.of()),
            Map.entry(Capability.DESTRUCTOR_STEPS, List.of(DESTRUCTORS)),
            Map.entry(Capability.PROPERTIES, List.of(IVARS, POOLS)),
            Map.entry(Capability.OPTIMIZED_SETTERS, List.of(Capability.PROPERTIES)),
            Map.entry(Capability.ATOMIC_STRUCTS, List.of()),
            Map.entry(Capability.BLOCKS, List.of()),
            Map.entry(TAGGED, List.of()),
            Map.entry(DESTRUCTORS, List.of()),
            Map.entry(IVARS, List.of(WEAK, DESTRUCTORS)),
            Map.entry(HEAP_ACCOUNTING, List.of()),
            Map.entry(THREADS, List.of()),
            Map.entry(Capability.LONG_THREADS, List.of(THREADS)),
            Map.entry(Capability.STACKS, List.of()),
            Map.entry(Capability.MEMORY_ORDER, List.of(THREADS)),
            Map.entry(Capability.DATA_RACES, List.of(Capability.MEMORY_ORDER)),
            Map.entry(Capability.STALE_READS, List.of(Capability.DATA_RACES, Capability.LONG_THREADS))));

    static Greeting read(Supplier<String> lines) {
        String first = lines.get();
        if (!first.equals(VERSION)) {
            throw new ProtocolViolation(first, "the first line must be \"" + VERSION + "\"");
        }
        String name = field(lines.get(), "name");
        if (name.isEmpty()) {
            throw new ProtocolViolation("name", "a name must follow");
        }

        String line = lines.get();
        Set<Capability> capabilities = EnumSet.noneOf(Capability.class);
        Set<Deviation> deviations = EnumSet.noneOf(Deviation.class);
        Profile profile = null;
        long countLimit = Claim.NO_LIMIT;
        try {
            List<String> words = List.of(field(line, "capabilities").split(" ", -1));
            for (String word : words) {
                Optional<Deviation> deviation = Stream.of(Deviation.values())
                        .filter(one -> one.toString().equals(word))
                        .findFirst();
                if (deviation.isPresent()) {
                    deviations.add(deviation.get());
                } else if (word.startsWith(OBJC4)) {
                    profile = Profile.parse(word.substring(OBJC4.length()));
                    deviations.add(Deviation.ABORTS_ON_DYING_STORE);
                } else if (word.startsWith(COUNT_LIMIT)) {
                    countLimit = Long.parseLong(word.substring(COUNT_LIMIT.length()));
                } else if (!Set.of("", PRISTINE, COVERAGE, BUILT_IN_ADAPTER).contains(word)) {
                    capabilities.add(capability(word, line));
                }
            }
            if (capabilities.contains(ASSOCIATIONS) && !capabilities.contains(POOLS)) {
                deviations.add(Deviation.NO_ATOMIC_POLICIES);
            }
            if (capabilities.contains(Capability.COLLECT)) {
                deviations.add(Deviation.DEFERS_DEALLOCS);
            } else if (deviations.contains(Deviation.DEFERS_DEALLOCS)) {
                throw new ProtocolViolation(line, Deviation.DEFERS_DEALLOCS + " needs " + Capability.COLLECT + " too");
            }
            requireBases(capabilities, line);
            Claim claim = new Claim(profile == null ? Level.ARC : Level.OBJC4, profile, deviations, countLimit);
            return new Greeting(
                    new Descriptor(name, claim, capabilities, words.contains(BUILT_IN_ADAPTER)),
                    words.contains(PRISTINE),
                    words.contains(COVERAGE));
        } catch (IllegalArgumentException refused) {
            throw new ProtocolViolation(line, String.valueOf(refused.getMessage()));
        }
    }

    private static void requireBases(Set<Capability> capabilities, String line) {
        for (Capability capability : capabilities) {
            for (Capability base : KNOWN.getOrDefault(capability, List.of())) {
                if (!capabilities.contains(base)) {
                    throw new ProtocolViolation(line, capability + " needs " + base + " too");
                }
            }
        }
    }

    private static String field(String line, String keyword) {
        if (!line.equals(keyword) && !line.startsWith(keyword + " ")) {
            throw new ProtocolViolation(line, "the greeting's \"" + keyword + "\" line belongs here");
        }
        return line.substring(keyword.length()).strip();
    }

    private static Capability capability(String word, String line) {
        List<String> spellings = Stream.concat(KNOWN.keySet().stream(), Stream.of(Deviation.values()))
                .map(Object::toString)
                .toList();
        return KNOWN.keySet().stream()
                .filter(capability -> capability.toString().equals(word))
                .findFirst()
                .orElseThrow(() -> new ProtocolViolation(
                        line, "the protocol has no capability " + word + Words.suggestion(word, spellings)));
    }
}
