package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Draws races: shared objects and cells, a set-up that crowds them, threads, and a reading of what the threads left. */
public final class RaceGenerator {

    private static final int MOST_CALLS_BEFORE = 100;

    /** The highest count that is reached by retains, and the highest that threads take all the way down. */
    private static final int MOST_RETAINS = 70_000;

    private static final int MOST_HANDED_OUT = 600;

    private static final int MOST_CELLS_READ = 32;
    private static final int MOST_CALLS_IF_SHORT = 10;

    private final Commons commons;
    private final Descriptor target;
    private final Shape shape;
    private final Dice dice;
    private final List<Step> steps = new ArrayList<>();

    /** It acts only outside the threads, so what it alone holds is left to the cells. */
    private final Actor main;

    private final List<Actor> threads;

    /** The block that each thread begins by copying, if they do. */
    private final Map<Actor, String> onStack = new LinkedHashMap<>();

    private RaceGenerator(Commons commons) {
        this.commons = commons;
        target = commons.target;
        shape = commons.shape;
        dice = commons.dice;
        main = new Actor(commons, null);
        threads = Stream.generate(() -> new Actor(commons, null))
                .limit(shape.threads())
                .toList();
    }

    /** Races with a few calls in each thread, without end. They depend on nothing but the arguments. */
    public static Stream<ValidTrace> shortRaces(Descriptor target, long seed) {
        return races(target, seed, dice -> Optional.of(Recipe.draw(target, dice, Shape::ofShort)))
                .filter(RaceGenerator::isShort);
    }

    /** The same, with an object whose count is at this boundary, and threads that may retain it. */
    static Stream<ValidTrace> racesAt(long boundary, Descriptor target, long seed) {
        return races(
                        target,
                        seed,
                        dice -> Optional.of(Recipe.draw(target, dice, Shape::ofShort)
                                        .at(boundary))
                                .filter(recipe -> recipe.shape().actionsBefore() <= 1
                                        && recipe.swarm().has(form -> form.op() == Op.RETAIN)))
                .filter(RaceGenerator::isShort);
    }

    private static boolean isShort(ValidTrace race) {
        return race.trace().threads().size() > 1 && race.trace().callsInThreads() <= MOST_CALLS_IF_SHORT;
    }

    /** The same with tens to thousands of calls in each thread. The target must take long threads. */
    public static Stream<ValidTrace> longRaces(Descriptor target, long seed) {
        return races(target, seed, dice -> Optional.of(Recipe.draw(target, dice, Shape::ofLong)));
    }

    private static Stream<ValidTrace> races(Descriptor target, long seed, Function<Dice, Optional<Recipe>> recipes) {
        Dice dice = new Dice(seed);
        return Stream.generate(() -> recipes.apply(dice).flatMap(recipe -> recipe.race(target, dice)))
                .filter(Optional::isPresent)
                .map(Optional::get);
    }

    static Trace draw(Commons commons, long boundary) {
        return new RaceGenerator(commons).draw(boundary);
    }

    /** The smallest race in which two threads use all of a swarm on the same things. */
    static Trace eachFormOnce(Descriptor target, Swarm swarm) {
        return new RaceGenerator(new Commons(target, swarm, Shape.PLAINEST, new Dice(0))).eachFormOnce();
    }

    private Trace eachFormOnce() {
        makeShared();
        for (Actor thread : threads) {
            commons.swarm.forms().forEach(form -> thread.perform(new Action(form, Action.Value.MEMBER), Aim.FIRST));
            thread.closePools();
        }
        fork();
        return Trace.of(steps);
    }

    private Trace draw(long boundary) {
        makeShared();
        addHooks();
        if (boundary > 0) {
            atBoundary(boundary);
        } else {
            addCounts();
        }
        if (dice.oneIn(2)) {
            fillCells();
        }
        crowd(main);
        threads.forEach(this::crowd);
        main.releaseMortals();
        steps.addAll(main.takeSteps());
        addUninitialized();
        drawThreads();
        fork();
        readWhatIsLeft();
        if (dice.oneIn(2)) {
            useWhatWasFreed();
        }
        return Trace.of(steps);
    }

