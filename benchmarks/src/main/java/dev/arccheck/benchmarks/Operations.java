package dev.arccheck.benchmarks;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.CountPresets;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.WeakReferences;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each thread works on objects of its own. The operations that ObjFW has too are mirrored in time-objfw.c. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class Operations {
    private static final int POOLED = 100;

    /** The shortest swing that crosses both an overflow and a borrow, at 8 bits. */
    private static final int SWING = 129;

    private ArcRuntime arc;
    private WeakReferences weak;
    private AutoreleasePools pools;
    private ThreadContext thread;
    private long object;
    private long other;
    private long slot;
    private long anchored;
    private long otherAnchored;
    private long secondSlot;
    private long halfFull;
    private final long[] pooled = new long[POOLED];

    @Setup
    public void setUp(Subject subject) {
        arc = subject.arc;
        weak = subject.weak;
        pools = subject.pools;
        thread = pools.attachThread();
        object = arc.allocate();
        other = arc.allocate();
        slot = subject.slotFor(object);
        anchored = arc.allocate();
        otherAnchored = arc.allocate();
        subject.slotFor(anchored);
        subject.slotFor(otherAnchored);
        secondSlot = subject.slotFor(anchored);
        halfFull = arc.allocate();
        ((CountPresets) arc).presetCount(halfFull, 128, false);
        Arrays.setAll(pooled, i -> arc.allocate());
    }

    @Benchmark
    public void retainRelease() {
        arc.release(arc.retain(object));
    }

    @Benchmark
    public void weakLoad() {
        arc.release(weak.loadWeakRetained(slot));
    }

    /** Each store drops one weak entry and makes another. */
    @Benchmark
    @OperationsPerInvocation(2)
    public void storeWeak() {
        weak.storeWeak(slot, other);
        weak.storeWeak(slot, object);
    }

    /** Both objects have another slot, so their entries stay. */
    @Benchmark
    @OperationsPerInvocation(2)
    public void storeSecondWeak() {
        weak.storeWeak(secondSlot, otherAnchored);
        weak.storeWeak(secondSlot, anchored);
    }

    @Benchmark
    public void allocDealloc() {
        arc.release(arc.allocate());
    }

    @Benchmark
    @OperationsPerInvocation(POOLED)
    public void autoreleaseDrain() {
        long pool = pools.autoreleasePoolPush(thread);
        for (long each : pooled) {
            pools.retainAutorelease(thread, each);
        }
        pools.autoreleasePoolPop(thread, pool);
    }

    @Benchmark
    @OperationsPerInvocation(SWING)
    public void swingInline() {
        swing(object);
    }

    @Benchmark
    @OperationsPerInvocation(SWING)
    public void swingAcross() {
        swing(halfFull);
    }

    private void swing(long swung) {
        for (int i = 0; i < SWING; i++) {
            arc.retain(swung);
        }
        for (int i = 0; i < SWING; i++) {
            arc.release(swung);
        }
    }
}
