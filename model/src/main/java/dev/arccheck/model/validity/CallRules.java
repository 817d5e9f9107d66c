package dev.arccheck.model.validity;

import static java.util.stream.Collectors.joining;

import dev.arccheck.model.validity.TracedObject.Life;
import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Cell;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Primitives;
import dev.arccheck.spec.trace.Primitives.Literal;
import dev.arccheck.spec.trace.Primitives.Question;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When each primitive is defined, and what it does to the references. */
final class CallRules implements Primitives {
    private static final Set<Trait> CHANGEABLE =
            EnumSet.of(Trait.RAW, Trait.CUSTOM, Trait.DESTRUCTOR, Trait.SUBCLASS, Trait.UNINITIALIZED);

    private static final List<Operand> TWO_SLOTS = List.of(Operand.SLOT, Operand.SLOT);

    private final Ownership ownership;
    private final StrongCells cells;
    private final BlockRules blocks;
    private final Map<String, StrongCells.Group> variables = new HashMap<>();
    private boolean paired;

    final Map<String, TracedObject> objects = new HashMap<>();
    final Pools pools;
    final WeakCells slots;

    CallRules(Ownership ownership) {
        this.ownership = ownership;
        pools = new Pools(ownership);
        slots = new WeakCells(ownership);
        cells = new StrongCells(ownership, pools);
        blocks = new BlockRules(ownership, cells);
    }

    /** Checks a call, which may be {@code paired} with a returning call just before it. */
    void check(Step.Call call, boolean paired) {
        this.paired = paired;
        Refusal.WRONG_KIND.unless(
                !call.op().signature().equals(TWO_SLOTS) || !call.subject().equals(call.operand(1)),
                () -> "the destination must be another slot than the source");
        Refusal.WRONG_KIND.unless(
                !call.op().accessesProperty() || call.policy().owns(),
                () -> "an assign property needs no runtime; choose another policy");
        if (call.op().capability().equals(Optional.of(Capability.BLOCKS))
                && Footprint.of(call.op()).subjectGain() < 0) {
            heapBlock(call.subject());
        }
        call.expand(this);
    }

    /** Admits the breaches of the contract whose outcome objc4 defines. */
    void checkMisuse(Step.Call call) {
        switch (call.op()) {
            case RELEASE, AUTORELEASE -> {
                Refusal.MISUSE.unless(
                        call.names(0) && ownership.isInOwnDealloc(named(call.subject())),
                        () -> "a surplus " + call.op() + " is defined only inside the object's own dealloc");
                ownership.context.selfRetains = 0;
            }
            case SET_ASSOCIATED, GET_ASSOCIATED -> {
                Refusal.MISUSE.unless(
                        named(call.subject()).life == Life.MAY_BE_DEAD,
                        () -> call.subject() + " is not being deallocated here");
                Footprint.of(call)
                        .write()
                        .flatMap(write -> mortal(write.value()))
                        .ifPresent(ownership::escape);
            }
            case POP -> {
                requireTopLevel(call.op());
                Refusal.MISUSE.unless(
                        pools.wasPopped(call.subject()),
                        () -> "a bad pop needs a pool that this thread pushed and is no longer open");
            }
            case OVERWRITE_WEAK -> {
                WeakCells.Slot slot = slots.use(call.subject());
                slots.store(slot, mortal(call.operand(1)), false);
                slot.sure = false;
            }
            default -> throw Refusal.MISUSE.because("objc4 defines no misuse of " + call.op());
        }
    }

    TracedObject named(String name) {
        TracedObject object = objects.get(name);
        if (object == null) {
            throw Refusal.NAME.because("no object named " + name + " exists here"
                    + objects.keySet().stream()
                            .filter(name::equalsIgnoreCase)
                            .findFirst()
                            .map(other -> "; did you mean '" + other + "'?")
                            .orElse(""));
        }
        return object;
    }

    TracedObject usable(String name) {
        TracedObject object = usableAnywhere(name);
        Refusal.ON_STACK.unless(!object.isOnStack(), () -> name + " is on the stack; copy it first");
        Refusal.WRONG_KIND.unless(
                object.literal != Literal.BYREF,
                () -> name + " is a __block variable, which can only be captured and released");
        return object;
    }

    /** The same, but it may be on the stack. */
    TracedObject usableAnywhere(String name) {
        TracedObject object = named(name);
        blocks.use(object);
        return object;
    }

