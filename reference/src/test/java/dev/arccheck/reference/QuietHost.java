package dev.arccheck.reference;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Warning;

/** A program whose only reaction is to count deallocs. */
final class QuietHost implements Host {
    long deallocs;

    ReferenceRuntime runtime(Profile profile) {
        return new ReferenceRuntime(profile, new IsaLayout(profile), this);
    }

    @Override
    public synchronized void dealloc(long object) {
        deallocs++;
    }

    @Override
    public void destruct(long object, long cls) {}

    @Override
    public void initialize(long cls) {}

    @Override
    public long copy(long object) {
        throw new AssertionError("unexpected copy");
    }

    @Override
    public void warn(Warning warning) {
        throw new AssertionError("unexpected " + warning);
    }

    @Override
    public void moved(long from, long to) {}
}
