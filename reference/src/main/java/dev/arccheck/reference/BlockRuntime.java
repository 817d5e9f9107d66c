package dev.arccheck.reference;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Blocks;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.CustomRetainRelease;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ThreadContext;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Blocks and {@code __block} variables. Each has a count in a word of its own, and their class overrides retain and release to use that.
 *
 * <pre>
 * block:     | isa | count | captured   | kind of field |
 * variable:  | isa | count | forwarding | unused        |
 * </pre>
 */
final class BlockRuntime implements CustomRetainRelease.Overrides {
    private static final long COUNT = Memory.WORD;
    private static final long CONTENT = 2 * Memory.WORD;
    private static final long FIELD = 3 * Memory.WORD;

    // In place of a count. A count of 0 means that it is being disposed of.
    private static final long ON_STACK = -1;
    private static final long GLOBAL = -2;

    private static final List<Blocks.Field> FIELDS = List.of(Blocks.Field.values());

    private final Memory memory;
    private final ClassTable classes;
    private final Instances instances;
    private final Deallocator deallocator;
    private final CustomRetainRelease root;
    private final ArcRuntime arc;
    private final Host host;
    private @Nullable ObjcClass cls;
    private long literals;

    BlockRuntime(
            Memory memory,
            ClassTable classes,
            Instances instances,
            Deallocator deallocator,
            CustomRetainRelease root,
            ArcRuntime arc,
            Host host) {
        this.memory = memory;
        this.classes = classes;
        this.instances = instances;
        this.deallocator = deallocator;
        this.root = root;
        this.arc = arc;
        this.host = host;
    }

    /** How many instances stand for the program's stack and constants, and so are never freed. */
    long literals() {
        return literals;
    }

    long stackBlock(long captured, Blocks.Field field) {
        return literal(ON_STACK, captured, field);
    }

    long globalBlock() {
        return literal(GLOBAL, NIL, Blocks.Field.OBJECT);
    }

    long byref() {
        long byref = literal(ON_STACK, NIL, Blocks.Field.OBJECT);
        memory.store(byref + CONTENT, byref);
        return byref;
    }

    private long literal(long place, long content, Blocks.Field field) {
        literals++;
        long literal = create(place, FIELDS.indexOf(field));
        memory.store(literal + CONTENT, content);
        return literal;
    }

    private long create(long count, long field) {
        if (cls == null) {
            cls = classes.at(classes.defineCustom(classes.define(NIL, Set.of(ClassFlag.RAW_ISA)), this));
        }
        long made = instances.create(cls);
        memory.store(made + COUNT, count);
        memory.store(made + FIELD, field);
        return made;
    }

    private Blocks.Field fieldOf(long block) {
        return FIELDS.get((int) memory.load(block + FIELD));
    }

    long captured(long block) {
        long captured = memory.load(block + CONTENT);
        return fieldOf(block) == Blocks.Field.BYREF ? memory.load(captured + CONTENT) : captured;
    }

    long copy(long block) {
        if (block == NIL || memory.load(block + COUNT) != ON_STACK) {
            return arc.retain(block);
        }
        long copy = create(1, memory.load(block + FIELD));
        host.moved(block, copy);
        long captured = memory.load(block + CONTENT);
        memory.store(
                copy + CONTENT,
                switch (fieldOf(block)) {
                    case OBJECT -> arc.retain(captured);
                    case BLOCK -> copy(captured);
                    case BYREF -> share(captured);
                });
        return copy;
    }

    private long share(long byref) {
        long current = memory.load(byref + CONTENT);
        VarHandle.acquireFence();
        if (memory.load(current + COUNT) != ON_STACK) {
            return retain(current);
        }
        // One reference is the block's, and the other the scope's.
        long copy = create(2, FIELDS.indexOf(Blocks.Field.OBJECT));
        memory.store(copy + CONTENT, copy);
        host.moved(byref, copy);
        while (memory.load(byref + CONTENT) == byref) {
            if (memory.casRelease(byref + CONTENT, byref, copy)) {
                return copy;
            }
        }
        // Another thread's copy came first.
        dispose(copy);
        return share(byref);
    }

    void endScope(long byref) {
        release(memory.load(byref + CONTENT));
    }

    @Override
    public long retain(long self) {
        retainWeakReference(self);
        return self;
    }

    @Override
    public boolean retainWeakReference(long self) {
        long count;
        do {
            count = memory.load(self + COUNT);
        } while (count > 0 && !memory.cas(self + COUNT, count, count + 1));
        return count != 0;
    }

    @Override
    public boolean allowsWeakReference(long self) {
        return memory.load(self + COUNT) != 0;
    }

    @Override
    public long autorelease(ThreadContext thread, long self) {
        return root.rootAutorelease(thread, self);
    }

    @Override
    public void release(long self) {
        long count;
        do {
            count = memory.load(self + COUNT);
        } while (count > 0 && !memory.casRelease(self + COUNT, count, count - 1));
        if (count == 1) {
            dispose(self);
        }
    }

    private void dispose(long self) {
        VarHandle.acquireFence();
        host.dealloc(self);
        long content = memory.load(self + CONTENT);
        if (content != self) {
            arc.release(content);
        }
        deallocator.destroy(self);
    }
}
