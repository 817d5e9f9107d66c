package dev.arccheck.reference;

import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;

/** Makes the reference runtime, as any release and architecture of objc4. */
public final class ReferenceProvider implements RuntimeProvider {
    private final Profile profile;
    private final IsaLayout layout;

    public ReferenceProvider() {
        this(Profile.DEFAULT);
    }

    public ReferenceProvider(Profile profile) {
        this.profile = profile;
        this.layout = new IsaLayout(profile);
    }

    @Override
    public ArcRuntime create(Host host) {
        return new ReferenceRuntime(profile, layout, host);
    }

    @Override
    public String name() {
        return "reference:" + profile;
    }

    @Override
    public Claim claim() {
        return Claim.layout(profile);
    }

    @Override
    public ReferenceProvider as(Profile other) {
        return new ReferenceProvider(other);
    }
}
