package dev.arccheck.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.EnumSet;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReferenceProviderTest {
    @Test
    void theServiceLoaderFindsTheDefaultProfile() {
        assertThat(ServiceLoader.load(RuntimeProvider.class))
                .extracting(RuntimeProvider::name)
                .containsExactly("reference:779.1:x86_64");
    }

    @ParameterizedTest
    @MethodSource("dev.arccheck.spec.Profile#all")
    void everyProfileClaimsLayoutWithEveryCapabilityOfObjc4(Profile profile) {
        RuntimeProvider provider = new ReferenceProvider().as(profile);
        assertThat(provider.claim()).isEqualTo(Claim.layout(profile));
        assertThat(Capability.of(provider.create(new QuietHost())))
                .isEqualTo(EnumSet.complementOf(
                        EnumSet.of(Capability.DEAD_OBJECTS, Capability.SURPLUS_RELEASES, Capability.COLLECT)));
    }
}
