package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Capability;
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
                        case CUSTOM, REFUSES_WEAK, REFUSES_LOAD, SUBCLASS, UNINITIALIZED -> Set.<ClassFlag>of();
                    });
        }
        long cls = ((Classes) runtime).defineClass(0, flags);
        if (traits.stream().anyMatch(trait -> trait.capability() == Capability.CUSTOM_RR)) {
            CustomRetainRelease root = (CustomRetainRelease) runtime;
            cls = root.defineCustomClass(
                    cls, new Recorded(root, traits.contains(Trait.REFUSES_WEAK), traits.contains(Trait.REFUSES_LOAD)));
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
        private final boolean refusesWeak;
        private final boolean refusesLoad;

        Recorded(CustomRetainRelease root, boolean refusesWeak, boolean refusesLoad) {
            this.root = root;
            this.refusesWeak = refusesWeak;
            this.refusesLoad = refusesLoad;
        }

        @Override
        public long retain(long self) {
            recorder.sent(Selector.RETAIN, bindings.name(self));
            return root.rootRetain(self);
        }

        @Override
        public void release(long self) {
            recorder.sent(Selector.RELEASE, bindings.name(self));
            root.rootRelease(self);
        }

        @Override
        public long autorelease(ThreadContext thread, long self) {
            recorder.sent(Selector.AUTORELEASE, bindings.name(self));
            return root.rootAutorelease(thread, self);
        }

        @Override
        public boolean allowsWeakReference(long self) {
            recorder.sent(Selector.ALLOWS_WEAK_REFERENCE, bindings.name(self));
            return !refusesWeak && !root.rootIsDeallocating(self);
        }

        @Override
        public boolean retainWeakReference(long self) {
            recorder.sent(Selector.RETAIN_WEAK_REFERENCE, bindings.name(self));
            return !refusesLoad && root.rootTryRetain(self);
        }
    }
}
