package dev.arccheck.reference;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.Host;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The stripes, each made on first use. Every value has one, nil and tagged pointers too. */
final class SideTables {
    private static final int MAX_STRIPES = 64;

    private final AtomicReferenceArray<Stripe> stripes;
    private final int mask;
    private final Architecture architecture;
    private final Memory memory;
    private final Host host;

    SideTables(Architecture architecture, Memory memory, Host host) {
        this.stripes = new AtomicReferenceArray<>(architecture.stripes());
        this.mask = architecture.stripes() - 1;
        this.architecture = architecture;
        this.memory = memory;
        this.host = host;
    }

    /** The stripe of an address among 64. A build with fewer takes the low bits. */
    static int hash(long address) {
        return (int) ((address >>> 4) ^ (address >>> 9)) & (MAX_STRIPES - 1);
    }

    /** The low 15 bits of an address with this {@link #hash}. */
    static long colourFor(int stripe) {
        long bits = stripe & (MAX_STRIPES - 1);
        return (bits ^ (bits >>> 5)) << 4;
    }

    Stripe of(long address) {
        int index = hash(address) & mask;
        Stripe stripe = stripes.getAcquire(index);
        return stripe != null ? stripe : create(index);
    }

    Stream<Stripe> inUse() {
        return IntStream.rangeClosed(0, mask).mapToObj(stripes::getAcquire).filter(Objects::nonNull);
    }

    private Stripe create(int index) {
        Stripe stripe = new Stripe(index, new Lock(), new Records(), new WeakTable(architecture, memory, host));
        return Objects.requireNonNullElse(stripes.compareAndExchange(index, null, stripe), stripe);
    }
}