    /** A usable object that is no block. */
    private TracedObject instance(String name) {
        TracedObject object = usable(name);
        Refusal.WRONG_KIND.unless(
                object.literal == null, () -> name + " is a block, and an instance of a class belongs here");
        return object;
    }

    /** Whether the value is a block that is on the stack, and may be used there. */
    private boolean isOnStack(String value) {
        return objects.containsKey(value)
                && named(value).isOnStack()
                && usableAnywhere(value).isOnStack();
    }

    /** The usable object that a value names, if it is one whose references count. */
    private Optional<TracedObject> mortal(String value) {
        return value.equals(Words.NIL) || value.equals(LOADED)
                ? Optional.empty()
                : Optional.of(usable(value)).filter(object -> object.mortal);
    }

    /** A message runs the +initialize of its receiver's class. */
    private TracedObject message(TracedObject receiver) {
        if (ownership.context.block == null && !receiver.mayBeDead() && receiver.initialize != null) {
            ownership.finish(receiver.initialize);
        }
        return receiver;
    }

    private void noteNil(String value) {
        if (value.equals(Words.NIL)) {
            ownership.reliances.ruleOut(Deviation.NO_NIL_COUNTS);
        }
    }

    private void noteUnlocked() {
        if (ownership.context.block != null) {
            ownership.reliances.ruleOut(Deviation.NO_RACING_TRY_RETAIN);
        }
    }

    private void requireTopLevel(Op op) {
        Refusal.TOP_LEVEL_ONLY.unless(
                ownership.context.depth == 0, () -> op + " cannot stand inside a callback or a thread");
    }

    private TracedObject make(String name, Set<Trait> traits, boolean mortal) {
        TracedObject object = new TracedObject(name, traits, mortal);
        Refusal.NAME.unless(
                objects.putIfAbsent(name, object) == null,
                () -> "there is already an object named " + name + "; inside a repeat, write " + name + "[i]");
        object.allocatedBy = ownership.context.block;
        return object;
    }

    @Override
    public void allocate(String object, Set<Trait> traits, @Nullable String neighbour) {
        if (neighbour != null) {
            instance(neighbour);
        }
        Refusal.CLASS.unless(
                traits.stream().noneMatch(trait -> trait.capability() == Capability.SINGLE_OVERRIDES)
                        || traits.stream().filter(Trait::hasOverrides).count() == 1,
                () -> "a class that overrides one method can have no other trait that overrides");
        ownership.gain(make(object, traits, true), 1);
    }

    @Override
    public void makeImmortal(String object) {
        Refusal.TOP_LEVEL_ONLY.unless(
                make(object, Set.of(), false).allocatedBy == null,
                () -> "make " + object + " before this block, since the block's time is not known");
    }

    @Override
    public void changeClass(String name, Set<Trait> traits) {
        TracedObject object = instance(name);
        Refusal.CLASS.unless(object.mortal, () -> "only an allocated object can change class");
        object.hasChangedClass = true;
        Refusal.CLASS.unless(
                CHANGEABLE.containsAll(object.traits) && CHANGEABLE.containsAll(traits),
                () -> "a class change can involve only the traits "
                        + CHANGEABLE.stream().map(Words::of).collect(joining(", ")));
        Refusal.CLASS.unless(
                object.initialize == null && object.onDestruct == null,
                () -> name + " has an onInitialize or onDestruct block, which a class change could leave unrun");
    }

    @Override
    public void ask(String name, Question question) {
        if (question == Question.IS_DEALLOCATING) {
            noteUnlocked();
        }
        TracedObject object = named(name);
        if (question == Question.HAS_DIED) {
            requireMade(object);
        } else if (object.life == Life.DEAD && object.literal == null) {
            // To refuse a surplus release is a claim of its own.
            if (question != Question.REFUSES_RELEASE) {
                ownership.reliances.needDeadObjects();
            }
        } else {
            Refusal.NOT_OWNED.unless(
                    question != Question.REFUSES_RELEASE,
                    () -> "a surplus release needs an object that is certainly dead, and " + name + " may not be");
            message(instance(name));
        }
    }

    private void requireMade(TracedObject object) {
        AsyncBlock maker = object.allocatedBy;
        Refusal.UNKNOWN_TIME.unless(
                maker == null
                        || !maker.open
                        || maker.equals(ownership.context.block)
                        || ownership.isInOwnDealloc(object),
                () -> object.name + " may not exist yet: " + maker + " makes it");
    }

