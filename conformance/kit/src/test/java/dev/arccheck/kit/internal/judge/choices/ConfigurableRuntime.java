package dev.arccheck.kit.internal.judge.choices;

import dev.arccheck.kit.internal.judge.choices.Choices.HandOff;
import dev.arccheck.kit.internal.judge.choices.Choices.Switch;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Associations;
import dev.arccheck.spec.runtime.AtomicStructs;
import dev.arccheck.spec.runtime.AutoreleasedLoads;
import dev.arccheck.spec.runtime.Blocks;
import dev.arccheck.spec.runtime.ClassChanges;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CountPresets;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Immortals;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.OptimizedSetters;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.runtime.StrongVariables;
import dev.arccheck.spec.runtime.TaggedPointers;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.ThreadExit;
import dev.arccheck.spec.runtime.UnsafeClaims;
import dev.arccheck.spec.runtime.WeakOrNil;
import dev.arccheck.spec.trace.Op;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * A correct runtime that makes the given choices. It ends the run at anything that the contract leaves undefined, so it
 * also shows a trace that should have been refused. Immortal values are negative.
 *
 * <p>Threads must take turns. All that it does between two calls of {@code maySwitch} is one atomic step.
 */
class ConfigurableRuntime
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
                TaggedPointers,
                Immortals,
                Ivars,
                ClassChanges,
                CountPresets,
                HeapAccounting {
    private static final class Instance {
        final Map<Kind, Long> ivars = new EnumMap<>(Kind.class);
        long cls;
        long captured;
        long count = 1;
        boolean dying;
    }

    private record Type(long superclass, Set<ClassFlag> flags) {}

    private record Literal(long captured, Field field) {}

    private record Association(long value, Policy policy) {}

    /** An autoreleased object, and whether a returning call put it in the pool. */
    private record Pooled(long object, boolean returned) {}

    private static final class Pools implements ThreadContext {
        final List<Deque<Pooled>> stack = new ArrayList<>(List.of(new ArrayDeque<>()));
        boolean handedOff;

        Deque<Pooled> current() {
            return stack.get(stack.size() - 1);
        }
    }

    private final Choices choices;
    private final Host host;
    private final Runnable maySwitch;
    private final Map<Long, Instance> objects = new HashMap<>();
    private final Map<Long, Type> classes = new HashMap<>();
    private final Map<Long, Long> variables = new HashMap<>();
    private final Map<Long, Map<Long, Association>> associations = new HashMap<>();
    private final Map<Thread, Deque<Long>> deferredDeallocs = new HashMap<>();

    /** The initialized slots. Addresses are never reused, so a slot needs no clearing. */
    private final Map<Long, Long> slots = new HashMap<>();

    private final Map<Long, Literal> stackBlocks = new HashMap<>();
    /** For each variable's place on the stack, where it is now. */
    private final Map<Long, Long> forwarding = new HashMap<>();

    private long addresses;

    ConfigurableRuntime(Choices choices, Host host) {
        this(choices, host, () -> {});
    }

    ConfigurableRuntime(Choices choices, Host host, Runnable maySwitch) {
        this.maySwitch = maySwitch;
        this.choices = choices;
        this.host = host;
    }

    private static void require(boolean defined, String otherwise) {
        if (!defined) {
            throw new Fault(Fault.Kind.USE_AFTER_FREE, "undefined: " + otherwise);
        }
    }

    private Instance at(long object) {
        require(objects.containsKey(object), "a freed object");
        return objects.get(object);
    }

    // Objects

    @Override
    public long allocate() {
        return createInstance(0);
    }

    @Override
    public long createInstance(long cls) {
        long object = ++addresses;
        objects.put(object, new Instance());
        setClass(object, cls);
        if (ancestry(cls, ClassFlag.IVARS).findAny().isPresent()) {
            for (Kind kind : Kind.values()) {
                at(object).ivars.put(kind, allocateVariable());
            }
            initWeak(ivar(object, Kind.WEAK), NIL);
        }
        return object;
    }

    /** The classes with this flag, from {@code cls} up. */
    private LongStream ancestry(long cls, ClassFlag flag) {
        return LongStream.iterate(
                        cls, each -> each != 0, each -> classes.get(each).superclass())
                .filter(each -> classes.get(each).flags().contains(flag));
    }

    @Override
    public Set<ClassFlag> supportedFlags() {
        return Set.of(ClassFlag.RAW_ISA, ClassFlag.DESTRUCTOR, ClassFlag.IVARS);
    }

    @Override
    public long defineClass(long superclass, Set<ClassFlag> flags) {
        classes.put(++addresses, new Type(superclass, flags));
        return addresses;
    }

    @Override
    public void setClass(long object, long cls) {
        at(object).cls = cls;
    }

    @Override
    public long taggedPointer(long payload) {
        return literal();
    }

    @Override
    public long classObject() {
        return literal();
    }

    @Override
    public long literal() {
        return - ++addresses;
    }

    @Override
    public long liveObjects() {
        return objects.size();
    }

    @Override
    public long staleEntries() {
        return associations.keySet().stream()
                .filter(owner -> owner > 0 && !objects.containsKey(owner))
                .count();
    }

    // Counts

    @Override
    public long retain(long object) {
        if (object > 0) {
            at(object).count++;
        }
        return object;
    }

    @Override
    public void release(long object) {
        if (object <= 0) {
            return;
        }
        maySwitch.run();
        Instance instance = at(object);
        require(instance.count-- > 0, "an overrelease");
        if (instance.count > 0 || instance.dying) {
            return;
        }
        instance.dying = true;
        if (!choices.has(Switch.DEFERS_NESTED_DEALLOC)) {
            dealloc(object);
            return;
        }
        Deque<Long> deallocating =
                deferredDeallocs.computeIfAbsent(Thread.currentThread(), unused -> new ArrayDeque<>());
        deallocating.add(object);
        if (deallocating.size() == 1) {
            for (; !deallocating.isEmpty(); deallocating.remove()) {
                dealloc(deallocating.element());
            }
        }
    }

    @Override
    public void presetCount(long object, long count, boolean fromAbove) {
        at(object).count = count;
    }

    private void dealloc(long object) {
        maySwitch.run();
        host.dealloc(object);
        for (Choices.Stage stage : choices.teardown()) {
            maySwitch.run();
            switch (stage) {
                case DESTRUCTORS ->
                    ancestry(at(object).cls, ClassFlag.DESTRUCTOR).forEach(cls -> host.destruct(object, cls));
                case IVARS -> storeStrong(at(object).ivars.getOrDefault(Kind.STRONG, NIL), NIL);
                case ASSOCIATIONS -> removeAssociatedObjects(object);
            }
        }
        release(at(object).captured);
        require(objects.remove(object).count == 0, "a reference that outlives dealloc");
    }

    // Weak references

    @Override
    public long allocateSlot() {
        return ++addresses;
    }

    @Override
    public void freeSlot(long slot) {
        require(slots.getOrDefault(slot, NIL) == NIL, "a registered slot goes out of scope");
        slots.remove(slot);
    }

    @Override
    public long initWeak(long slot, long value) {
        return initWeakOrNil(slot, abortIfDying(value));
    }

    @Override
    public long storeWeak(long slot, long value) {
        return storeWeakOrNil(slot, abortIfDying(value));
    }

    private long abortIfDying(long value) {
        if (value > 0 && at(value).dying && !choices.has(Switch.DYING_STORE_GIVES_NIL)) {
            throw Fault.abort("cannot form a weak reference");
        }
        return value;
    }

    @Override
    public long initWeakOrNil(long slot, long value) {
        require(slots.getOrDefault(slot, NIL) == NIL, "a registered slot is initialized");
        slots.put(slot, value > 0 && at(value).dying ? NIL : value);
        return slots.get(slot);
    }

    @Override
    public long storeWeakOrNil(long slot, long value) {
        destroyWeak(slot);
        return initWeakOrNil(slot, value);
    }

    @Override
    public long loadWeakRetained(long slot) {
        require(slots.containsKey(slot), "an uninitialized slot");
        long value = slots.get(slot);
        return value > 0 && (!objects.containsKey(value) || at(value).dying) ? NIL : retain(value);
    }

    @Override
    public long loadWeak(ThreadContext thread, long slot) {
        return addToPool(thread, loadWeakRetained(slot), Op.LOAD_WEAK);
    }

    @Override
    public void copyWeak(long destination, long source) {
        release(initWeak(destination, loadWeakRetained(source)));
    }

    @Override
    public void moveWeak(long destination, long source) {
        long value = initWeak(destination, loadWeakRetained(source));
        if (!choices.has(Switch.MOVE_LEAVES_SOURCE)) {
            storeWeak(source, NIL);
        }
        // Last, because another thread may run here, and a move is atomic.
        release(value);
    }

    @Override
    public void destroyWeak(long slot) {
        require(slots.remove(slot) != null, "an uninitialized slot");
    }

    // Pools and return values

    @Override
    public ThreadContext attachThread() {
        return new Pools();
    }

    @Override
    public void exitThread(ThreadContext thread) {
        autoreleasePoolPop(thread, 0);
    }

    @Override
    public long autoreleasePoolPush(ThreadContext thread) {
        List<Deque<Pooled>> stack = ((Pools) thread).stack;
        stack.add(new ArrayDeque<>());
        return stack.size() - 1L;
    }

    @Override
    public void autoreleasePoolPop(ThreadContext thread, long token) {
        Pools pools = (Pools) thread;
        require(token < pools.stack.size(), "a bad pop");
        while (pools.stack.size() > token) {
            Deque<Pooled> pool = pools.current();
            if (pool.isEmpty()) {
                pools.stack.remove(pools.stack.size() - 1);
            } else {
                Pooled next = choices.has(Switch.FIRST_IN_FIRST_OUT) ? pool.removeFirst() : pool.removeLast();
                release(next.object());
            }
        }
    }

    @Override
    public long autorelease(ThreadContext thread, long object) {
        return addToPool(thread, object, Op.AUTORELEASE);
    }

    /** Whether an accepting call may take what this call adds to the pool. */
    boolean isReturning(Op call) {
        return call.returns();
    }

    private long addToPool(ThreadContext thread, long object, Op call) {
        if (object > 0) {
            require(!at(object).dying, "a dying object is autoreleased");
            ((Pools) thread).current().add(new Pooled(object, isReturning(call)));
        }
        return object;
    }

    @Override
    public long retainAutorelease(ThreadContext thread, long object) {
        return addToPool(thread, retain(object), Op.RETAIN_AUTORELEASE);
    }

    @Override
    public long autoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts) {
        ((Pools) thread).handedOff = callerAccepts && choices.handOff() == HandOff.WHEN_PAIRED;
        return ((Pools) thread).handedOff ? object : addToPool(thread, object, Op.AUTORELEASE_RETURN_VALUE);
    }

    @Override
    public long retainAutoreleaseReturnValue(ThreadContext thread, long object, boolean callerAccepts) {
        return autoreleaseReturnValue(thread, retain(object), callerAccepts);
    }

    @Override
    public long retainAutoreleasedReturnValue(ThreadContext thread, long object) {
        return accepts((Pools) thread, object) ? object : retain(object);
    }

    @Override
    public long unsafeClaimAutoreleasedReturnValue(ThreadContext thread, long object) {
        if (accepts((Pools) thread, object)) {
            release(object);
        }
        return object;
    }

    private boolean accepts(Pools pools, long object) {
        if (choices.handOff() == HandOff.WHEN_TOP_WAS_RETURNED
                && new Pooled(object, true).equals(pools.current().peekLast())) {
            pools.current().removeLast();
            return true;
        }
        boolean handedOff = pools.handedOff;
        pools.handedOff = false;
        return handedOff;
    }

    // Variables, ivars and associations

    @Override
    public long allocateVariable() {
        return ++addresses;
    }

    @Override
    public void storeStrong(long variable, long value) {
        long old = loadStrong(variable);
        variables.put(variable, retain(value));
        release(old);
    }

    @Override
    public long loadStrong(long variable) {
        return variables.getOrDefault(variable, NIL);
    }

    @Override
    public void setIvar(long object, Kind kind, long value) {
        long ivar = ivar(object, kind);
        switch (kind) {
            case STRONG -> storeStrong(ivar, value);
            case WEAK -> storeWeak(ivar, value);
            case UNRETAINED -> variables.put(ivar, value);
        }
    }

    @Override
    public long getIvar(long object, Kind kind) {
        long ivar = ivar(object, kind);
        return kind == Kind.WEAK ? loadWeakRetained(ivar) : loadStrong(ivar);
    }

    private long ivar(long object, Kind kind) {
        require(at(object).ivars.containsKey(kind), "an ivar that the class lacks");
        return at(object).ivars.get(kind);
    }

    @Override
    public void setAssociatedObject(long owner, long key, long value, Policy policy) {
        long held = value == NIL || !policy.owns() ? value : policy.copies() ? host.copy(value) : retain(value);
        Association old = associations
                .computeIfAbsent(owner, unused -> new LinkedHashMap<>())
                .put(key, new Association(held, policy));
        if (old != null && old.policy().owns()) {
            release(old.value());
        }
    }

    @Override
    public long getAssociatedObject(ThreadContext thread, long owner, long key) {
        Association found =
                associations.getOrDefault(owner, Map.of()).getOrDefault(key, new Association(NIL, Policy.ASSIGN));
        boolean keeps = choices.has(Switch.NONATOMIC_GETTER_AUTORELEASES)
                ? found.policy().owns()
                : found.policy().atomic();
        return keeps ? addToPool(thread, retain(found.value()), Op.GET_ASSOCIATED) : found.value();
    }

    @Override
    public void removeAssociatedObjects(long owner) {
        List<Association> values =
                new ArrayList<>(associations.getOrDefault(owner, Map.of()).values());
        associations.remove(owner);
        if (!choices.has(Switch.FIRST_IN_FIRST_OUT)) {
            Collections.reverse(values);
        }
        values.stream().filter(pair -> pair.policy().owns()).forEach(pair -> release(pair.value()));
    }

    // Properties

    @Override
    public long getProperty(ThreadContext thread, long object, boolean atomic) {
        long value = getIvar(object, Kind.STRONG);
        return atomic || choices.has(Switch.NONATOMIC_GETTER_AUTORELEASES)
                ? retainAutoreleaseReturnValue(thread, value, false)
                : value;
    }

    @Override
    public void setProperty(long object, long value, Policy policy) {
        long held = value != NIL && policy.copies() ? host.copy(value) : retain(value);
        long old = getIvar(object, Kind.STRONG);
        variables.put(ivar(object, Kind.STRONG), held);
        release(old);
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
        long block = literal();
        stackBlocks.put(block, new Literal(captured, field));
        return block;
    }

    @Override
    public long globalBlock() {
        return literal();
    }

    @Override
    public long byref() {
        long byref = literal();
        forwarding.put(byref, byref);
        return byref;
    }

    @Override
    public void endScope(long byref) {
        release(forwarding.remove(byref));
    }

    @Override
    public long blockCopy(long block) {
        Literal literal = stackBlocks.get(block);
        if (literal == null) {
            return retain(block);
        }
        long copy = moved(block);
        long captured = literal.captured();
        require(literal.field() != Field.BYREF || forwarding.containsKey(captured), "a variable whose scope has ended");
        at(copy).captured = switch (literal.field()) {
            case OBJECT -> retain(captured);
            case BLOCK -> blockCopy(captured);
            case BYREF -> retain(forwarding.compute(captured, (stack, now) -> now < 0 ? moved(stack) : now));
        };
        return copy;
    }

    private long moved(long literal) {
        long copy = allocate();
        host.moved(literal, copy);
        return copy;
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
        return at(block).captured;
    }
}
