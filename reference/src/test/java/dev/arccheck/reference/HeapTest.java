package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.Ivars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeapTest {
    private final QuietHost host = new QuietHost();
    private final ReferenceRuntime arc = host.runtime(Profile.DEFAULT);

    @Test
    void aFreedObjectIsPoisonedUntilItsAddressIsReused() {
        long object = arc.allocate();
        arc.release(object);
        LockTest.assertFault(() -> arc.retain(object), Fault.Kind.USE_AFTER_FREE);
        LockTest.assertFault(() -> arc.getIvar(object, Ivars.Kind.WEAK), Fault.Kind.USE_AFTER_FREE);
        assertThat(arc.allocate()).isEqualTo(object);
        assertThat(arc.retainCount(object)).isEqualTo(1);
    }

    @Test
    void aSlotHoldsGarbageWhenNewAndPoisonWhenFreed() {
        long slot = arc.allocateSlot();
        assertThat(arc.peekSlot(slot)).isNotZero();
        arc.freeSlot(slot);
        LockTest.assertFault(() -> arc.loadWeakRetained(slot), Fault.Kind.USE_AFTER_FREE);
    }

    @Test
    void newObjectsTakeTheStripesInTurnUnlessPlaced() {
        long[] objects = LongStream.generate(arc::allocate).limit(64).toArray();
        assertThat(Arrays.stream(objects).mapToInt(SideTables::hash)).doesNotHaveDuplicates();
        arc.release(objects[0]);
        assertThat(SideTables.hash(arc.allocateBeside(objects[40]))).isEqualTo(SideTables.hash(objects[40]));
        assertThat(arc.allocateBeside(objects[0])).isEqualTo(objects[0]);
    }

    @Test
    void addressesDoNotDependOnTheThread() {
        long elsewhere = CompletableFuture.supplyAsync(host.runtime(Profile.DEFAULT)::allocate)
                .join();
        assertThat(arc.allocate()).isEqualTo(elsewhere);
    }

    @Test
    void moreThreadsThanArenasFreeEachOthersObjects() throws Exception {
        long variable = arc.allocateVariable();
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            FutureTask<Void> task = new FutureTask<>(() -> passObjectsThrough(variable), null);
            tasks.add(task);
            new Thread(task).start();
        }
        for (FutureTask<Void> task : tasks) {
            task.get();
        }
        assertThat(arc.liveObjects()).isEqualTo(1);
        assertThat(host.deallocs).isEqualTo(12 * 10_000 - 1);
    }

    private void passObjectsThrough(long variable) {
        for (int i = 0; i < 10_000; i++) {
            long object = arc.allocate();
            synchronized (this) {
                arc.storeStrong(variable, object);
            }
            arc.release(object);
        }
    }
}
