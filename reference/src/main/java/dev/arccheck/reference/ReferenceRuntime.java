package dev.arccheck.reference;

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
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Immortals;
import dev.arccheck.spec.runtime.Inspection;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.ObjectState;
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
import dev.arccheck.spec.runtime.WeakOrNil;
import java.lang.reflect.Field;
import java.util.EnumSet;
import java.util.Set;

/** The entry points. It wires the parts together, and spells out the calls that are made of other calls. */
final class ReferenceRuntime
        implements ArcRuntime,
                RetainCounts,
                CountPresets,
                TaggedPointers,
                Immortals,
                Placement,
                ClassChanges,
                CustomRetainRelease,
                Ivars,
                StrongVariables,
                WeakOrNil,
                AutoreleasedLoads,
                ThreadExit,
                UnsafeClaims,
                Associations,
                OptimizedSetters,
                AtomicStructs,
                Blocks,
                HeapAccounting,
                Inspection {

    /** What a new slot holds: neither nil, a tagged pointer nor a mapped address. */
    private static final long GARBAGE = 0x5aaa_aaaa_aaaa_aaa0L;

    private final Architecture architecture;
    private final Dialect dialect;
    private final Host host;
    private final Pointers pointers;
    private final Memory memory = new Memory();

    /** Slots, variables and immortal objects, which are one word each. */
    private final Allocator words = new Allocator(memory, 0, 1);

    private final ClassTable classes;
    private final Counts counts;
    private final Instances instances;
    private final WeakStores weakStores;
    private final WeakLoads weakLoads;
    private final CopyingMoves copyingMoves;
    private final StrongStores strongStores;
    private final AssociationTable associations;
    private final FastPaths fastPaths;
    private final Messages messages;
    private final Parking parking;
    private final Inspector inspector;
    private final Accessors accessors;
    private final BlockRuntime blocks;

    ReferenceRuntime(Profile profile, IsaLayout layout, Host host) {
        this.host = host;
        architecture = profile.architecture();
        dialect = Dialect.of(profile.release());
        pointers = new Pointers(architecture);
        classes = new ClassTable(layout, host);
        SideTables sideTables = new SideTables(architecture, memory, host);
        Retainer retainer = new Retainer(dialect, layout, memory, classes, sideTables);
        Releaser releaser = new Releaser(dialect, layout, memory, classes, sideTables, host);
        counts = new Counts(dialect, layout, memory, classes, sideTables);
        instances = new Instances(layout, memory, sideTables, counts);
        weakStores = new WeakStores(pointers, memory, classes, sideTables, counts, instances);
        weakLoads = new WeakLoads(dialect, pointers, memory, classes, sideTables, retainer, this, host);
        copyingMoves = new CopyingMoves(pointers, memory, classes, sideTables, weakLoads, weakStores, this);
        strongStores = new StrongStores(memory, this);
        associations = new AssociationTable(dialect, pointers, memory, classes, instances, this, host);
        Deallocator deallocator = new Deallocator(
                layout, memory, classes, sideTables, instances, weakStores, strongStores, associations, host);
        fastPaths = new FastPaths(dialect, layout, pointers, memory);
        parking = new Parking(profile, layout, pointers, memory, classes, this);
        messages = new Messages(
                dialect,
                layout,
                pointers,
                memory,
                classes,
                sideTables,
                retainer,
                releaser,
                counts,
                deallocator,
                parking);
        inspector = new Inspector(layout, pointers, memory, classes, sideTables, associations);
        accessors = new Accessors(architecture, pointers, memory, classes, this, host);
        blocks = new BlockRuntime(memory, classes, instances, deallocator, this, this, host);
    }

    // Objects and classes

    @Override
    public long allocate() {
        return instances.create(classes.root);
    }

    @Override
    public long allocateBeside(long neighbour) {
        return instances.createBeside(neighbour, classes.root);
    }

    @Override
    public long createInstanceBeside(long cls, long neighbour) {
        return instances.createBeside(neighbour, classes.at(cls));
    }

    @Override
    public long createInstance(long cls) {
        return instances.create(classes.at(cls));
    }

    @Override
    public long taggedPointer(long payload) {
        return pointers.tagged(payload);
    }

    @Override
    public long classObject() {
        return words.allocate(classes.metaclass.address);
    }

    @Override
    public long literal() {
        return words.allocate(classes.literalClass.address);
    }

    @Override
    public Set<ClassFlag> supportedFlags() {
        return EnumSet.allOf(ClassFlag.class);
    }

    @Override
    public long defineClass(long superclass, Set<ClassFlag> flags) {
        return classes.define(superclass, flags);
    }

    @Override
    public long defineCustomClass(long superclass, Overrides overrides) {
        return classes.defineCustom(superclass, overrides);
    }

    @Override
    public void setClass(long object, long cls) {
        ObjcClass newClass = classes.at(cls);
        newClass.initialize(host);
        instances.setClass(object, newClass);
    }

    // Counts

    @Override
    public long retain(long object) {
        return fastPaths.retain(object) ? object : messages.retain(object);
    }

    @Override
    public void release(long object) {
        if (!fastPaths.release(object)) {
            messages.release(object);
        }
    }

    @Override
    public long retainCount(long object) {
        return messages.retainCount(object);
    }

    @Override
    public boolean tryRetain(long object) {
        return messages.tryRetain(object);
    }

    @Override
    public boolean isDeallocating(long object) {
        return messages.isDeallocating(object);
    }

    @Override
    public void presetCount(long object, long count, boolean fromAbove) {
        if (pointers.isObject(object)) {
            counts.preset(object, count, fromAbove);
        }
    }

    @Override
    public long rootRetain(long object) {
        return messages.rootRetain(object);
    }

    @Override
    public void rootRelease(long object) {
        messages.rootRelease(object);
    }

    @Override
    public long rootAutorelease(ThreadContext thread, long object) {
        return messages.rootAutorelease(ThreadState.of(thread), object);
    }

    @Override
    public boolean rootIsDeallocating(long object) {
        return messages.rootIsDeallocating(object);
    }

    @Override
    public boolean rootTryRetain(long object) {
        return messages.rootTryRetain(object);
    }

    // Weak references

    @Override
    public long allocateSlot() {
        return words.allocate(GARBAGE);
    }

    @Override
    public void freeSlot(long slot) {
        words.free(slot);
    }

    @Override
    public long initWeak(long slot, long value) {
        return weakStores.init(slot, value, WeakStores.OnRefusal.ABORT);
    }

    @Override
    public long initWeakOrNil(long slot, long value) {
        return weakStores.init(slot, value, WeakStores.OnRefusal.STORE_NIL);
    }

    @Override
    public long storeWeak(long slot, long value) {
        return weakStores.store(slot, value, WeakStores.OnRefusal.ABORT);
    }

    @Override
    public long storeWeakOrNil(long slot, long value) {
        return weakStores.store(slot, value, WeakStores.OnRefusal.STORE_NIL);
    }

    @Override
    public long loadWeakRetained(long slot) {
        return weakLoads.loadRetained(slot);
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
        if (dialect.copiesOnMove()) {
            copyingMoves.move(destination, source);
        } else {
            weakStores.move(destination, source);
        }
    }

    @Override
    public void destroyWeak(long slot) {
        weakStores.destroy(slot);
    }

    @Override
    public long peekSlot(long slot) {
        return memory.load(slot);
    }

    @Override
    public void overwriteSlot(long slot, long value) {
        memory.store(slot, value);
    }

    // Strong variables and ivars

    @Override
    public long allocateVariable() {
        return words.allocate(NIL);
    }

    @Override
    public void storeStrong(long variable, long value) {
        strongStores.store(variable, value);
    }

    @Override
    public long loadStrong(long variable) {
        return memory.load(variable);
    }

    @Override
    public void setIvar(long object, Ivars.Kind ivar, long value) {
        long address = Instances.ivar(object, ivar);
        switch (ivar) {
            case STRONG -> storeStrong(address, value);
            case WEAK -> storeWeak(address, value);
            case UNRETAINED -> memory.store(address, value);
        }
    }

    @Override
    public long getIvar(long object, Ivars.Kind ivar) {
        long address = Instances.ivar(object, ivar);
        return ivar == Ivars.Kind.WEAK ? loadWeakRetained(address) : memory.load(address);
    }

    // Pools and return values

    @Override
    public ThreadContext attachThread() {
        return new ThreadState(new PoolStack(dialect, architecture, this));
    }

    @Override
    public void exitThread(ThreadContext thread) {
        ThreadState.of(thread).pools.exit();
    }

    @Override
    public long autoreleasePoolPush(ThreadContext thread) {
        parking.flush(ThreadState.of(thread));
        return ThreadState.of(thread).pools.push();
    }

    @Override
    public void autoreleasePoolPop(ThreadContext thread, long token) {
        ThreadState.of(thread).pools.pop(token);
    }

    @Override
    public long autorelease(ThreadContext thread, long object) {
        return messages.autorelease(ThreadState.of(thread), object);
    }

    @Override
    public long retainAutorelease(ThreadContext thread, long object) {
        return autorelease(thread, retain(object));
    }

    @Override
    public long autoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts) {
        if (parking.parkReturned(ThreadState.of(thread), object, callerAccepts)) {
            return object;
        }
        if (!callerAccepts) {
            return autorelease(thread, object);
        }
        ThreadState.of(thread).handOff();
        return object;
    }

    @Override
    public long retainAutoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts) {
        if (parking.parkReturned(ThreadState.of(thread), object, callerAccepts)) {
            return retain(object);
        }
        return callerAccepts ? object : retainAutorelease(thread, object);
    }

    @Override
    public long retainAutoreleasedReturnValue(ThreadContext thread, long object) {
        return parking.accept(ThreadState.of(thread)) ? object : retain(object);
    }

    @Override
    public long unsafeClaimAutoreleasedReturnValue(ThreadContext thread, long object) {
        if (parking.accept(ThreadState.of(thread))) {
            release(object);
        }
        return object;
    }

    // Associated objects

    @Override
    public void setAssociatedObject(long owner, long key, long value, Policy policy) {
        associations.set(owner, key, value, policy);
    }

    @Override
    public long getAssociatedObject(ThreadContext thread, long owner, long key) {
        return associations.get(owner, key, this, thread);
    }

    @Override
    public void removeAssociatedObjects(long owner) {
        associations.removeAll(owner);
    }

    // Properties

    @Override
    public long getProperty(ThreadContext thread, long object, boolean atomic) {
        long ivar = Instances.ivar(object, Ivars.Kind.STRONG);
        return atomic ? autoreleaseReturnValue(thread, accessors.getRetained(ivar), false) : memory.load(ivar);
    }

    @Override
    public void setProperty(long object, long value, Policy policy) {
        accessors.set(Instances.ivar(object, Ivars.Kind.STRONG), value, policy);
    }

    @Override
    public void setPropertyOptimized(long object, long value, Policy policy) {
        setProperty(object, value, policy);
    }

    @Override
    public void copyStruct(Struct destination, Struct source) {
        accessors.copyStruct(destination, source);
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
        return blocks.copy(block);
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

    // Inspection

    @Override
    public ObjectState inspectObject(long address) {
        return inspector.describe(address);
    }

    @Override
    public boolean isRegistered(long slot, long referent) {
        return inspector.isRegistered(slot, referent);
    }

    @Override
    public PoolState inspectPools(ThreadContext thread) {
        return ThreadState.of(thread).pools.describe();
    }

    @Override
    public long liveObjects() {
        return instances.live() - blocks.literals();
    }

    @Override
    public long staleEntries() {
        return inspector.staleEntries();
    }
}
