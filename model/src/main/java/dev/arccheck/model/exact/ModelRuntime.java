package dev.arccheck.model.exact;

import static java.util.Objects.requireNonNull;

import dev.arccheck.model.exact.AssociationMaps.Association;
import dev.arccheck.model.exact.PoolStack.Parked;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Associations;
import dev.arccheck.spec.runtime.AtomicStructs;
import dev.arccheck.spec.runtime.AutoreleasedLoads;
import dev.arccheck.spec.runtime.Blocks;
import dev.arccheck.spec.runtime.ClassChanges;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CountPresets;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.CustomRetainRelease.Overrides;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Immortals;
import dev.arccheck.spec.runtime.Inspection;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.ObjectState.Isa;
import dev.arccheck.spec.runtime.ObjectState.SideRecord;
import dev.arccheck.spec.runtime.ObjectState.WeakEntry;
import dev.arccheck.spec.runtime.OptimizedSetters;
import dev.arccheck.spec.runtime.Placement;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.runtime.RetainCounts;
import dev.arccheck.spec.runtime.StrongVariables;
import dev.arccheck.spec.runtime.TaggedPointers;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.ThreadExit;
import dev.arccheck.spec.runtime.UnsafeClaims;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.runtime.WeakOrNil;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The entry points of objc4, for one thread, with no locks and no memory. A target conforms if the same trace gives the
 * same history on it and on this.
 */
