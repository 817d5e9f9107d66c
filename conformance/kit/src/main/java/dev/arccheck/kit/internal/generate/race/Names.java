package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.model.validity.Validity;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names of a set-up that a race may use, those nearest to its first thread first. */
final class Names {
    private static final int MOST_OF_A_KIND = 3;

    private final Map<Operand, List<String>> byKind = new EnumMap<>(Operand.class);
    private final Set<String> withIvars = new HashSet<>();

    /** Starts from the names in {@code focus}, and adds those that a step of the set-up mentions beside one of them. */
    Names(List<Step> setUp, List<Step> focus, Validity state) {
        Map<String, Operand> near = new LinkedHashMap<>();
        calls(focus).forEach(call -> near.putAll(namesIn(call)));
        List<Call> latestFirst = calls(setUp);
        Collections.reverse(latestFirst);
        for (int pass = 0; pass < 2; pass++) {
            latestFirst.stream().map(Names::namesIn).forEach(names -> {
                if (!Collections.disjoint(names.keySet(), near.keySet())) {
                    names.forEach(near::putIfAbsent);
                }
            });
        }
        near.forEach((name, kind) -> {
            boolean usable =
                    kind == Operand.OBJECT ? state.isUsable(name) : kind != Operand.SLOT || state.isInitialized(name);
            if (usable && of(kind).size() < MOST_OF_A_KIND) {
                of(kind).add(name);
            }
        });
        latestFirst.stream()
                .filter(call -> call.traits().contains(Trait.IVARS))
                .forEach(call -> withIvars.add(call.subject()));
    }

    List<String> of(Operand kind) {
        return byKind.computeIfAbsent(kind, unused -> new ArrayList<>());
    }

    boolean hasIvars(String object) {
        return withIvars.contains(object);
    }

    /** The calls among the steps, and in their blocks. */
    static List<Call> calls(List<Step> steps) {
        List<Call> calls = new ArrayList<>();
        Trace.walk(steps, step -> {
            if (step instanceof Call call) {
                calls.add(call);
            }
        });
        return calls;
    }

    private static Map<String, Operand> namesIn(Call call) {
        Map<String, Operand> names = new LinkedHashMap<>();
        for (int i = 0; i < call.operands().size(); i++) {
            Operand kind = call.op().operand(i);
            if (call.names(i)) {
                names.put(call.operand(i), kind.isObject() ? Operand.OBJECT : kind);
            }
        }
        return names;
    }
}
