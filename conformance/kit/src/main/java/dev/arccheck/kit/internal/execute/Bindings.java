package dev.arccheck.kit.internal.execute;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.AtomicStructs;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What each name of a running trace stands for, and which references the runner holds. */
final class Bindings {
    /** An object, a tagged pointer, an immortal, a block or a {@code __block} variable. */
    static final class Named {
        final String name;
        final long firstAddress;
        /** It changes when a block or variable leaves the stack. */
        long address;

        final Op madeBy;
        final Map<Callback, List<Step>> hooks = new EnumMap<>(Callback.class);
        boolean begunDealloc;

        /** The other copies of a variable that threads have made at once. All but one of them and {@link #address} will be discarded. */
        private final List<Long> rivals = new ArrayList<>(0);

        /** What each thread has gained, so that real threads need no lock here. */
        private final long[] gained = new long[Limits.THREADS + 1];

        Named(String name, long address, Op madeBy) {
            this.name = name;
            this.address = address;
            firstAddress = address;
            this.madeBy = madeBy;
        }

        boolean isBlock() {
            return madeBy == Op.STACK_BLOCK || madeBy == Op.GLOBAL_BLOCK;
        }

        /** Whether objc4 keeps an isa for it, in which it counts or could. */
        boolean isInspectable() {
            return madeBy != Op.TAGGED && !Footprint.of(madeBy).makesLiteral();
        }

        long held() {
            long held = 0;
            for (long one : gained) {
                held += one;
            }
            return held;
        }
    }

    final Map<String, Named> objects;
    final Map<String, Long> slots;
    final Set<String> initializedSlots;
    final Map<String, Long> variables;
    private final Map<Long, Named> byAddress;
    private final Map<String, Long> keys;
    private final Map<String, Long> tokens;
    private final Map<String, AtomicStructs.Struct> structs;
    private final AtomicLong lastKey = new AtomicLong(0x1000);
    private final Deque<String> mainPools = new ArrayDeque<>();
    private final Set<String> openMainPools = new HashSet<>();

    /** A program with threads gets maps that real threads can share. Any other gets maps that keep their order. */
    Bindings(boolean concurrent) {
        objects = map(concurrent);
        slots = map(concurrent);
        initializedSlots = Collections.newSetFromMap(map(concurrent));
        variables = map(concurrent);
        byAddress = map(concurrent);
        keys = map(concurrent);
        tokens = map(concurrent);
        structs = map(concurrent);
        keys.put(Words.NULL_KEY, NIL);
    }

    private static <K, V> Map<K, V> map(boolean concurrent) {
        return concurrent ? new ConcurrentHashMap<>() : new LinkedHashMap<>();
    }

    void bind(Call call, long address) {
        Named last = byAddress.get(address);
        if (address == NIL || (last != null && !last.begunDealloc)) {
            throw new Fault(
                    Fault.Kind.USE_AFTER_FREE,
                    call.op() + " gave "
                            + (address == NIL ? "nil" : "the address of " + name(address) + ", which is alive"));
        }
        Named object = new Named(call.subject(), address, call.op());

        objects.put(object.name, object);
        byAddress.put(address, object);
    }

    /** The name goes with a block or variable to the heap. What the runner did to a block on the stack took no reference. */
    String moved(long from, long to) {
        Named object = byAddress.remove(from);
        if (object == null) {
            return name(from);
        }
        object.address = to;
        byAddress.put(to, object);
        if (object.isBlock()) {
            Arrays.fill(object.gained, 0);
        }
        return object.name;
    }

    /** Whether the copy is of a variable that another thread has just moved. It then goes by the same name. */
    boolean isRival(long from, long to) {
        Named variable = objects.values().stream()
                .filter(object -> object.madeBy == Op.BYREF && object.firstAddress == from && object.address != from)
                .findFirst()
                .orElse(null);
        if (variable != null) {
            variable.rivals.add(to);
            byAddress.put(to, variable);
        }
        return variable != null;
    }

    /** Whether what is being disposed of is one of several copies of a variable. It then loses the name. */
    boolean discards(long address) {
        Named variable = byAddress.get(address);
        if (variable == null || variable.rivals.isEmpty()) {
            return false;
        }
        byAddress.remove(address);
        if (!variable.rivals.remove(Long.valueOf(address))) {
            variable.address = variable.rivals.remove(0);
        }
        return true;
    }

    /** Its address follows from its name alone, so it is the same in every schedule. */
    AtomicStructs.Struct struct(String name) {
        return structs.computeIfAbsent(
                name, unused -> new AtomicStructs.Struct(Integer.toUnsignedLong(name.hashCode()) << 4));
    }

    Named object(String name) {
        return bound(objects, name);
    }

    @Nullable
    Named at(long address) {
        return byAddress.get(address);
    }

    long value(String name) {
        return name.equals(Words.NIL) ? NIL : object(name).address;
    }

    String name(long address) {
        if (address == NIL) {
            return Words.NIL;
        }
        Named object = byAddress.get(address);
        return object == null ? "0x" + Long.toHexString(address) : object.name;
    }

    long slot(String name) {
        return bound(slots, name);
    }

    long key(String name) {
        return keys.computeIfAbsent(name, unused -> lastKey.addAndGet(8));
    }

    long token(String pool) {
        return bound(tokens, pool);
    }

    String pushed(int thread, String pool, long token) {
        tokens.put(pool, token);
        if (thread == 0) {
            mainPools.push(pool);
            openMainPools.add(pool);
        }
        return token == 1 ? Words.PLACEHOLDER : Words.TOKEN;
    }

    boolean isOpen(String pool) {
        return openMainPools.contains(pool);
    }

    /** Follows what the runner holds, once a call has returned. */
    void account(int thread, Call call, String result) {
        Footprint footprint = Footprint.of(call);
        if (footprint.subjectGain() != 0 && !(call.op().answer() == Answer.TRUTH && result.equals("false"))) {
            hold(thread, call.subject(), footprint.subjectGain());
        }
        hold(thread, result, footprint.resultGain());
        if (footprint.presets()) {
            hold(thread, call.subject(), call.count() - object(call.subject()).held());
        } else if (footprint.opensSlot()) {
            initializedSlots.add(call.subject());
        } else if (footprint.closesSlot()) {
            initializedSlots.remove(call.subject());
        }
        while (thread == 0
                && (footprint.pops() ? isOpen(call.subject()) : footprint.popsAll() && !mainPools.isEmpty())) {
            openMainPools.remove(mainPools.pop());
        }
    }

    private void hold(int thread, String name, long change) {
        Named object = change == 0 ? null : objects.get(name);
        if (object != null) {
            object.gained[thread] += change;
        }
    }

    private static <V> V bound(Map<String, V> names, String name) {
        V value = names.get(name);
        if (value == null) {
            throw new RunAbandoned(name + " was never made");
        }
        return value;
    }
}