public final class ModelRuntime
        implements ArcRuntime,
                WeakOrNil,
                AutoreleasedLoads,
                ThreadExit,
                UnsafeClaims,
                StrongVariables,
                Associations,
                OptimizedSetters,
                AtomicStructs,
                Blocks,
                RetainCounts,
                TaggedPointers,
                Immortals,
                Ivars,
                ClassChanges,
                CustomRetainRelease,
                CountPresets,
                Placement,
                HeapAccounting,
                Inspection {

    private final List<ModelClass> classes = new ArrayList<>(List.of(new ModelClass(0, null, Set.of(), null)));

    /** Weak slots, strong variables and ivars. */
    private final Map<Long, Long> memory = new HashMap<>();

    private long words;

    private final Architecture architecture;
    private final Dialect dialect;
    private final boolean parks;
    private final Environment environment;
    private final Host host;
    private final Heap heap;
    private final AssociationMaps associations;
    private final Counts counts;
    private final WeakTables weak;
    private final BlockModel blocks;

    public ModelRuntime(Profile profile, Environment environment, Host host) {
        this.architecture = profile.architecture();
        this.dialect = Dialect.of(profile.release());
        this.parks = profile.parksAutoreleases();
        this.environment = environment;
        this.host = host;
        heap = new Heap(environment);
        associations = new AssociationMaps(heap, environment, this::release);
        counts = new Counts(dialect, architecture.rcHalf(), environment, host);
        weak = new WeakTables(architecture, environment, host);
        blocks = new BlockModel(this, heap, host);
    }

    // Objects and classes

    @Override
    public long allocate() {
        return createInstance(0);
    }

    @Override
    public long allocateBeside(long neighbour) {
        return allocate();
    }

    @Override
    public long createInstance(long cls) {
        ModelClass type = classes.get((int) cls);
        Instance object = heap.place(type, type.has(ClassFlag.RAW_ISA) ? Form.RAW : Form.PACKED);
        counts.preset(object, 1, false);
        if (type.has(ClassFlag.IVARS)) {
            object.ivars = Map.of(
                    Kind.STRONG,
                    allocateVariable(),
                    Kind.WEAK,
                    allocateVariable(),
                    Kind.UNRETAINED,
                    allocateVariable());
        }
        return object.address;
    }

    @Override
    public long literal() {
        return heap.place(classes.get(0), Form.IMMORTAL).address;
    }

    @Override
    public long classObject() {
        Instance object = heap.place(classes.get(0), Form.IMMORTAL);
        object.isClass = true;
        return object.address;
    }

    @Override
    public long taggedPointer(long payload) {
        return heap.tag();
    }

    @Override
    public Set<ClassFlag> supportedFlags() {
        return EnumSet.allOf(ClassFlag.class);
    }

    @Override
    public long defineClass(long superclass, Set<ClassFlag> flags) {
        classes.add(new ModelClass(classes.size(), classes.get((int) superclass), flags, null));
        return classes.size() - 1L;
    }

    @Override
    public long defineCustomClass(long superclass, Overrides overrides) {
        classes.add(new ModelClass(classes.size(), classes.get((int) superclass), Set.of(), overrides));
        return classes.size() - 1L;
    }

    @Override
    public void setClass(long address, long cls) {
        ModelClass type = initialized(classes.get((int) cls));
        Instance object = heap.at(address);
        if (object.form == Form.PACKED && type.has(ClassFlag.RAW_ISA)) {
            counts.makeRaw(object);
        }
        object.cls = type;
    }

    /** The object, ready to be sent a message. */
    private Instance receiver(long address) {
        Instance object = heap.at(address);
        initialized(object.cls);
        return object;
    }

    private ModelClass initialized(ModelClass cls) {
        if (!cls.initialized) {
            cls.initialized = true;
            host.initialize(cls.id);
        }
        return cls;
    }

    // Counts

    @Override
    public long retain(long value) {
        if (!heap.isObject(value)) {
            return value;
        }
        Instance object = receiver(value);
        if (object.cls.overrides != null) {
            return object.cls.overrides.retain(value);
        }
        counts.retain(object);
        return value;
    }

    @Override
    public void release(long value) {
        if (heap.isObject(value)) {
            Instance object = receiver(value);
            if (object.cls.overrides != null) {
                object.cls.overrides.release(value);
            } else if (counts.release(object)) {
                dealloc(object);
            }
        }
    }

    @Override
    public long rootRetain(long object) {
        counts.retain(heap.at(object));
        return object;
    }

    @Override
    public void rootRelease(long object) {
        if (counts.release(heap.at(object))) {
            dealloc(heap.at(object));
        }
    }

    @Override
    public boolean rootTryRetain(long object) {
        return counts.tryRetain(heap.at(object));
    }

    @Override
    public boolean rootIsDeallocating(long object) {
        return heap.at(object).deallocating;
    }

    @Override
    public long retainCount(long value) {
        return heap.isObject(value) ? counts.count(receiver(value)) : value;
    }

    @Override
    public boolean tryRetain(long value) {
        return !heap.isObject(value) || counts.tryRetain(receiver(value));
    }

    @Override
    public boolean isDeallocating(long value) {
        return heap.isObject(value) && receiver(value).deallocating;
    }

    @Override
    public void presetCount(long object, long count, boolean fromAbove) {
        counts.preset(heap.at(object), count, fromAbove);
    }

    private void dealloc(Instance object) {
        host.dealloc(object.address);
        boolean hadAssociations = object.mayHaveAssociations();
        for (ModelClass cls = object.cls; cls != null; cls = cls.superclass) {
            if (cls.ownFlags.contains(ClassFlag.DESTRUCTOR)) {
                host.destruct(object.address, cls.id);
            }
        }
        if (!object.ivars.isEmpty()) {
            destroyWeak(ivar(object, Kind.WEAK));
            storeStrong(ivar(object, Kind.STRONG), NIL);
        }
        destroy(object.address, hadAssociations);
    }

    /** The end of {@code objc_destructInstance}, and the free. */
    void destroy(long object, boolean hadAssociations) {
        if (hadAssociations) {
            associations.removeAll(object);
        }
        weak.clear(object, memory);
        heap.free(object);
    }

    // Weak references

    @Override
    public long allocateSlot() {
        return allocateVariable();
    }

    @Override
    public void freeSlot(long slot) {
        memory.remove(slot);
    }

    @Override
    public long initWeak(long slot, long value) {
        return store(slot, value, false, true);
    }

    @Override
    public long initWeakOrNil(long slot, long value) {
        return store(slot, value, false, false);
    }

    @Override
    public long storeWeak(long slot, long value) {
        return store(slot, value, true, true);
    }

    @Override
    public long storeWeakOrNil(long slot, long value) {
        return store(slot, value, true, false);
    }

    private long store(long slot, long value, boolean hasOld, boolean refusalIsFatal) {
        Instance object = heap.isObject(value) ? receiver(value) : null;
        if (hasOld) {
            destroyWeak(slot);
        }
        long stored = value;
        if (object != null && allowsWeakReference(object)) {
            weak.register(value, slot);
            object.weaklyReferenced = true;
        } else if (object != null && refusalIsFatal) {
            throw Fault.abort("cannot form a weak reference");
        } else if (object != null) {
            stored = NIL;
        }
        memory.put(slot, stored);
        return stored;
    }

    private static boolean allowsWeakReference(Instance object) {
        return object.cls.overrides == null
                ? !object.deallocating
                : object.cls.overrides.allowsWeakReference(object.address);
    }

    @Override
    public long loadWeakRetained(long slot) {
        long value = peekSlot(slot);
        if (!heap.isObject(value)) {
            return value;
        }
        if (dialect.loadChecksEntry() && weak.entry(value).equals(WeakEntry.NONE)) {
            host.warn(Warning.WEAK_NOT_REGISTERED);
            return retain(value);
        }
        Overrides overrides = receiver(value).cls.overrides;
        return (overrides == null ? rootTryRetain(value) : overrides.retainWeakReference(value)) ? value : NIL;
    }

    @Override
    public long loadWeak(ThreadContext thread, long slot) {
        return autorelease(thread, loadWeakRetained(slot));
    }

    @Override
    public void copyWeak(long destination, long source) {
        long value = loadWeakRetained(source);
        initWeak(destination, value);
        release(value);
    }

    @Override
    public void moveWeak(long destination, long source) {
        if (dialect.movesByCopy()) {
            copyWeak(destination, source);
            destroyWeak(source);
        } else {
            long value = peekSlot(source);
            destroyWeak(source);
            if (heap.isObject(value)) {
                weak.register(heap.at(value).address, destination);
            }
            memory.put(destination, value);
        }
        memory.put(source, NIL);
    }

    @Override
    public void destroyWeak(long slot) {
        weak.unregister(peekSlot(slot), slot);
    }

    @Override
    public long peekSlot(long slot) {
        return requireNonNull(memory.get(slot));
    }

    @Override
    public void overwriteSlot(long slot, long value) {
        memory.put(slot, value);
    }

    // Pools and return values

    @Override
    public ThreadContext attachThread() {
        return new PoolStack(architecture, dialect, environment);
    }

    @Override
    public void exitThread(ThreadContext thread) {
        ((PoolStack) thread).exit(this::release);
    }

    @Override
    public long autoreleasePoolPush(ThreadContext thread) {
        unpark((PoolStack) thread);
        return ((PoolStack) thread).push();
    }

    @Override
    public void autoreleasePoolPop(ThreadContext thread, long token) {
        ((PoolStack) thread).pop(token, this::release);
    }

    @Override
    public long autorelease(ThreadContext thread, long value) {
        if (!heap.isObject(value)) {
            return value;
        }
        Overrides overrides = receiver(value).cls.overrides;
        return overrides == null ? rootAutorelease(thread, value) : overrides.autorelease(thread, value);
    }

    @Override
    public long rootAutorelease(ThreadContext thread, long address) {
        Instance object = heap.at(address);
        boolean isSkipped = dialect.filtersAutoreleases() && isDyingAndPacked(object);
        if (isSkipped || park((PoolStack) thread, new Parked(address, true), false)) {
            return address;
        }
        if (!(dialect.filtersAutoreleases() && object.isClass)) {
            ((PoolStack) thread).add(address);
        }
        return address;
    }

    private static boolean isDyingAndPacked(Instance object) {
        return object.form == Form.PACKED && object.deallocating;
    }

    /** Returns whether the object needs no autorelease. */
    private boolean park(PoolStack thread, Parked next, boolean callerAccepts) {
        if (!parks || thread.isUnparking) {
            return false;
        }
        unpark(thread);
        if (!heap.isObject(next.object())) {
            return true;
        }
        Instance object = receiver(next.object());
        unpark(thread);
        // objc4 parks a dying object here, and the pop then releases freed memory (R6).
        if (!next.wasSentAutorelease()
                && !callerAccepts
                && (object.cls.overrides != null || isDyingAndPacked(object))) {
            return false;
        }
        thread.parked = next;
        thread.handedOff = callerAccepts;
        return true;
    }

    /** Moves the parked object to the pool. */
    private void unpark(PoolStack thread) {
        Parked parked = thread.parked;
        thread.parked = Parked.NONE;
        if (!parked.wasSentAutorelease()) {
            thread.isUnparking = true;
            autorelease(thread, parked.object());
            thread.isUnparking = false;
        } else if (parked.object() != NIL) {
            thread.add(parked.object());
        }
    }

    @Override
    public long retainAutorelease(ThreadContext thread, long value) {
        return autorelease(thread, retain(value));
    }

    @Override
    public long autoreleaseReturnValue(ThreadContext thread, long value, boolean callerAccepts) {
        if (park((PoolStack) thread, new Parked(value, false), callerAccepts)) {
            return value;
        } else if (!callerAccepts) {
            return autorelease(thread, value);
        }
        ((PoolStack) thread).handedOff = true;
        return value;
    }

    @Override
    public long retainAutoreleaseReturnValue(ThreadContext thread, long value, boolean callerAccepts) {
        if (park((PoolStack) thread, new Parked(value, false), callerAccepts)) {
            return retain(value);
        }
        return callerAccepts ? value : retainAutorelease(thread, value);
    }

    @Override
    public long retainAutoreleasedReturnValue(ThreadContext thread, long value) {
        return accept((PoolStack) thread) ? value : retain(value);
    }

    @Override
    public long unsafeClaimAutoreleasedReturnValue(ThreadContext thread, long value) {
        if (accept((PoolStack) thread)) {
            release(value);
        }
        return value;
    }

    private boolean accept(PoolStack thread) {
        if (!thread.handedOff) {
            unpark(thread);
            return false;
        }
        thread.handedOff = false;
        thread.parked = Parked.NONE;
        environment.crossed(Boundary.HAND_OFF);
        return true;
    }

    // Strong variables and ivars

    @Override
    public long allocateVariable() {
        memory.put(++words, NIL);
        return words;
    }

    @Override
    public void storeStrong(long variable, long value) {
        if (loadStrong(variable) != value) {
            long old = loadStrong(variable);
            memory.put(variable, retain(value));
            release(old);
        }
    }

    @Override
    public long loadStrong(long variable) {
        return peekSlot(variable);
    }

    @Override
    public void setIvar(long object, Kind kind, long value) {
        long ivar = ivar(heap.at(object), kind);
        switch (kind) {
            case STRONG -> storeStrong(ivar, value);
            case WEAK -> storeWeak(ivar, value);
            case UNRETAINED -> memory.put(ivar, value);
        }
    }

    @Override
    public long getIvar(long object, Kind kind) {
        long ivar = ivar(heap.at(object), kind);
        return kind == Kind.WEAK ? loadWeakRetained(ivar) : loadStrong(ivar);
    }

    private static long ivar(Instance object, Kind kind) {
        return requireNonNull(object.ivars.get(kind));
    }

    // Properties

    @Override
    public long getProperty(ThreadContext thread, long object, boolean atomic) {
        long value = getIvar(object, Kind.STRONG);
        return atomic ? autoreleaseReturnValue(thread, retain(value), false) : value;
    }

    @Override
    public void setProperty(long object, long value, Policy policy) {
        long ivar = ivar(heap.at(object), Kind.STRONG);
        if (policy.copies() || loadStrong(ivar) != value) {
            long held = value == NIL ? NIL : policy.copies() ? copy(value) : retain(value);
            release(requireNonNull(memory.put(ivar, held)));
        }
    }

    @Override
    public void setPropertyOptimized(long object, long value, Policy policy) {
        setProperty(object, value, policy);
    }

    @Override
    public void copyStruct(Struct destination, Struct source) {
        System.arraycopy(source.words, 0, destination.words, 0, source.words.length);
    }

    // Blocks

    @Override
    public long stackBlock(long captured, Field field) {
        return blocks.stackBlock(captured, field);
    }

    @Override
    public long globalBlock() {
        return blocks.globalBlock();
    }

    @Override
    public long byref() {
        return blocks.byref();
    }

    @Override
    public void endScope(long byref) {
        blocks.endScope(byref);
    }

    @Override
    public long blockCopy(long block) {
        return block == NIL ? NIL : blocks.copy(block);
    }

    @Override
    public void blockRelease(long block) {
        release(block);
    }

    @Override
    public long retainBlock(long block) {
        return blockCopy(block);
    }

    @Override
    public long captured(long block) {
        return blocks.captured(block);
    }

    // Associations

    @Override
    public void setAssociatedObject(long owner, long key, long value, Policy policy) {
        if (heap.isObject(owner) && heap.at(owner).cls.has(ClassFlag.FORBIDS_ASSOCIATIONS)) {
            throw Fault.abort("the class forbids associated objects");
        }
        long held = value == NIL || !policy.owns() ? value : policy.copies() ? copy(value) : retain(value);
        boolean first = held != NIL && !associations.has(owner);
        associations.set(owner, key, held, policy);
        if (first && dialect.messagesRawOwner() && heap.isObject(owner) && heap.at(owner).form == Form.RAW) {
            receiver(owner);
        }
    }

    private long copy(long value) {
        return host.copy(heap.isObject(value) ? receiver(value).address : value);
    }

    @Override
    public long getAssociatedObject(ThreadContext thread, long owner, long key) {
        Association found = associations.get(owner, key);
        return found == null ? NIL : found.policy().atomic() ? retainAutorelease(thread, found.value()) : found.value();
    }

    @Override
    public void removeAssociatedObjects(long owner) {
        if (!heap.isObject(owner) || heap.at(owner).mayHaveAssociations()) {
            associations.removeAll(owner);
        }
    }

    // Inspection

    @Override
    public ObjectState inspectObject(long address) {
        if (!heap.isAllocated(address)) {
            return new ObjectState(Form.FREED, Isa.NONE, SideRecord.NONE, weak.entry(address), weak.table(address));
        }
        Instance object = heap.at(address);
        return new ObjectState(
                object.form,
                object.isa(dialect, architecture),
                object.record(),
                weak.entry(address),
                weak.table(address));
    }

    @Override
    public boolean isRegistered(long slot, long referent) {
        return weak.isRegistered(slot, referent);
    }

    @Override
    public PoolState inspectPools(ThreadContext thread) {
        return ((PoolStack) thread).state();
    }

    @Override
    public long liveObjects() {
        return heap.mortals();
    }

    @Override
    public long staleEntries() {
        return associations.stale();
    }
}
