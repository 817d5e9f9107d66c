package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The few operations and traits of one race. With so few, threads meet often, and a shallow defect in one feature leaves
 * most races free to find the others.
 *
 * @param forms each as often as it is to be drawn
 * @param traits of the classes of the race's objects
 */
record Swarm(List<Form> forms, Set<Trait> traits) {
    private static final int MOST_FEATURES = 3;
    private static final int MOST_WEIGHT = 2;
    private static final int FORMS_OF_AN_OPERATION = 2;

    /** Those that a class can have, or be given, while threads use its instances. */
    static final List<Trait> TRAITS = List.of(Trait.RAW, Trait.CUSTOM, Trait.DESTRUCTOR);

    /**
     * Draws one.
     *
     * @param isRunnable whether the target can take two threads that each use all of a swarm
     */
    static Swarm draw(Descriptor target, Dice dice, Predicate<Swarm> isRunnable) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        TRAITS.stream().filter(trait -> target.supports(trait) && dice.oneIn(8)).forEach(traits::add);
        Swarm distinct = new Swarm(List.of(), traits);
        List<Form> weighted = new ArrayList<>();
        // Two forms may each be safe to share, but not together, so the order in which they are tried varies.
        for (Form form : shuffled(forms(target, dice), dice)) {
            for (Form choice : List.of(form.shared(), form)) {
                Swarm larger = distinct.with(choice);
                if (isRunnable.test(larger)) {
                    distinct = larger;
                    weighted.addAll(
                            Collections.nCopies(choice.isShared() ? 2 * dice.sizeUpTo(MOST_WEIGHT) : 1, choice));
                    break;
                }
            }
        }
        return new Swarm(weighted, distinct.traits());
    }

    private static Set<Form> forms(Descriptor target, Dice dice) {
        Map<Object, List<Op>> features = Form.operations(target).stream()
                .collect(Collectors.groupingBy(Form::feature, LinkedHashMap::new, Collectors.toList()));
        List<List<Op>> weighted = new ArrayList<>();
        // The more operations and operands a feature has, the more ways its calls have to meet.
        features.values()
                .forEach(ops -> weighted.addAll(Collections.nCopies(
                        ops.size()
                                * ops.stream()
                                        .mapToInt(op -> op.signature().size())
                                        .max()
                                        .orElseThrow(),
                        ops)));
        Set<Form> forms = new LinkedHashSet<>();
        for (int left = dice.oneIn(3) ? dice.between(2, MOST_FEATURES) : 1; left > 0; left--) {
            List<Op> feature = dice.oneOf(weighted);
            for (Op op : feature) {
                for (int i = dice.oneIn(feature.size() > 3 ? 3 : 6) ? 0 : FORMS_OF_AN_OPERATION; i > 0; i--) {
                    forms.add(Form.draw(op, target, dice));
                }
            }
        }
        if (forms.isEmpty() || dice.oneIn(3)) {
            forms.add(Form.draw(Op.RETAIN, target, dice));
            forms.add(Form.draw(Op.RELEASE, target, dice));
        }
        return forms;
    }

    private static List<Form> shuffled(Set<Form> forms, Dice dice) {
        List<Form> shuffled = new ArrayList<>();
        forms.forEach(form -> shuffled.add(dice.between(0, shuffled.size()), form));
        return shuffled;
    }

    private Swarm with(Form form) {
        Set<Trait> more = EnumSet.noneOf(Trait.class);
        more.addAll(traits);
        if (form.op().needsIvars()) {
            more.add(Trait.IVARS);
        }
        return new Swarm(Stream.concat(forms.stream(), Stream.of(form)).toList(), more);
    }

    /** The forms that read what this one writes, if it writes. */
    List<Form> readsOf(Form form) {
        Footprint write = Footprint.of(form.op());
        return write.write().isEmpty()
                ? List.of()
                : forms.stream()
                        .filter(other -> {
                            Footprint read = Footprint.of(other.op());
                            return read.cells().equals(write.cells())
                                    && read.write().isEmpty()
                                    && other.op().answers();
                        })
                        .toList();
    }

    boolean has(Predicate<Form> test) {
        return forms.stream().anyMatch(test);
    }
}
