package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Architecture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashTest {
    @ParameterizedTest
    @CsvSource({
        "0x10,           1,  1, 0x8a477891",
        "0x1000,         8,  0, 0x5c246f07",
        "0x600000c04030, 35, 3, 0x5d1d9e67",
        "0x7ffeefbff5a8, 32, 0, 0x57c669ea"
    })
    void addressesHashAsInObjc4(long address, int of64, int of8, long ptrHash) {
        assertThat(stripe(Architecture.X86_64, address)).isEqualTo(of64);
        assertThat(stripe(Architecture.ARM64, address)).isEqualTo(of8);
        assertThat(Integer.toUnsignedLong(AddressTable.ptrHash(address))).isEqualTo(ptrHash);
    }

    @Test
    void everyStripeHasAColour() {
        for (int stripe = 0; stripe < 64; stripe++) {
            assertThat(SideTables.hash(12345 * Memory.WORD + SideTables.colourFor(stripe)))
                    .isEqualTo(stripe);
        }
    }

    private static int stripe(Architecture architecture, long address) {
        return new SideTables(architecture, new Memory(), new QuietHost())
                .of(address)
                .index();
    }
}
