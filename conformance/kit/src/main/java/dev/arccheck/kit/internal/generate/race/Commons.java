package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the threads of one race share while it is being drawn. */
final class Commons {
    private static final int AIMS_REMEMBERED = 4;

    final Descriptor target;
    final Swarm swarm;
    final Shape shape;
    final Dice dice;

    /** The first always lasts. */
    final List<String> objects = new ArrayList<>();

    final List<String> blocks = new ArrayList<>();
    final List<String> slots = new ArrayList<>();

    /** The objects that have died before the threads begin, if calls may name those. */
    final List<String> dead = new ArrayList<>();

    /** The objects and blocks that outlive the threads, so that any may use them at any time. */
    final Set<String> lasting = new HashSet<>();

    /** The writes to cells of lasting owners, one for each cell, so that the trace can end by reading them. */
    final Map<Cell, Call> written = new LinkedHashMap<>();

    /** Whether a thread gives back what it loads, so that the object can die later. */
    boolean givesLoadsBack;

    private final List<Aim> recent = new ArrayList<>();
    private int names;
    private int placed;
    private int untouched;

    Commons(Descriptor target, Swarm swarm, Shape shape, Dice dice) {
        this.target = target;
        this.swarm = swarm;
        this.shape = shape;
        this.dice = dice;
    }

    String fresh(String prefix) {
        return prefix + ++names;
    }

    /** Makes an object. For as long as the shape allows, it shares its locks with one of the first two. */
    Call allocation(String name) {
        List<String> anchors =
                objects.stream().limit(2).filter(lasting::contains).toList();
        boolean isPlaced =
                placed < shape.neighbours() && !anchors.isEmpty() && target.supports(Op.ALLOC_BESIDE) && !dice.oneIn(4);
        placed += isPlaced ? 1 : 0;
        return (isPlaced ? Call.of(Op.ALLOC_BESIDE, name, dice.oneOf(anchors)) : Call.of(Op.ALLOC, name))
                .withTraits(swarm.traits());
    }

    /** Most often what some thread has just aimed at. */
    Aim nextAim() {
        Aim aim = recent.isEmpty() || dice.oneIn(2)
                ? Aim.draw(shape, untouched, dice)
                : dice.oneOf(recent).varied(dice);
        if (aim.object().start() == untouched) {
            untouched = aim.object().at(aim.length() - 1) + 1;
        }
        recent.add(aim);
        if (recent.size() > AIMS_REMEMBERED) {
            recent.remove(0);
        }
        return aim;
    }

    boolean needsPools() {
        return target.supports(Op.PUSH) && swarm.has(form -> form.op().usesPools());
    }
}
