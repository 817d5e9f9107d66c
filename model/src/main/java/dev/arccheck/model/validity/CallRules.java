package dev.arccheck.model.validity;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each operation requires, and what it does to the references. */
final class CallRules {
    private static final Set<Trait> CHANGEABLE =
            EnumSet.of(Trait.RAW, Trait.CUSTOM, Trait.DESTRUCTOR, Trait.SUBCLASS, Trait.UNINITIALIZED);

    private final Custody custody;
    private final Map<String, Subject> objects = new HashMap<>();
    private final Map<String, Cells> variables = new HashMap<>();
    private final Set<String> poolsEverPushed = new HashSet<>();
    private final CellUse cells;
    final PoolUse pools;
    final SlotUse slots;

    CallRules(Custody custody) {
        this.custody = custody;
        pools = new PoolUse(custody);
        slots = new SlotUse(custody);
        cells = new CellUse(custody, pools);
    }

    @Nullable
    Subject find(String name) {
        return objects.get(name);
    }

    Subject named(String name) {
        Subject object = objects.get(name);
        if (object == null) {
            throw new Refusal("no object named " + name + " exists here"
                    + objects.keySet().stream()
                            .filter(name::equalsIgnoreCase)
                            .findFirst()
                            .map(other -> "; did you mean '" + other + "'?")
                            .orElse(""));
        }
        return object;
    }

    Subject usable(String name) {
        Subject object = named(name);
        custody.use(object);
        return object;
    }

    /** The usable object that a value names, if it is one whose references count. */
    private Optional<Subject> mortal(String value) {
        return value.equals(Words.NIL)
                ? Optional.empty()
                : Optional.of(usable(value)).filter(object -> object.mortal);
    }

    /** The same, for a call that sends it a message and so runs its class's +initialize. */
    private Optional<Subject> receiver(String value) {
        Optional<Subject> object = mortal(value);
        object.ifPresent(this::initialize);
        return object;
    }

    private void initialize(Subject object) {
        if (custody.context.task == null && !object.doomed && object.pending != null) {
            custody.finish(object.pending);
        }
    }

