package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.runtime.ThreadContext;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class PoolStackTest {
    @Test
    void aMillionCellsDrainOnASmallStack() throws Exception {
        QuietHost host = new QuietHost();
        ReferenceRuntime arc = host.runtime(Profile.DEFAULT);
        ThreadContext thread = arc.attachThread();
        long pool = arc.autoreleasePoolPush(thread);
        for (int i = 0; i < 1_000_000; i++) {
            arc.autorelease(thread, arc.allocate());
        }
        assertThat(arc.inspectPools(thread).pages()).isEqualTo(1981);

        FutureTask<Void> pop = new FutureTask<>(() -> arc.autoreleasePoolPop(thread, pool), null);
        new Thread(null, pop, "small stack", 32 * 1024).start();
        pop.get();

        assertThat(host.deallocs).isEqualTo(1_000_000);
        assertThat(arc.inspectPools(thread)).isEqualTo(new PoolState(false, 1, 0, List.of()));
    }
}