    /** The primitive that the message serves has its own conditions. */
    @Override
    public void send(Selector selector, String value, long times) {}

    @Override
    public void acquire(String value, long times) {
        noteNil(value);
        if (!isOnStack(value)) {
            mortal(value).ifPresent(object -> ownership.gain(message(object), times));
        }
    }

    @Override
    public void tryAcquire(String name, long times) {
        noteUnlocked();
        Optional.of(instance(name))
                .filter(object -> object.mortal)
                .map(this::message)
                .filter(object -> !ownership.isInOwnDealloc(object))
                .ifPresent(object -> ownership.gain(object, times));
    }

    /** If it is not known to succeed or to fail, the object is taken to live until the end of the trace, as after a weak load. */
    @Override
    public void acquireIfLive(String name) {
        TracedObject object = named(name);
        requireMade(object);
        Refusal.WRONG_KIND.unless(
                object.mortal && object.literal == null && object.initialize == null,
                () -> name + " is not a plain allocated object");
        if (ownership.context.block == null && object.isCertain()) {
            acquire(name, 1);
        } else {
            ownership.escape(object);
        }
    }

    @Override
    public void release(String value, long times) {
        noteNil(value);
        if (objects.containsKey(value) && named(value).literal == Literal.BYREF) {
            blocks.requireTopLevel(named(value), "go out of scope");
            release(usableAnywhere(value), times);
        } else if (!isOnStack(value)) {
            mortal(value).ifPresent(object -> release(object, times));
        }
    }

    private void release(TracedObject object, long times) {
        ownership.giveUp(message(object), times);
        if (!ownership.isInOwnDealloc(object)) {
            ownership.released(object);
        }
    }

    @Override
    public void presetCount(String name, long count) {
        TracedObject object = instance(name);
        Refusal.PRESET.unless(object.mortal, () -> "only an allocated object has a count to preset");
        Refusal.PRESET.unless(
                object.certain.stored + object.possible == 0
                        && !object.isHeldByBlock()
                        && object.borrowers.isEmpty()
                        && !object.mayInitialize(),
                () -> "a preset needs every reference to " + name + " to be the trace's own");
        if (count > Limits.COUNT / 2) {
            Refusal.PRESET.unless(
                    object.traits.contains(Trait.RAW),
                    () -> "only an object allocated as raw can be preset above 2^60, where counts pin");
            ownership.reliances.needObjc4();
            ownership.escape(object);
        }
        object.certain.owned = count;
        ownership.reliances.own(count);
    }

    @Override
    public void push(String pool) {
        pools.push(pool);
    }

    @Override
    public void pop(String pool) {
        if (pool.equals(ALL_POOLS)) {
            requireTopLevel(Op.EXIT_THREAD);
            pools.popAll();
        } else {
            pools.pop(pool);
        }
    }

    @Override
    public void autorelease(String value, long times) {
        addToPool(value, times, times, false).ifPresent(this::message);
    }

    /** It sends no message, since the runtime may skip both the retain and the autorelease. */
    @Override
    public void handOff(String value, boolean retains) {
        addToPool(value, 1, retains ? 0 : 1, true);
    }

    private Optional<TracedObject> addToPool(String value, long times, long givenUp, boolean handedOff) {
        Optional<TracedObject> mortal = mortal(value);
        mortal.ifPresent(object -> {
            Refusal.DYING.unless(
                    !ownership.isInOwnDealloc(object),
                    () -> value + " is deallocating, so the pool would release freed memory");
            ownership.giveUp(object, givenUp);
            pools.add(object, times, handedOff);
        });
        if (!value.equals(Words.NIL)) {
            pools.need();
        }
        return mortal;
    }

    @Override
    public void accept(String value, boolean keeps) {
        mortal(value).ifPresent(object -> {
            ownership.gain(object, keeps ? 1 : 0);
            pools.accept(object, paired);
        });
    }

    private TracedObject owner(String name) {
        TracedObject owner = instance(name);
        Refusal.DYING.unless(
                !owner.isTornDown,
                () -> "the ivars and associations of " + name + " may be gone once its dealloc method is over");
        return owner;
    }

    private TracedObject withIvars(Cell ivar) {
        TracedObject owner = owner(ivar.owner());
        Refusal.WRONG_KIND.unless(owner.traits.contains(Trait.IVARS), () -> Names.noIvars(owner.name));
        return owner;
    }

    private WeakCells.Slot weak(Cell cell) {
        return cell.kind() == Cell.Kind.IVAR ? slots.use(withIvars(cell).weakIvar) : slots.use(cell.name());
    }

