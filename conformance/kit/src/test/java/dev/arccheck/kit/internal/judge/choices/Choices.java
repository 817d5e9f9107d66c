package dev.arccheck.kit.internal.judge.choices;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One answer to each question that the ARC contract leaves open. */
record Choices(Set<Switch> switches, HandOff handOff, List<Stage> teardown) {
    /** Departures from what objc4 does. */
    enum Switch {
        /** Pools and associations release their oldest reference first. */
        FIRST_IN_FIRST_OUT,
        MOVE_LEAVES_SOURCE,
        NONATOMIC_GETTER_AUTORELEASES,
        DYING_STORE_GIVES_NIL,
        /** A dealloc that another one causes waits until that one is over. */
        DEFERS_NESTED_DEALLOC
    }

    enum HandOff {
        NEVER,
        WHEN_PAIRED,
        /** The accepting call takes the top entry of the pool, if a returning call added it for the same object. */
        WHEN_TOP_WAS_RETURNED
    }

    /** What follows the dealloc method. */
    enum Stage {
        DESTRUCTORS,
        IVARS,
        ASSOCIATIONS
    }

    static List<Choices> all() {
        List<Choices> all = new ArrayList<>();
        Switch[] each = Switch.values();
        for (int bits = 0; bits < 1 << each.length; bits++) {
            Set<Switch> on = EnumSet.noneOf(Switch.class);
            for (int i = 0; i < each.length; i++) {
                if ((bits >> i & 1) == 1) {
                    on.add(each[i]);
                }
            }
            for (HandOff handOff : HandOff.values()) {
                orders().forEach(order -> all.add(new Choices(on, handOff, order)));
            }
        }
        return all;
    }

    private static List<List<Stage>> orders() {
        List<List<Stage>> orders = new ArrayList<>();
        for (int turn = 0; turn < Stage.values().length; turn++) {
            List<Stage> order = new ArrayList<>(List.of(Stage.values()));
            Collections.rotate(order, turn);
            orders.add(List.copyOf(order));
            Collections.reverse(order);
            orders.add(order);
        }
        return orders;
    }

    boolean has(Switch one) {
        return switches.contains(one);
    }
}
