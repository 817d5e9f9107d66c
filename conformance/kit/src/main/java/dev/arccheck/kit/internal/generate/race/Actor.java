package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Draws the steps of one thread or callback. It keeps count of its own references and slots, so what it draws is valid
 * whatever the other threads do, and no step has to be checked.
 */
final class Actor {
    private static final int DEEPEST_POOL = 4;

    private final Commons commons;
    private final Dice dice;
    private final Shape shape;
    private final String suffix;

    /** The object whose callback this is, if it is one. */
    private final @Nullable String self;

    private final Map<String, Long> references = new LinkedHashMap<>();
    private final List<String> ownObjects = new ArrayList<>();
    private final List<String> ownSlots = new ArrayList<>();
    private final List<String> destroyedSlots = new ArrayList<>();
    private final List<String> pools = new ArrayList<>();
    private List<Step> steps = new ArrayList<>();
    private long calls;

    Actor(Commons commons, @Nullable String self) {
        this.commons = commons;
        this.self = self;
        dice = commons.dice;
        shape = commons.shape;
        suffix = commons.fresh("_");
    }

    /** The steps of a callback of this object. They can run on any thread, so they use only what threads may share. */
    static Step hook(Commons commons, Callback callback, String object) {
        Actor actor = new Actor(commons, object);
        for (int left = commons.dice.between(1, 2); left > 0; left--) {
            Action action = Action.draw(commons);
            if (action.form().isShared()) {
                actor.perform(action, commons.nextAim().oneCall(0));
            }
        }
        actor.releaseMortals();
        actor.closePools();
        return new Step.Hook(callback, object, actor.takeSteps(), Step.NO_LINE);
    }

    /** The steps since it was last asked. */
    List<Step> takeSteps() {
        List<Step> taken = steps;
        steps = new ArrayList<>();
        calls = 0;
        return taken;
    }

    /** How many calls those make. */
    long calls() {
        return calls;
    }

    /** Is given references that the set-up took for it. */
    void receive(String object, long count) {
        references.merge(object, count, (old, more) -> old + more == 0 ? null : old + more);
    }

    private long held(String object) {
        return references.getOrDefault(object, 0L);
    }

    void perform(Action action, Aim aim) {
        Form form = action.form();
        Op op = form.op();
        if (op.usesPools() && pools.isEmpty() && commons.needsPools()) {
            push();
        }

        boolean isOwn = !form.isShared() || (aim.isOwn() && self == null);
        boolean inBulk = op.repeats() && dice.oneIn(2);
        for (int i = 0; i < (inBulk ? 1 : aim.length()); i++) {
            if (i > 0 && Footprint.of(op).closesSlot() && ownSlots.isEmpty()) {
                break;
            }
            if (Footprint.of(op).allocates()) {
                newObject();
            } else {
                add(call(form, aim.oneCall(i), isOwn, action.value()).times(inBulk ? aim.length() : 1));
            }
            letGoOfSurplus();
        }
        if (!pools.isEmpty() && dice.oneIn(shape.rates().drain())) {
            changePools();
        }
    }

    void copyFromStack(String block) {
        emit(Call.of(Op.BLOCK_COPY, block));
        emit(Call.of(Op.GET_CAPTURE, block));
    }

    // Operands

    private Call call(Form form, Aim aim, boolean isOwn, Action.Value value) {
        Op op = form.op();
        List<String> operands = new ArrayList<>();
        int cell = aim.cell().start();
        for (Operand kind : op.signature()) {
            boolean isSubject = operands.isEmpty();
            switch (kind) {
                case OBJECT, VALUE ->
                    operands.add(
                            isSubject
                                    ? subject(form, aim.object().start(), isOwn)
                                    : value(op, aim.value().start(), value));
                case SLOT -> operands.add(isSubject && Footprint.of(op).opensSlot() ? newSlot() : slot(aim, isOwn));
                case VARIABLE, STRUCT -> operands.add(Words.of(kind) + cell % shape.names() + (isOwn ? suffix : ""));
                case KEY -> operands.add("k" + cell % shape.names());
                case POLICY, IVAR -> operands.add(form.word());
                case TRAITS ->
                    Swarm.TRAITS.stream()
                            .filter(trait -> commons.target.supports(trait) && dice.oneIn(3))
                            .forEach(trait -> operands.add(Words.of(trait)));
                case NEW_OBJECT, POOL, COUNT -> throw new IllegalStateException(op + " is not drawn");
            }
        }
        return Call.of(op).withOperands(operands);
    }

