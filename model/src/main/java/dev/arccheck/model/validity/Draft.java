package dev.arccheck.model.validity;

import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A trace that is built step by step, and stays valid because it turns down each step that would not be. */
public final class Draft {
    private final List<Step> steps = new ArrayList<>();
    private final Predicate<Needs> affordable;
    private Ownership ownership = new Ownership();

    /** Starts an empty trace, which will never need more than {@code affordable} accepts. */
    public Draft(Predicate<Needs> affordable) {
        this.affordable = affordable;
    }

    /** Appends all of these top-level steps, or none. */
    public boolean offer(List<? extends Step> more) {
        boolean intact = false;
        try {
            more.forEach(ownership::admit);
            if (affordable.test(ownership.needs())) {
                steps.addAll(more);
                return true;
            }
        } catch (InvalidTraceException refused) {
            intact = more.size() == 1 && ownership.isIntactAfter(more.get(0));
        }
        if (!intact) {
            ownership = new Ownership();
            steps.forEach(ownership::admit);
        }
        return false;
    }

    /** What is known after the steps so far. */
    public Ownership ownership() {
        return ownership;
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }
}