    private void fork() {
        steps.add(new Step.Parallel(
                threads.stream()
                        .map(Actor::takeSteps)
                        .filter(thread -> !thread.isEmpty())
                        .toList(),
                null,
                Step.NO_LINE));
    }

    // The set-up

    private void makeShared() {
        for (int i = 0; i < shape.objects(); i++) {
            String object = commons.fresh("o");
            steps.add(commons.allocation(object));
            commons.objects.add(object);
            share(object, i < shape.objects() - shape.mortals());
        }
        if (commons.swarm.has(form -> Form.isForTheDead(form.op()))) {
            commons.dead.add(commons.fresh("d"));
            Collections.addAll(steps, Call.of(Op.ALLOC, commons.dead.get(0)), Call.of(Op.RELEASE, commons.dead.get(0)));
        }
        if (commons.swarm.has(Form::takesBlock)) {
            makeBlocks();
        }
        for (int i = 0; i < shape.slots() && commons.swarm.has(Form::takesSlot); i++) {
            // If there are only a few slots, they go to the last objects, which are those that can die.
            commons.slots.add(commons.fresh("w"));
            steps.add(Call.of(
                    Op.INIT_WEAK,
                    commons.slots.get(i),
                    dice.oneIn(8)
                            ? Words.NIL
                            : commons.objects.get(Math.floorMod(
                                    shape.slots() < shape.objects() && shape.slots() <= 2 ? -1 - i : i,
                                    shape.objects()))));
        }
    }

    /** They all capture one object, or one {@code __block} variable. */
    private void makeBlocks() {
        boolean sharesVariable = dice.oneIn(2);
        String captured = sharesVariable ? commons.fresh("r") : dice.oneOf(commons.objects);
        if (sharesVariable) {
            steps.add(Call.of(Op.BYREF, captured));
        }
        for (int i = 0; i <= Math.min(shape.mortals() + 1, 4); i++) {
            String block = commons.fresh("b");
            Collections.addAll(
                    steps,
                    Call.of(Op.STACK_BLOCK, block, i == 0 ? commons.objects.get(0) : captured),
                    Call.of(Op.BLOCK_COPY, block));
            commons.blocks.add(block);
            share(block, i == 0 || shape.mortals() == 0);
        }
        if (sharesVariable) {
            steps.add(Call.of(Op.RELEASE, captured));
        }
        if (target.has(Capability.LONG_THREADS) && dice.oneIn(2)) {
            makeBlocksOfThreads();
        }
    }

    /** Each thread has a block of its own to move to the heap. They capture one object, or a variable that is still on the stack. */
    private void makeBlocksOfThreads() {
        String captured = dice.oneIn(4) ? commons.objects.get(0) : commons.fresh("r");
        if (!commons.objects.contains(captured)) {
            steps.add(Call.of(Op.BYREF, captured));
        }
        for (Actor thread : threads) {
            String block = commons.fresh("b");
            steps.add(Call.of(Op.STACK_BLOCK, block, captured));
            onStack.put(thread, block);
        }
    }

    /** Any of the threads may hold a reference to an object that does not last. The others meet it only through cells. */
    private void share(String object, boolean lasts) {
        if (lasts) {
            commons.lasting.add(object);
            return;
        }
        main.receive(object, 1);
        List<Actor> holders = threads.stream()
                .filter(thread -> !dice.oneIn(shape.rates().stranger()))
                .toList();
        holders.forEach(holder -> holder.receive(object, 1));
        retain(object, holders.size());
    }

    private void retain(String object, long times) {
        if (times > 0) {
            steps.add(Call.of(Op.RETAIN, object).times(times));
        }
    }

    private void addHooks() {
        for (String object : commons.objects) {
            if (!commons.lasting.contains(object) && dice.oneIn(shape.rates().hook())) {
                steps.add(Actor.hook(commons, Callback.DEALLOC, object));
            }
        }
    }