    private String subject(Form form, int position, boolean isOwn) {
        Footprint footprint = Footprint.of(form.op());
        if (form.takesBlock()) {
            return usable(commons.blocks, position);
        } else if (form.op() == Op.SURPLUS_RELEASE
                || (!commons.dead.isEmpty() && form.op() == Op.RETAIN_IF_LIVE && dice.oneIn(3))) {
            return commons.dead.get(0);
        } else if (form.op() == Op.RETAIN_IF_LIVE) {
            // The last objects are those that can die.
            return commons.objects.get(Math.floorMod(-1 - position, commons.objects.size()));
        } else if (self != null && footprint.cells().isPresent() && dice.oneIn(3)) {
            return self;
        } else if (!isOwn) {
            return form.op().operand(0) == Operand.VALUE && footprint.cells().isEmpty()
                    ? member(position)
                    : usable(commons.objects, position);
        }
        boolean mayGrow =
                position >= ownObjects.size() && ownObjects.size() < shape.mostOwn() && footprint.subjectGain() >= 0;
        return ownObjects.isEmpty() || mayGrow ? newObject() : ownObjects.get(position % ownObjects.size());
    }

    private String value(Op op, int position, Action.Value value) {
        // A +initialize may publish its object anywhere. A dying one can go only in a weak slot, which may abort.
        if (self != null
                && (commons.lasting.contains(self) ? dice.oneIn(2) : op.operand(0) == Operand.SLOT && dice.oneIn(8))) {
            return self;
        }
        return switch (value) {
            case NIL -> Words.NIL;
            case FRESH -> newObject();
            case MEMBER -> !ownObjects.isEmpty() && dice.oneIn(4) ? dice.oneOf(ownObjects) : member(position);
        };
    }

    private String member(int position) {
        return usable(!commons.blocks.isEmpty() && position % 2 == 1 ? commons.blocks : commons.objects, position);
    }

    /** The one at this position, or if it may be dead by now, the nearest before it. */
    private String usable(List<String> shared, int position) {
        int index = position % shared.size();
        while (held(shared.get(index)) == 0 && !commons.lasting.contains(shared.get(index))) {
            index--;
        }
        return shared.get(index);
    }

    private String newObject() {
        String name = commons.fresh("n");
        emit(commons.allocation(name));
        if (self == null && dice.oneIn(2 * shape.rates().hook())) {
            steps.add(hook(commons, Callback.DEALLOC, name));
        }
        ownObjects.add(name);
        return name;
    }

    private String slot(Aim aim, boolean isOwn) {
        int position = aim.cell().start();
        if (!isOwn) {
            return commons.slots.get(position % commons.slots.size());
        } else if (ownSlots.isEmpty()) {
            emit(Call.of(Op.INIT_WEAK, newSlot(), member(aim.object().start())));
        }
        return ownSlots.get(position % ownSlots.size());
    }

    /** It may have the storage of one that was destroyed. */
    private String newSlot() {
        return !destroyedSlots.isEmpty() && dice.oneIn(2)
                ? destroyedSlots.remove(destroyedSlots.size() - 1)
                : commons.fresh("u");
    }

    // References

