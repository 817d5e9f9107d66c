package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.spec.runtime.Fault;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LockTest {
    private final Lock lock = new Lock();

    @Test
    void onlyTheOwnerMayUnlock() {
        assertFault(lock::unlock, Fault.Kind.BAD_UNLOCK);
        lock.lock();
        CompletableFuture.runAsync(() -> assertFault(lock::unlock, Fault.Kind.BAD_UNLOCK))
                .join();
        lock.unlock();
        assertFault(lock::unlock, Fault.Kind.BAD_UNLOCK);
    }

    @Test
    void theOwnerCannotLockAgain() {
        lock.lock();
        assertFault(lock::lock, Fault.Kind.DEADLOCK);
    }

    static void assertFault(Runnable call, Fault.Kind kind) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.kind()).isEqualTo(kind));
    }
}
