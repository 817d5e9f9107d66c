package dev.arccheck.model.exact;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;
import static java.util.Objects.requireNonNull;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.runtime.Blocks.Field;
import dev.arccheck.spec.runtime.CustomRetainRelease.Overrides;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ObjectState.Form;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.trace.Limits;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Blocks and {@code __block} variables. A block's class overrides retain and release to count here, and objc4 knows nothing else of it. */
final class BlockModel implements Overrides {
    private enum Place {
        STACK,
        GLOBAL,
        HEAP
    }

    private static final class Literal {
        final Place place;
        final Field field;
        final boolean isByref;
        long captured;
        long forwarding;
        long count;

        Literal(Place place, long captured, Field field, boolean isByref) {
            this.place = place;
            this.captured = captured;
            this.field = field;
            this.isByref = isByref;
        }
    }

    private final Map<Long, Literal> literals = new HashMap<>();
    private final ModelClass cls = new ModelClass(-1, null, Set.of(), this);
    private final ModelRuntime runtime;
    private final Heap heap;
    private final Host host;

    BlockModel(ModelRuntime runtime, Heap heap, Host host) {
        this.runtime = runtime;
        this.heap = heap;
        this.host = host;
    }

    long stackBlock(long captured, Field field) {
        return place(new Literal(Place.STACK, captured, field, false));
    }

    long globalBlock() {
        return place(new Literal(Place.GLOBAL, NIL, Field.OBJECT, false));
    }

    long byref() {
        return place(new Literal(Place.STACK, NIL, Field.OBJECT, true));
    }

    private long place(Literal literal) {
        literal.forwarding = heap.place(cls, literal.place == Place.HEAP ? Form.RAW : Form.IMMORTAL).address;
        literals.put(literal.forwarding, literal);
        return literal.forwarding;
    }

    private Literal at(long address) {
        return requireNonNull(literals.get(heap.at(address).address));
    }

    long copy(long address) {
        Literal original = at(address);
        if (original.forwarding != address) {
            return copy(original.forwarding);
        } else if (original.place != Place.STACK) {
            return retain(address);
        }
        Literal copy = new Literal(Place.HEAP, NIL, original.field, original.isByref);
        long copied = place(copy);
        host.moved(address, copied);
        // The scope of a variable keeps a reference to the copy.
        copy.count = original.isByref ? 2 : 1;
        original.forwarding = original.isByref ? copied : address;
        copy.captured = original.field == Field.OBJECT ? runtime.retain(original.captured) : copy(original.captured);
        return copied;
    }

    long captured(long block) {
        return at(block).captured;
    }

    void endScope(long byref) {
        release(at(byref).forwarding);
    }

    @Override
    public long retain(long self) {
        if (++at(self).count > Limits.BLOCK_REFERENCES && at(self).place == Place.HEAP) {
            throw new Undecided("a block has so many references that its count may saturate");
        }
        return self;
    }

    @Override
    public void release(long self) {
        Literal literal = at(self);
        if (literal.place == Place.HEAP && --literal.count == 0) {
            host.dealloc(self);
            runtime.release(literal.captured);
            runtime.destroy(self, heap.at(self).mayHaveAssociations());
        }
    }

    @Override
    public long autorelease(ThreadContext thread, long self) {
        return runtime.rootAutorelease(thread, self);
    }

    @Override
    public boolean allowsWeakReference(long self) {
        return at(self).place != Place.HEAP || at(self).count > 0;
    }

    @Override
    public boolean retainWeakReference(long self) {
        return allowsWeakReference(self) && retain(self) != NIL;
    }
}
