package dev.arccheck.benchmarks;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.HeapAccounting;
import dev.arccheck.spec.runtime.WeakReferences;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Many live objects, each with one weak slot, visited in turn. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class Population {
    @Param({"100000", "1000000"})
    int size;

    /** Whether the visits are in random order, instead of the order of allocation. */
    @Param({"false", "true"})
    boolean shuffled;

    private ArcRuntime arc;
    private WeakReferences weak;
    private long[] objects;
    private long[] slots;
    private int next;

    @Setup
    public void setUp(Subject subject) {
        arc = subject.arc;
        weak = subject.weak;
        objects = LongStream.generate(arc::allocate).limit(size).toArray();
        slots = Arrays.stream(objects).map(subject::slotFor).toArray();
        if (shuffled) {
            shuffle(objects);
            shuffle(slots);
        }
    }

    /** Arrays of one length get the same permutation. */
    private static void shuffle(long[] array) {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = array.length - 1; i > 0; i--) {
            int j = random.nextInt(i + 1);
            long displaced = array[j];
            array[j] = array[i];
            array[i] = displaced;
        }
    }

    @Benchmark
    public void weakLoad() {
        arc.release(weak.loadWeakRetained(slots[advance()]));
    }

    /** An object dies, which clears its slot, and a new one takes its place. */
    @Benchmark
    public void replace() {
        int i = advance();
        arc.release(objects[i]);
        objects[i] = arc.allocate();
        weak.storeWeak(slots[i], objects[i]);
    }

    private int advance() {
        next = next + 1 == size ? 0 : next + 1;
        return next;
    }

    /** The Java heap that the runtime holds for each object, its slot and its weak entry. */
    static long bytesPerObject(int size) {
        long before = heapInUse();
        Subject subject = new Subject();
        for (int i = 0; i < size; i++) {
            subject.slotFor(subject.arc.allocate());
        }
        long after = heapInUse();
        return (after - before) / ((HeapAccounting) subject.arc).liveObjects();
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