    /**
     * Checks one call.
     *
     * @param paired whether it accepts the value that the step before it returned
     */
    void check(Call call, boolean paired) {
        Runnable rule = switch (call.op()) {
            case ALLOC -> () -> make(call, true);
            case ALLOC_BESIDE ->
                () -> {
                    if (mortal(call.operand(1)).isEmpty()) {
                        throw new Refusal("the neighbour must be an allocated object");
                    }
                    make(call, true);
                };
            case TAGGED, LITERAL, CLASS_OBJECT -> () -> make(call, false);
            case SET_CLASS -> () -> setClass(call);
            case RETAIN -> () -> receiver(call.subject()).ifPresent(object -> custody.gain(object, call.times()));
            case TRY_RETAIN ->
                () -> receiver(call.subject())
                        .filter(object -> !custody.isSelf(object))
                        .ifPresent(object -> custody.gain(object, call.times()));
            case RELEASE ->
                () -> mortal(call.subject()).ifPresent(object -> {
                    custody.spend(object, call.times());
                    initialize(object);
                    if (!custody.isSelf(object)) {
                        custody.released(object);
                    }
                });
            case RETAIN_COUNT, IS_DEALLOCATING -> () -> receiver(call.subject());
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE -> () -> preset(call);

            case INIT_WEAK, INIT_WEAK_OR_NIL -> () -> storeWeak(call.operand(1), () -> slots.fresh(call.subject()));
            case STORE_WEAK, STORE_WEAK_OR_NIL -> () -> storeWeak(call.operand(1), () -> slots.use(call.subject()));
            case LOAD_WEAK_RETAINED ->
                () -> slots.load(slots.use(call.subject())).ifPresent(object -> custody.gain(object, call.times()));
            case LOAD_WEAK ->
                () -> {
                    slots.load(slots.use(call.subject())).ifPresent(object -> pools.add(object, call.times(), false));
                    pools.need();
                };
            case COPY_WEAK, MOVE_WEAK ->
                () -> {
                    if (call.subject().equals(call.operand(1))) {
                        throw new Refusal("the destination must be another slot than the source");
                    }
                    Slot source = slots.use(call.operand(1));
                    slots.copy(slots.fresh(call.subject()), source, call.op() == Op.MOVE_WEAK);
                };
            case DESTROY_WEAK -> () -> slots.destroy(call.subject());
            case PEEK_WEAK -> () -> slots.peek(call.subject());
            case OVERWRITE_WEAK ->
                throw new Refusal("only the runtime may write a weak slot; write 'misuse' before this if it is meant");

            case PUSH ->
                () -> {
                    pools.push(call.subject());
                    poolsEverPushed.add(call.subject());
                };
            case POP -> () -> pools.pop(call.subject());
            case EXIT_THREAD ->
                () -> {
                    requireTopLevel(call);
                    pools.exitThread();
                    poolsEverPushed.clear();
                };
            case AUTORELEASE, AUTORELEASE_RETURN_VALUE -> () -> autorelease(call, true);
            case RETAIN_AUTORELEASE, RETAIN_AUTORELEASE_RETURN_VALUE -> () -> autorelease(call, false);
            case RETAIN_AUTORELEASED_RETURN_VALUE, UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE -> () -> accept(call, paired);

            case STORE_STRONG -> () -> storeStrong(variable(call), "", mortal(call.operand(1)));
            case LOAD_STRONG -> () -> cells.load(variable(call), "");
            case SET_IVAR -> () -> setIvar(call);
            case GET_IVAR ->
                () -> {
                    Subject owner = withIvars(call);
                    if (call.ivar() == Ivars.Kind.WEAK) {
                        slots.load(owner.weakIvar).ifPresent(object -> custody.gain(object, 1));
                    } else {
                        cells.load(owner.ivars, call.operand(1));
                    }
                };

            case SET_ASSOCIATED ->
                () -> {
                    Cells associations = usable(call.subject()).associations;
                    Optional<Subject> value = mortal(call.operand(2))
                            .filter(unused -> call.policy().owns());
                    associations.everAssigned |= !call.policy().owns() && call.names(2);
                    associations.everUntracked |=
                            value.isEmpty() && call.policy().owns() && call.names(2);
                    cells.write(
                            associations,
                            call.operand(1),
                            value.orElse(null),
                            call.policy().atomic());
                    value.ifPresent(this::initialize);
                };
            case GET_ASSOCIATED -> () -> cells.get(usable(call.subject()).associations, call.operand(1));
            case REMOVE_ASSOCIATED ->
                () -> {
                    if (call.names(0)) {
                        cells.clear(usable(call.subject()).associations);
                    }
                };
            case EXPECT -> () -> requireMade(named(call.subject()));
        };
        rule.run();
        if (call.op().capability().equals(Optional.of(Capability.ASSOCIATIONS)) && !isDocumented(call)) {
            custody.level = Level.OBJC4;
        }
    }

    /**
     * Apple's association API declares owner and key non-null, and like any callee may assume that the owner outlives
     * the call. objc4 happens to need none of this.
     */
    private boolean isDocumented(Call call) {
        if (!call.names(0) || call.operands().contains(Words.NULL_KEY)) {
            return false;
        }
        Subject owner = named(call.subject());
        return custody.isSelf(owner) || !owner.doomed;
    }

    /** Admits the breaches of the contract whose outcome objc4 defines. */
    void checkMisuse(Call call) {
        switch (call.op()) {
            case RELEASE, AUTORELEASE -> {
                if (!call.names(0) || !custody.isSelf(named(call.subject()))) {
                    throw new Refusal("a surplus " + call.op() + " is defined only inside the object's own dealloc");
                }
                custody.context.selfRetains = 0;
            }
            case SET_ASSOCIATED, GET_ASSOCIATED -> {
                Subject owner = named(call.subject());
                if (!owner.doomed || owner.certainlyDead) {
                    throw new Refusal(owner.name + " is not being deallocated here");
                }
                if (call.op() == Op.SET_ASSOCIATED) {
                    mortal(call.operand(2)).ifPresent(custody::escape);
                }
            }
            case POP -> {
                requireTopLevel(call);
                if (!poolsEverPushed.contains(call.subject()) || pools.isOpen(call.subject())) {
                    throw new Refusal("a bad pop needs a pool that this thread pushed and is no longer open");
                }
            }
            case OVERWRITE_WEAK -> {
                Slot slot = slots.use(call.subject());
                slots.store(slot, mortal(call.operand(1)).orElse(null), false);
                slot.sure = false;
            }
            default -> throw new Refusal("objc4 defines no misuse of " + call.op());
        }
    }

