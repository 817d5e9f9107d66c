package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.runtime.ThreadContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Associated objects: one map under one lock. A release can run any code, so each happens after the unlock. */
final class AssociationTable {
    private record Association(long value, Policy policy) {}

    private final Lock lock = new Lock();
    private final Map<Long, Map<Long, Association>> owners = new HashMap<>();
    private final Dialect dialect;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final Instances instances;
    private final ArcRuntime arc;
    private final Host host;

    AssociationTable(
            Dialect dialect,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            Instances instances,
            ArcRuntime arc,
            Host host) {
        this.dialect = dialect;
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.instances = instances;
        this.arc = arc;
        this.host = host;
    }

    void set(long owner, long key, long value, Policy policy) {
        if (owner == NIL && value != NIL) {
            throw Fault.abort("cannot associate an object with nil");
        }
        if (pointers.isObject(owner) && classes.of(memory.load(owner)).has(ClassFlag.FORBIDS_ASSOCIATIONS)) {
            throw Fault.abort("the owner's class forbids associated objects");
        }
        Association acquired = value == NIL ? null : new Association(acquire(value, policy), policy);
        Association displaced;
        boolean first;
        lock.lock();
        try {
            first = acquired != null && !owners.containsKey(owner);
            displaced = acquired == null ? remove(owner, key) : put(owner, key, acquired);
        } finally {
            lock.unlock();
        }
        if (displaced != null) {
            release(displaced);
        }
        if (first && dialect.initializesRawOwner()) {
            initializeIfRaw(owner);
        }
    }

    /** An atomic policy's value is retained under the lock, before a racing set can release it. */
    long get(long owner, long key, AutoreleasePools pools, ThreadContext thread) {
        Association association;
        lock.lock();
        try {
            association = owners.getOrDefault(owner, Map.of()).get(key);
            if (association == null) {
                return NIL;
            }
            if (!association.policy.atomic()) {
                return association.value;
            }
            arc.retain(association.value);
        } finally {
            lock.unlock();
        }
        return pools.autorelease(thread, association.value);
    }

    /** {@code objc_removeAssociatedObjects}. */
    void removeAll(long owner) {
        if (!pointers.isObject(owner) || instances.mayHaveAssociations(memory.load(owner))) {
            detachAndRelease(owner);
        }
    }

    /** A single pass: what the releases associate with the owner stays. */
    void detachAndRelease(long owner) {
        Map<Long, Association> detached;
        lock.lock();
        try {
            detached = owners.remove(owner);
        } finally {
            lock.unlock();
        }
        if (detached != null) {
            for (Association association : detached.values()) {
                release(association);
            }
        }
    }

    LongStream owners() {
        return owners.keySet().stream().mapToLong(Long::longValue);
    }

    private @Nullable Association put(long owner, long key, Association association) {
        Map<Long, Association> map = owners.get(owner);
        if (map == null) {
            map = new LinkedHashMap<>();
            owners.put(owner, map);
            if (pointers.isObject(owner)) {
                instances.setHasAssociations(owner);
            }
        }
        return map.put(key, association);
    }

    private @Nullable Association remove(long owner, long key) {
        Map<Long, Association> map = owners.get(owner);
        if (map == null) {
            return null;
        }
        Association removed = map.remove(key);
        if (map.isEmpty()) {
            owners.remove(owner);
        }
        return removed;
    }

    private long acquire(long value, Policy policy) {
        return switch (policy) {
            case ASSIGN -> value;
            case RETAIN, RETAIN_NONATOMIC -> arc.retain(value);
            case COPY, COPY_NONATOMIC -> copy(value);
        };
    }

    private long copy(long value) {
        if (pointers.isObject(value)) {
            classes.initialize(memory.load(value));
        }
        return host.copy(value);
    }

    /** objc4 looks for a method to tell such an owner of its association, and any method lookup runs +initialize. */
    private void initializeIfRaw(long owner) {
        if (pointers.isObject(owner)) {
            long isa = memory.load(owner);
            if (!IsaLayout.isPacked(isa)) {
                classes.initialize(isa);
            }
        }
    }

    private void release(Association association) {
        if (association.policy.owns()) {
            arc.release(association.value);
        }
    }
}
