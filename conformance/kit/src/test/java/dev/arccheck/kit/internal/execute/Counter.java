package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Counted;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.concurrent.atomic.AtomicInteger;

/** A class that counts its own references, and throws when it is used after the last. */
record Counter(String style) implements RuntimeProvider {
    enum Style {
        CORRECT,
        /** It takes an addition back if it found zero, and another thread can see it meanwhile. */
        ADDS_FIRST,
        REVIVES,
        RELEASES_THE_DEAD,
        MISCOUNTS
    }

    private Counted<AtomicInteger> counted() {
        return Counted.of(() -> new AtomicInteger(1), this::retain, this::release)
                .withCount(count -> count.get() + (is(Style.MISCOUNTS) && count.get() > 2 ? 1 : 0))
                .refusingRetainWith(IllegalStateException.class)
                .refusingReleaseWith(IllegalStateException.class);
    }

    private boolean is(Style wanted) {
        return style.equals(wanted.name());
    }

    private void retain(AtomicInteger count) {
        boolean addsFirst = is(Style.ADDS_FIRST) || is(Style.REVIVES);
        if ((addsFirst ? count.getAndIncrement() : addUnlessZero(count, 1)) == 0 && !is(Style.REVIVES)) {
            count.addAndGet(addsFirst ? -1 : 0);
            throw new IllegalStateException();
        }
    }

    private boolean release(AtomicInteger count) {
        int old = addUnlessZero(count, -1);
        if (old == 0 && !is(Style.RELEASES_THE_DEAD)) {
            throw new IllegalStateException();
        }
        return old == 1;
    }

    private static int addUnlessZero(AtomicInteger count, int more) {
        int old = count.get();
        while (old != 0 && !count.compareAndSet(old, old + more)) {
            old = count.get();
        }
        return old;
    }

    @Override
    public Claim claim() {
        return counted().claim();
    }

    @Override
    public ArcRuntime create(Host host) {
        return counted().create(host);
    }
}
