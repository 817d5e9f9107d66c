package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Profile;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kit sees an isa's fields, and not where they lie. */
class IsaLayoutTest {
    private static IsaLayout layout(String profile) {
        return new IsaLayout(Profile.parse(profile));
    }

    @ParameterizedTest
    @CsvSource({
        "779.1:x86_64, 1, 2, 53, 54, 55, 56",
        "779.1:arm64,  1, 2, 42, 43, 44, 45",
        "951.1:x86_64, 1, 2, 53, 64, 55, 56",
        "951.1:arm64e, 1, 64, 2, 64, 55, 56"
    })
    void fieldsLieAtApplesBitsOrAreAbsent(
            String profile, int assoc, int dtor, int weak, int deallocating, int sidetable, int rcOne) {
        IsaLayout layout = layout(profile);
        LongStream masks = LongStream.of(
                layout.hasAssoc,
                layout.hasCxxDtor,
                layout.weaklyReferenced,
                layout.deallocating,
                layout.hasSidetableRc,
                layout.rcOne);
        assertThat(masks.mapToInt(Long::numberOfTrailingZeros))
                .containsExactly(assoc, dtor, weak, deallocating, sidetable, rcOne);
    }

    @ParameterizedTest
    @CsvSource({
        "779.1:x86_64, 0x00007ffffffffff8, 0x001d800000000001",
        "779.1:arm64,  0x0000000ffffffff8, 0x000001a000000001",
        "951.1:x86_64, 0x00007ffffffffff8, 0x011d800000000001",
        "951.1:arm64,  0x0000000ffffffff8, 0x000021a000000001",
        "951.1:arm64e, 0x007ffffffffffff8, 0x0100000000000001"
    })
    void aFreshIsaIsTheMagicValueTheClassAndACountOfOne(String profile, long isaMask, long rest) {
        IsaLayout layout = layout(profile);
        ObjcClass root = new ClassTable(layout, new QuietHost()).root;
        assertThat(layout.classOf(-1)).isEqualTo(isaMask);
        assertThat(layout.fresh(root)).isEqualTo(rest | root.address);
    }
}