    private void addCounts() {
        if (dice.oneIn(2)) {
            nearBoundary(commons.objects.get(shape.isShort() || dice.oneIn(2) ? 0 : shape.objects() - 1));
        } else if (dice.oneIn(2)) {
            // A count that has overflowed and come back may not be as it was.
            long swing = 2 * dice.half(target.claim());
            String object = commons.objects.get(shape.objects() - 1);
            if (swing <= Math.min(MOST_HANDED_OUT, target.claim().countLimit() / 4)) {
                Collections.addAll(
                        steps,
                        Call.of(Op.RETAIN, object).times(swing),
                        Call.of(Op.RELEASE, object).times(swing));
            }
        }
    }

    /** Takes a count to where it may change its representation, from below or from above. */
    private void nearBoundary(String object) {
        // Sweeps come upon a low boundary by themselves, so a high one is drawn more often here.
        long half = target.claim().profile() == null && dice.oneIn(3)
                ? 1L << dice.between(9, 12)
                : dice.half(target.claim());
        long count =
                Math.min(dice.near(half * dice.between(1, 2)), target.claim().countLimit() / 4);
        bringTo(object, count, dice.oneIn(2) ? half + 2 : 0);
    }

    /** The way down cannot be seen apart from the way up. So it is guessed that a runtime moves half of its count, or all. */
    private void atBoundary(long boundary) {
        String object = commons.objects.get(boundary <= MOST_HANDED_OUT / 2 && dice.oneIn(3) ? shape.objects() - 1 : 0);
        if (dice.oneIn(2)) {
            bringTo(object, boundary - (dice.oneIn(4) ? 1 : 0), 0);
            return;
        }
        long count = dice.near(dice.oneIn(3) ? boundary : boundary / 2 + 1);
        bringTo(object, count, Math.max(1, boundary + 1 - count));
    }

    /** Gives an object this count, by way of one that is higher by {@code descent}, and shares the references among the threads. */
    private void bringTo(String object, long count, long descent) {
        boolean lasts = commons.lasting.contains(object);
        if (count > MOST_HANDED_OUT && lasts && target.supports(Op.PRESET_COUNT) && commons.blocks.isEmpty()) {
            steps.add(
                    Call.of(descent > 0 ? Op.PRESET_COUNT_FROM_ABOVE : Op.PRESET_COUNT, object, Long.toString(count)));
        } else if (count + descent <= (lasts ? MOST_RETAINS : MOST_HANDED_OUT)) {
            retain(object, count - 1 + descent);
            if (descent > 0) {
                steps.add(Call.of(Op.RELEASE, object).times(descent));
            }
        } else {
            return;
        }
        for (long left = count - 1, i = threads.size(); i > 0 && left > 0; i--) {
            long part = (left + i - 1) / i;
            threads.get((int) i - 1).receive(object, part);
            left -= part;
        }
    }

    /** Gives each shared object's cells a value, which in the end they alone hold. */
    private void fillCells() {
        Aim.Walk each = new Aim.Walk(0, 1);
        commons.swarm.forms().stream()
                .distinct()
                .filter(form -> form.isShared()
                        && form.op().operand(0) == Operand.OBJECT
                        && Footprint.of(form.op()).write().isPresent())
                .limit(1)
                .forEach(form -> main.perform(
                        new Action(form, Action.Value.FRESH),
                        new Aim(Math.min(shape.objects(), MOST_CELLS_READ), false, each, each, each)));
    }

    /** A load in the set-up would keep its object alive, so few are drawn. */
    private void crowd(Actor actor) {
        for (int i = 0; i < shape.actionsBefore() && actor.calls() < MOST_CALLS_BEFORE; i++) {
            Action action = Action.draw(commons);
            if (Footprint.of(action.form().op()).resultGain() == 0 || dice.oneIn(8)) {
                actor.perform(action, commons.nextAim());
            }
        }
        actor.closePools();
        steps.addAll(actor.takeSteps());
    }

