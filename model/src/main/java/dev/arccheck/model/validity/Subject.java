package dev.arccheck.model.validity;

import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one object before the trace runs. */
final class Subject {
    final String name;
    final Set<Trait> traits;
    final boolean mortal;

    /** References that the trace may release. */
    long owned;

    /** Certain references of pools, variables and associations. */
    long kept;

    /** References that an open task took for itself or its pools. */
    long taken;

    /** References that may or may not exist. */
    long possible;

    /** How many open tasks rely on a reference that is not theirs. */
    int borrowers;

    /** Whether its last certain reference has gone. */
    boolean doomed;

    boolean certainlyDead;
    boolean untouched = true;
    Step.@Nullable Hook onDealloc;

    /** Its onInitialize block, if it was given one. */
    @Nullable
    Task initializer;

    /** Its dealloc or its class's +initialize, if that may have run and may be yet to. */
    @Nullable
    Task pending;

    /** The task that allocates it, if one does. */
    @Nullable
    Task maker;

    final Cells associations = new Cells(true);
    final Cells ivars = new Cells(false);
    final Slot weakIvar = new Slot();

    Subject(String name, Set<Trait> traits, boolean mortal) {
        this.name = name;
        this.traits = traits;
        this.mortal = mortal;
    }

    boolean isCertain() {
        return !mortal || owned + kept > 0;
    }
}
