package dev.arccheck.spec.runtime;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that a runtime may lack. A trace that needs a missing one is unsupported, and never passes. */
public enum Capability {
    WEAK(WeakReferences.class),
    WEAK_OR_NIL(WeakOrNil.class),
    RAW_SLOTS(RawSlots.class),
    AUTORELEASED_LOADS(AutoreleasedLoads.class),
    POOLS(AutoreleasePools.class),
    THREAD_EXIT(ThreadExit.class),
    RETURN_VALUES(ReturnValues.class),
    UNSAFE_CLAIMS(UnsafeClaims.class),
    STRONG_VARIABLES(StrongVariables.class),
    ASSOCIATIONS(Associations.class),
    COUNTS(RetainCounts.class),
    DEAD_OBJECTS(DeadObjects.class),
    SURPLUS_RELEASES(SurplusReleases.class),
    COLLECT(DeferredDeallocs.class),
    TAGGED(TaggedPointers.class),
    IMMORTALS(Immortals.class),
    RAW_ISA(Classes.class, ClassFlag.RAW_ISA),
    DESTRUCTORS(Classes.class, ClassFlag.DESTRUCTOR),
    IVARS(Ivars.class, ClassFlag.IVARS),
    FORBIDDING_CLASSES(Classes.class, ClassFlag.FORBIDS_ASSOCIATIONS),
    INITIALIZE(Classes.class, ClassFlag.UNINITIALIZED),
    CUSTOM_RR(CustomRetainRelease.class),
    /** A class may override just one of retain, release and autorelease. */
    SINGLE_OVERRIDES(CustomRetainRelease.class),
    /** A trace can run steps inside a destructor. */
    DESTRUCTOR_STEPS(Classes.class, ClassFlag.DESTRUCTOR),
    PROPERTIES(PropertyAccessors.class, ClassFlag.IVARS),
    OPTIMIZED_SETTERS(OptimizedSetters.class, ClassFlag.IVARS),
    ATOMIC_STRUCTS(AtomicStructs.class),
    BLOCKS(Blocks.class),
    CLASS_CHANGES(ClassChanges.class),
    PRESETS(CountPresets.class),
    PLACEMENT(Placement.class),
    HEAP_ACCOUNTING(HeapAccounting.class),
    INSPECTION(Inspection.class),
    /** The target can run a {@code parallel} block under many schedules. Every JVM runtime can. */
    THREADS(ArcRuntime.class),
    /** It also takes threads of thousands of steps, whose schedules it samples. Every JVM runtime does. */
    LONG_THREADS(ArcRuntime.class),
    /** The orders that the target's atomic accesses declare can be seen, as those of every JVM runtime can. */
    MEMORY_ORDER(ArcRuntime.class),
    /** Each access of each race is checked for data races, which takes over twice as long. */
    DATA_RACES(ArcRuntime.class),
    /** A load can be given an older value, and a weak compare-and-set be made to fail, where the declared orders allow. */
    STALE_READS(ArcRuntime.class),
    /** The target can say where in its code a run went wrong. */
    STACKS(ArcRuntime.class);

    private final Class<?> type;
    private final @Nullable ClassFlag flag;

    Capability(Class<?> type) {
        this(type, null);
    }

    Capability(Class<?> type, @Nullable ClassFlag flag) {
        this.type = type;
        this.flag = flag;
    }

    public static Set<Capability> of(ArcRuntime runtime) {
        Set<Capability> found = EnumSet.allOf(Capability.class);
        found.removeIf(capability -> !capability.isIn(runtime));
        return found;
    }

    private boolean isIn(ArcRuntime runtime) {
        return type.isInstance(runtime)
                && runtime.offers(this)
                && (flag == null || ((Classes) runtime).supportedFlags().contains(flag));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
