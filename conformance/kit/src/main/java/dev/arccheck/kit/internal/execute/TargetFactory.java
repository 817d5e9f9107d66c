package dev.arccheck.kit.internal.execute;

import java.util.List;

/** Opens one kind of target inside a worker. It needs a constructor with no parameters. */
public interface TargetFactory {
    /**
     * Opens a target and runs a first check of it.
     *
     * @throws SetupException if that fails
     */
    Target open(List<String> arguments);

    /** One whose runtimes run in processes of their own. */
    interface OutOfProcess extends TargetFactory {}
}