    private void make(Call call, boolean mortal) {
        Subject object = new Subject(call.subject(), call.traits(), mortal);
        if (objects.putIfAbsent(object.name, object) != null) {
            throw new Refusal("there is already an object named " + object.name + "; inside a repeat, write "
                    + object.name + "[i]");
        }
        if (mortal) {
            object.maker = custody.context.task;
            custody.gain(object, 1);
        } else if (custody.context.task != null) {
            throw new Refusal("make " + object.name + " before this block, since the block's time is not known");
        }
    }

    private void requireMade(Subject object) {
        Task maker = object.maker;
        if (maker != null
                && !maker.equals(custody.context.task)
                && !custody.isSelf(object)
                && custody.openTasks().contains(maker)) {
            throw new Refusal(
                    object.name + " may not exist yet: the block that starts at line " + maker.line + " makes it");
        }
    }

    private void setClass(Call call) {
        Subject object =
                mortal(call.subject()).orElseThrow(() -> new Refusal("only an allocated object can change class"));
        if (!CHANGEABLE.containsAll(object.traits) || !CHANGEABLE.containsAll(call.traits())) {
            throw new Refusal("a class change can involve only the traits "
                    + CHANGEABLE.stream().map(Words::of).collect(joining(", ")));
        }
        if (object.initializer != null) {
            throw new Refusal(object.name + " has an onInitialize block, which a class change could leave unrun");
        }
    }

    private void preset(Call call) {
        requireTopLevel(call);
        Subject object =
                mortal(call.subject()).orElseThrow(() -> new Refusal("only an allocated object has a count to preset"));
        if (object.kept + object.taken + object.possible + object.borrowers > 0 || object.pending != null) {
            throw new Refusal("a preset needs every reference to " + object.name + " to be the trace's own");
        }
        if (call.count() > Limits.COUNT / 2) {
            if (!object.traits.contains(Trait.RAW)) {
                throw new Refusal("only an object allocated as raw can be preset above 2^60, where counts pin");
            }
            custody.level = Level.OBJC4;
            custody.escape(object);
        }
        object.owned = call.count();
    }

    private void storeWeak(String value, Supplier<Slot> slot) {
        Subject object = mortal(value).orElse(null);
        slots.store(slot.get(), object, value.equals(Words.NIL));
        receiver(value);
    }

    private void autorelease(Call call, boolean spends) {
        mortal(call.subject()).ifPresent(object -> {
            if (custody.isSelf(object)) {
                throw new Refusal(object.name + " is deallocating, so the pool would release freed memory");
            }
            if (spends) {
                custody.spend(object, call.times());
            }
            pools.add(object, call.times(), call.op().returns());
            // A returning call that hands off sends no message.
            if (!call.op().returns()) {
                initialize(object);
            }
        });
        if (call.names(0)) {
            pools.need();
        }
    }

    private void accept(Call call, boolean paired) {
        boolean retains = call.op() == Op.RETAIN_AUTORELEASED_RETURN_VALUE;
        mortal(call.subject()).ifPresent(object -> {
            if (retains) {
                custody.gain(object, 1);
            }
            pools.offer(object, paired);
        });
    }

    private void storeStrong(Cells group, String key, Optional<Subject> retained) {
        cells.store(group, key, retained.orElse(null));
        retained.ifPresent(this::initialize);
    }

    private void setIvar(Call call) {
        Subject owner = withIvars(call);
        String value = call.operand(2);
        if (call.ivar() == Ivars.Kind.WEAK) {
            storeWeak(value, () -> owner.weakIvar);
        } else {
            storeStrong(owner.ivars, call.operand(1), mortal(value).filter(unused -> call.ivar() == Ivars.Kind.STRONG));
        }
    }

    private Subject withIvars(Call call) {
        Subject owner = usable(call.subject());
        if (!owner.traits.contains(Trait.IVARS)) {
            throw new Refusal(Names.noIvars(owner.name));
        }
        return owner;
    }

    private Cells variable(Call call) {
        return variables.computeIfAbsent(call.subject(), unused -> new Cells(false));
    }

    private void requireTopLevel(Call call) {
        if (custody.context.depth > 0) {
            throw new Refusal(call.op() + " cannot stand inside a callback or a thread");
        }
    }
}
