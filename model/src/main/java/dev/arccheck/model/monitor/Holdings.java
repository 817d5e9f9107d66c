package dev.arccheck.model.monitor;

import dev.arccheck.model.pool.OpenPools;
import dev.arccheck.spec.trace.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Who refers to whom after one event of a history, as the contract has it.
 *
 * @param objects each allocated object, in order of name
 * @param pools each open pool, outermost first
 */
public record Holdings(Map<String, Held> objects, List<Pool> pools) {
    /**
     * One object's references.
     *
     * @param holders how many each has: the trace, a pool, a variable, an ivar or an association
     * @param possible how many more the runtime may or may not have
     */
    public record Held(Map<String, Long> holders, long possible) {}

    /** A pool, with its entries in words. The name is empty for what is autoreleased with no pool in place. */
    public record Pool(int thread, String name, List<String> entries) {}

    static Holdings of(ReferenceState state) {
        Map<String, Map<String, Long>> holders = new HashMap<>();
        List<Pool> pools = new ArrayList<>();
        new TreeMap<>(state.threads())
                .forEach((thread, open) -> open.stack().forEach(pool -> {
                    String holder = pool.name().isEmpty() ? "no pool" : "pool " + pool.name();
                    pool.certain().forEach(entry -> hold(holders, entry.object(), holder, entry.times()));
                    List<String> entries = Stream.concat(
                                    pool.certain().stream()
                                            .filter(entry -> entry.times() > 0)
                                            .map(Holdings::words),
                                    pool.possible().stream().map(entry -> "perhaps " + words(entry)))
                            .toList();
                    if (!pool.name().isEmpty() || !entries.isEmpty()) {
                        pools.add(new Pool(thread, pool.name(), entries));
                    }
                }));
        state.strong()
                .values()
                .forEach(cells -> cells.forEach((cell, held) ->
                        hold(holders, held.value(), words(cell), held.policy().owns() ? 1 : 0)));

        Map<String, Held> objects = new TreeMap<>();
        state.counts().objects().forEach((name, life) -> {
            long elsewhere = holders.getOrDefault(name, Map.of()).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            hold(holders, name, "the trace", life.certain() - elsewhere);
            objects.put(name, new Held(holders.getOrDefault(name, Map.of()), life.possible()));
        });
        return new Holdings(objects, pools);
    }

    private static void hold(Map<String, Map<String, Long>> holders, String object, String holder, long times) {
        if (times > 0) {
            holders.computeIfAbsent(object, unused -> new TreeMap<>()).merge(holder, times, Long::sum);
        }
    }

    private static String words(OpenPools.Entry<String> entry) {
        return entry.object() + (entry.times() == 1 ? "" : " x" + entry.times());
    }

    private static String words(Cell cell) {
        return switch (cell.kind()) {
            case SLOT -> cell.name();
            case VARIABLE -> "variable " + cell.name();
            case STRUCT -> "struct " + cell.name();
            case IVAR -> cell.owner() + "." + cell.name();
            case ASSOCIATION -> "key " + cell.name() + " of " + cell.owner();
        };
    }
}