    @Override
    public void open(Cell slot) {
        slots.open(slot.name());
    }

    @Override
    public void close(Cell slot) {
        slots.close(slot.name());
    }

    @Override
    public void storeWeak(Cell cell, String value, boolean mayAbort) {
        slots.store(weak(cell), mortal(value).map(this::message), value.equals(Words.NIL));
    }

    @Override
    public String loadWeak(Cell cell, long times) {
        Optional<TracedObject> loaded = slots.load(weak(cell));
        loaded.ifPresent(object -> ownership.gain(object, times));
        return loaded.map(object -> object.name).orElse(LOADED);
    }

    @Override
    public void copyWeak(Cell destination, Cell source, boolean moves) {
        slots.copy(weak(destination), weak(source), moves);
    }

    @Override
    public void peek(Cell slot) {
        slots.peek(slot.name());
    }

    @Override
    public void overwrite(Cell slot, String value) {
        throw Refusal.MISUSE.because(
                "only the runtime may write a weak slot; write 'misuse' before this if it is meant");
    }

    private StrongCells.Group group(Cell cell) {
        return switch (cell.kind()) {
            case IVAR -> withIvars(cell).ivars;
            case ASSOCIATION -> owner(cell.owner()).associations;
            case VARIABLE, SLOT, STRUCT ->
                variables.computeIfAbsent(cell.name(), unused -> new StrongCells.Group(false));
        };
    }

    @Override
    public void swap(Cell cell, String value, Policy policy) {
        StrongCells.Group group = group(cell);
        cells.noteAccess(group, cell.kind() == Cell.Kind.STRUCT || (cell.kind() == Cell.Kind.IVAR && policy.atomic()));
        Optional<TracedObject> owned = policy.copies() && isOnStack(value)
                ? Optional.of(movedToHeap(value))
                : mortal(value).filter(unused -> policy.owns());
        cells.swap(group, cell.name(), owned, policy, value.equals(Words.NIL));
        owned.ifPresent(this::message);
        noteAssociation(cell);
    }

    @Override
    public void read(Cell cell) {
        cells.noteAccess(group(cell), cell.kind() == Cell.Kind.STRUCT);
        cells.read(group(cell), cell.name());
    }

    @Override
    public void get(Cell cell, boolean atomic) {
        if (cell.kind() == Cell.Kind.ASSOCIATION) {
            cells.get(group(cell), cell.name());
            noteAssociation(cell);
        } else {
            cells.noteAccess(group(cell), atomic);
            cells.getProperty(group(cell), cell.name(), atomic);
        }
    }

    @Override
    public void removeAssociations(String owner) {
        if (!owner.equals(Words.NIL)) {
            cells.clear(owner(owner).associations);
        }
        noteAssociation(Cell.association(owner, ""));
    }

    /**
     * Apple's association API declares owner and key non-null, and like any callee may assume that the owner outlives the
     * call. objc4 happens to need none of this.
     */
    private void noteAssociation(Cell cell) {
        if (cell.kind() != Cell.Kind.ASSOCIATION) {
            return;
        }
        TracedObject owner = objects.get(cell.owner());
        if (owner == null
                || cell.name().equals(Words.NULL_KEY)
                || (owner.mayBeDead() && !ownership.isInOwnDealloc(owner))) {
            ownership.reliances.needObjc4();
        }
    }

    @Override
    public void makeLiteral(String name, Literal kind, String captured) {
        TracedObject value = captured.equals(Words.NIL) ? null : named(captured);
        blocks.make(make(name, Set.of(), kind == Literal.BYREF), kind, value);
    }

    private TracedObject movedToHeap(String block) {
        blocks.moveToHeap(named(block));
        return named(block);
    }

    /** The block that a value names, if it is on the heap. */
    private Optional<TracedObject> heapBlock(String value) {
        Refusal.WRONG_KIND.unless(
                value.equals(Words.NIL) || usable(value).literal != null, () -> value + " is no block");
        return mortal(value);
    }

    @Override
    public void copyBlock(String block) {
        (isOnStack(block) ? Optional.of(movedToHeap(block)) : heapBlock(block))
                .ifPresent(object -> ownership.gain(object, 1));
    }

    @Override
    public void readCapture(String block) {
        Refusal.WRONG_KIND.unless(
                heapBlock(block).isPresent(), () -> block + " is a global block, which captures nothing");
    }
}