    /** Adds a call, after what it cannot do without. One that gives up references is cut down to those that are held. */
    private void add(Call call) {
        if (call.op().accepts()) {
            // In a pool of its own, a thread may also accept what was not handed off.
            boolean isPaired = pools.isEmpty() || !dice.oneIn(3);
            emit(Call.of(isPaired ? Op.RETAIN_AUTORELEASE_RETURN_VALUE : Op.RETAIN_AUTORELEASE, call.subject()));
        }
        if (Footprint.of(call.op()).subjectGain() >= 0) {
            emit(call);
            if (commons.givesLoadsBack && self == null && call.loadsReference()) {
                emit(Call.of(Op.RELEASE_LOADED));
            }
            return;
        } else if (held(call.subject()) == 0) {
            emit(Call.of(Op.RETAIN, call.subject()).times(call.times()));
        }
        emit(call.times(Math.min(call.times(), held(call.subject()))));
    }

    private void emit(Call call) {
        steps.add(call);
        calls += call.times();
        Footprint footprint = Footprint.of(call);
        long gain = footprint.subjectGain() + (call.op().answer() == Answer.ARGUMENT ? footprint.resultGain() : 0);
        if (gain != 0) {
            receive(call.subject(), gain);
            if (held(call.subject()) == 0) {
                ownObjects.remove(call.subject());
            }
        }
        if (footprint.opensSlot()) {
            ownSlots.add(call.subject());
        }
        if (footprint.closesSlot()
                || (footprint.moves() && commons.target.claim().has(Deviation.MOVES_END_SOURCE))) {
            String ended = call.operand(call.operands().size() - 1);
            ownSlots.remove(ended);
            destroyedSlots.add(ended);
        }
        footprint
                .write()
                .filter(write -> commons.lasting.contains(write.cell().owner()) && self == null)
                .ifPresent(write -> commons.written.put(write.cell(), call));
    }

    /** An object that was stored is then held by its cell alone. */
    private void letGoOfSurplus() {
        for (int left = surplus(ownObjects, shape.mostOwn()); left > 0; left--) {
            release(dice.oneIn(2) ? ownObjects.get(0) : dice.oneOf(ownObjects));
        }
        for (int left = surplus(ownSlots, Math.max(1, shape.mostOwn())); left > 0; left--) {
            emit(Call.of(Op.DESTROY_WEAK, dice.oneIn(2) ? ownSlots.get(0) : dice.oneOf(ownSlots)));
        }
    }

    /** Often more than it has to, so that tables shrink as well as grow. */
    private int surplus(List<String> own, int most) {
        return own.size() <= most ? 0 : dice.between(own.size() - most, own.size());
    }

    /** Gives up its references to the shared object and block that are aimed at, unless they last. */
    void letGo(Aim aim) {
        for (List<String> shared : List.of(commons.objects, commons.blocks)) {
            String object = shared.isEmpty() ? "" : shared.get(aim.object().start() % shared.size());
            if (held(object) > 0 && !commons.lasting.contains(object)) {
                release(object);
            }
        }
    }

    /** Gives up every reference to what could then die. */
    void releaseMortals() {
        List.copyOf(references.keySet()).stream()
                .filter(object -> !commons.lasting.contains(object))
                .forEach(this::release);
    }

    private void release(String object) {
        emit(Call.of(Op.RELEASE, object).times(held(object)));
    }

    // Pools

    private void push() {
        pools.add(commons.fresh("p"));
        emit(Call.of(Op.PUSH, pools.get(pools.size() - 1)));
    }

    private void changePools() {
        if (pools.size() < DEEPEST_POOL && !shape.isShort() && dice.oneIn(4)) {
            push();
        } else {
            pop(dice.between(0, pools.size() - 1));
        }
    }

    private void pop(int depth) {
        emit(Call.of(Op.POP, pools.get(depth)));
        pools.subList(depth, pools.size()).clear();
    }

    void closePools() {
        if (!pools.isEmpty()) {
            pop(0);
        }
    }
}
