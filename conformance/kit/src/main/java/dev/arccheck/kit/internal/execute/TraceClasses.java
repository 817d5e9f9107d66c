package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Classes;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.CustomRetainRelease.Overrides;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Defines a chain of classes for each set of traits that a trace uses. */
final class TraceClasses {
    private final ArcRuntime runtime;
    private final Recorder recorder;
    private final Bindings bindings;
    /** A thread of a race uses its own classes and the set-up's. To be given another thread's would order the two. */
    private record Key(int thread, Set<Trait> traits) {}

    private final Map<Key, Long> byTraits = new ConcurrentHashMap<>();
    private final Set<Long> subclasses = ConcurrentHashMap.newKeySet();
    private final Map<Long, String> uninitialized = new ConcurrentHashMap<>();

    TraceClasses(ArcRuntime runtime, Recorder recorder, Bindings bindings) {
        this.runtime = runtime;
        this.recorder = recorder;
        this.bindings = bindings;
    }

    /** The class that an alloc or a setClass asks for. */
    long of(Step.Call call) {
        Set<Trait> traits = call.traits();
        boolean own = traits.remove(Trait.UNINITIALIZED);
        // Not computeIfAbsent: another thread may run while the class is being defined.
        Key key = new Key(recorder.thread(), traits);
        Long shared = byTraits.getOrDefault(key, byTraits.get(new Key(0, traits)));
        if (shared == null) {
            shared = define(traits);
            byTraits.put(key, shared);
        }
        if (!own) {
            return shared;
        }
        long cls = ((Classes) runtime).defineClass(shared, Set.of(ClassFlag.UNINITIALIZED));
        uninitialized.put(cls, call.subject());
        return cls;
    }

    Selector destructorOf(long cls) {
        return subclasses.contains(cls) ? Selector.DESTRUCT_SUBCLASS : Selector.DESTRUCT;
    }

    /** The object that an uninitialized class was defined for. */
    Optional<String> instanceOf(long cls) {
        return Optional.ofNullable(uninitialized.get(cls));
    }

    private long define(Set<Trait> traits) {
        Set<ClassFlag> flags = EnumSet.noneOf(ClassFlag.class);
        for (Trait trait : traits) {
            flags.addAll(
                    switch (trait) {
                        case RAW -> Set.of(ClassFlag.RAW_ISA);
                        case DESTRUCTOR -> Set.of(ClassFlag.DESTRUCTOR);
                        case IVARS -> Set.of(ClassFlag.IVARS, ClassFlag.DESTRUCTOR);
                        case FORBIDS_ASSOCIATIONS -> Set.of(ClassFlag.FORBIDS_ASSOCIATIONS);
                        case CUSTOM,
                                REFUSES_WEAK,
                                REFUSES_LOAD,
                                SUBCLASS,
                                UNINITIALIZED,
                                CUSTOM_RETAIN,
                                CUSTOM_RELEASE,
                                CUSTOM_AUTORELEASE -> Set.<ClassFlag>of();
                    });
        }
        long cls = ((Classes) runtime).defineClass(0, flags);
        if (traits.stream().anyMatch(Trait::hasOverrides)) {
            CustomRetainRelease root = (CustomRetainRelease) runtime;
            cls = root.defineCustomClass(cls, new Recorded(root, traits));
        }
        if (traits.contains(Trait.SUBCLASS)) {
            cls = ((Classes) runtime).defineClass(cls, Set.of(ClassFlag.DESTRUCTOR));
            subclasses.add(cls);
        }
        return cls;
    }

    /** Overrides that note each message, and then call {@code super}. */
    private final class Recorded implements Overrides {
        private final CustomRetainRelease root;
        private final Set<Trait> traits;
        private final Set<Selector> overridden = EnumSet.allOf(Selector.class);

        Recorded(CustomRetainRelease root, Set<Trait> traits) {
            this.root = root;
            this.traits = traits;
            overridden.removeIf(selector -> traits.stream().noneMatch(trait -> trait.overrides(selector)));
        }

        @Override
        public boolean has(Selector selector) {
            return overridden.contains(selector);
        }

        private void note(Selector selector, long self) {
            if (has(selector)) {
                recorder.sent(selector, bindings.name(self));
            }
        }

        @Override
        public long retain(long self) {
            note(Selector.RETAIN, self);
            return root.rootRetain(self);
        }

        @Override
        public void release(long self) {
            note(Selector.RELEASE, self);
            root.rootRelease(self);
        }

        @Override
        public long autorelease(ThreadContext thread, long self) {
            note(Selector.AUTORELEASE, self);
            return root.rootAutorelease(thread, self);
        }

        @Override
        public boolean allowsWeakReference(long self) {
            note(Selector.ALLOWS_WEAK_REFERENCE, self);
            return !traits.contains(Trait.REFUSES_WEAK) && !root.rootIsDeallocating(self);
        }

        @Override
        public boolean retainWeakReference(long self) {
            note(Selector.RETAIN_WEAK_REFERENCE, self);
            return !traits.contains(Trait.REFUSES_LOAD) && root.rootTryRetain(self);
        }
    }
}