    /** The threads send these their first messages. */
    private void addUninitialized() {
        if (!target.supports(Trait.UNINITIALIZED) || !dice.oneIn(8)) {
            return;
        }
        for (int i = shape.isShort() ? 1 : dice.sizeUpTo(4); i > 0; i--) {
            String object = commons.fresh("o");
            Set<Trait> traits = EnumSet.of(Trait.UNINITIALIZED);
            traits.addAll(commons.swarm.traits());
            steps.add(Call.of(Op.ALLOC, object).withTraits(traits));
            commons.lasting.add(object);
            if (dice.oneIn(2)) {
                steps.add(Actor.hook(commons, Callback.INITIALIZE, object));
            }
            commons.objects.add(0, object);
        }
    }

    // The threads, and after

    private void drawThreads() {
        commons.givesLoadsBack = target.supports(Op.RELEASE_LOADED) && !dice.oneIn(4);
        onStack.forEach(Actor::copyFromStack);
        Rounds.draw(commons, threads);
        for (Actor thread : threads) {
            if (!shape.isShort() && dice.oneIn(4)) {
                thread.releaseMortals();
            }
            if (!target.supports(Op.EXIT_THREAD) || !dice.oneIn(4)) {
                thread.closePools();
            }
        }
    }

    /** The clean-up reads each slot. But it removes associations all at once, which would hide a key that is lost or there twice. */
    private void readWhatIsLeft() {
        if (target.supports(Op.RETAIN_COUNT)) {
            commons.objects.stream()
                    .filter(commons.lasting::contains)
                    .limit(MOST_CELLS_READ)
                    .forEach(object -> steps.add(Call.of(Op.RETAIN_COUNT, object)));
            commons.dead.stream()
                    .filter(object -> target.has(Capability.DEAD_OBJECTS))
                    .forEach(object -> steps.add(Call.of(Op.RETAIN_COUNT, object)));
        }
        List<Step> reads = new ArrayList<>();
        commons.written.entrySet().stream()
                .limit(MOST_CELLS_READ)
                .forEach(written -> readOf(written.getKey()).ifPresent(read -> {
                    Call write = written.getValue();
                    List<String> withNil = new ArrayList<>(write.operands());
                    withNil.set(write.op().signature().indexOf(Operand.VALUE), Words.NIL);
                    Collections.addAll(reads, read, write.withOperands(withNil), read);
                }));
        if (!reads.isEmpty() && target.supports(Op.PUSH)) {
            reads.add(0, Call.of(Op.PUSH, "last"));
            reads.add(Call.of(Op.POP, "last"));
        }
        steps.addAll(reads);
    }

    /** A record that a race has freed twice does no harm until two new objects are given it. */
    private void useWhatWasFreed() {
        List<Step> reads = new ArrayList<>();
        for (int left = shape.isShort() ? 3 : 2 + dice.sizeUpTo(MOST_CELLS_READ); left > 0; left--) {
            String object = commons.fresh("n");
            steps.add(Call.of(Op.ALLOC, object));
            if (commons.swarm.has(Form::takesSlot)) {
                steps.add(Call.of(Op.INIT_WEAK, commons.fresh("u"), object));
            }
            if (commons.swarm.has(form -> form.op() == Op.SET_ASSOCIATED)) {
                steps.add(Call.of(Op.SET_ASSOCIATED, object, "k0", object, Words.of(Policy.ASSIGN)));
                reads.add(Call.of(Op.GET_ASSOCIATED, object, "k0"));
            }
        }
        steps.addAll(reads);
    }

    private Optional<Call> readOf(Cell cell) {
        Op op = cell.kind() == Cell.Kind.ASSOCIATION ? Op.GET_ASSOCIATED : Op.GET_IVAR;
        return Optional.of(Call.of(op, cell.owner(), cell.name())).filter(target::supports);
    }
}
