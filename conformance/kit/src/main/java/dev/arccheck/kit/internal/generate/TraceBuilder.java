package dev.arccheck.kit.internal.generate;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A trace being generated: the names so far, and the random. Moves propose steps, and invalid ones are left out. */
final class TraceBuilder {
    /** Names that a {@code repeat} made: {@code name[0]} up to {@code name[size - 1]}. */
    record Family(String name, int size, boolean slots) {}

    final Descriptor target;
    final List<String> objects = new ArrayList<>();
    final List<String> immortals = new ArrayList<>();
    final List<String> classObjects = new ArrayList<>();
    final List<String> withIvars = new ArrayList<>();
    final List<String> blocks = new ArrayList<>();
    final List<String> owners = new ArrayList<>();
    final List<String> slots = new ArrayList<>();
    final List<String> poolsPushed = new ArrayList<>();
    final List<Family> families = new ArrayList<>();

    private final ValidSteps valid;
    private final List<Move> nestable;
    private Dice dice = new Dice(0);
    private int names;

    // Inside a callback, steps are only collected: whether they are valid shows when the callback would run.
    private @Nullable List<Step> body;
    private @Nullable String self;
    private final Set<String> madeInBody = new HashSet<>();

    TraceBuilder(Descriptor target, List<Move> moves) {
        this.target = target;
        nestable = moves.stream().filter(Move::nests).toList();
        valid = new ValidSteps(target::meets);
    }

    void play(Move move, long seed) {
        dice = new Dice(seed);
        move.play(this);
    }

    ValidTrace trace() {
        return valid.trace();
    }

    // Random choices

    boolean oneIn(int n) {
        return dice.oneIn(n);
    }

    int between(int least, int most) {
        return dice.between(least, most);
    }

    <T> T oneOf(List<T> choices) {
        return dice.oneOf(choices);
    }

    /** One of the operations that the target supports, of which the first always is. */
    Op oneOf(Op first, Op... others) {
        int choice = between(0, others.length);
        return choice < others.length && target.supports(others[choice]) ? others[choice] : first;
    }

    /** Within two of {@code edge}, and positive. */
    long near(long edge) {
        return dice.near(edge);
    }

    /** See {@link Dice#half}. */
    long half() {
        return dice.half(target.claim());
    }

    /** One of the names that pass the test. Recent ones are likelier, so that features meet on one object. */
    Optional<String> pick(List<String> candidates, Predicate<String> test) {
        int size = candidates.size();
        int start = size == 0 || oneIn(2) ? size - 1 : between(0, size - 1);
        for (int i = 0; i < size; i++) {
            String name = candidates.get(Math.floorMod(start - i, size));
            if (test.test(name)) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    // Operands

    String fresh(String prefix) {
        String name = prefix + ++names;
        if (body != null) {
            madeInBody.add(name);
        }
        return name;
    }

    boolean isUsable(String object) {
        return madeInBody.contains(object) || valid.validity().isUsable(object);
    }

    boolean isSelf(String object) {
        return object.equals(self);
    }

    boolean isNested() {
        return body != null;
    }

    long owned(String object) {
        return isSelf(object)
                ? 0
                : madeInBody.contains(object) ? 1 : valid.validity().owned(object);
    }

    /** A usable instance of a class; a new one if there is none. Inside a dealloc it is often the dying one. */
    String object() {
        String dying = self;
        return dying != null && oneIn(2)
                ? dying
                : pick(objects, name -> !isSelf(name) && isUsable(name) && !blocks.contains(name))
                        .orElseGet(this::alloc);
    }

    /** The same, but never the dying one, and perhaps a block. */
    String other() {
        return pick(objects, name -> !isSelf(name) && isUsable(name)).orElseGet(this::alloc);
    }

    /** An object of which the trace may release a reference. */
    String owned() {
        return pick(objects, name -> owned(name) > 0).orElseGet(this::alloc);
    }

    /** Mostly what {@code usual} gives, and sometimes nil or an immortal. */
    String orOdd(Supplier<String> usual) {
        return !immortals.isEmpty() && oneIn(4) ? oneOf(immortals) : oneIn(12) ? Words.NIL : usual.get();
    }

    Optional<String> slot() {
        return pick(slots, name -> madeInBody.contains(name) || valid.validity().isInitialized(name));
    }

    List<String> openPools() {
        return valid.validity().openPools();
    }

    /** A new object. In a trace that has classes among its themes, any object may be of an unusual one. */
    String alloc() {
        return nestable.contains(Move.ALLOC_WITH_TRAITS) && oneIn(2) ? ObjectMoves.unusual(this) : allocWith();
    }

    /** It sometimes shares its locks with another object. */
    String allocWith(Trait... traits) {
        String name = fresh("o");
        Optional<String> neighbour = target.supports(Op.ALLOC_BESIDE) && oneIn(6)
                ? pick(
                        classObjects.isEmpty() || oneIn(2) ? objects : classObjects,
                        other -> isUsable(other) && !blocks.contains(other))
                : Optional.empty();
        add(neighbour
                .map(other -> Call.of(Op.ALLOC_BESIDE, name, other))
                .orElse(Call.of(Op.ALLOC, name))
                .withTraits(Set.of(traits)));
        objects.add(name);
        return name;
    }

    // Steps

    boolean add(Op op, String... operands) {
        return add(Call.of(op, operands));
    }

    /** Adds all of the steps, or none. */
    boolean add(Step... steps) {
        return body != null ? Collections.addAll(body, steps) : valid.offer(List.of(steps));
    }

    boolean repeat(long count, Step... steps) {
        return add(new Step.Repeat((int) count, "i", List.of(steps), Step.NO_LINE));
    }

    /** The steps that {@code moves} proposes for a callback of {@code object}. */
    List<Step> body(String object, Runnable moves) {
        List<Step> steps = new ArrayList<>();
        body = steps;
        self = object;
        moves.run();
        body = null;
        self = null;
        madeInBody.clear();
        return steps;
    }

    void playAnyNested() {
        oneOf(nestable).play(this);
    }
}
