package dev.arccheck.kit.internal.execute;

import static dev.arccheck.spec.trace.Words.NOTHING;
import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Associations;
import dev.arccheck.spec.runtime.AtomicStructs;
import dev.arccheck.spec.runtime.AutoreleasePools;
import dev.arccheck.spec.runtime.AutoreleasedLoads;
import dev.arccheck.spec.runtime.Blocks;
import dev.arccheck.spec.runtime.ClassChanges;
import dev.arccheck.spec.runtime.Classes;
import dev.arccheck.spec.runtime.CountPresets;
import dev.arccheck.spec.runtime.DeadObjects;
import dev.arccheck.spec.runtime.DeferredDeallocs;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.Immortals;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.OptimizedSetters;
import dev.arccheck.spec.runtime.Placement;
import dev.arccheck.spec.runtime.PropertyAccessors;
import dev.arccheck.spec.runtime.RawSlots;
import dev.arccheck.spec.runtime.RetainCounts;
import dev.arccheck.spec.runtime.ReturnValues;
import dev.arccheck.spec.runtime.StrongVariables;
import dev.arccheck.spec.runtime.SurplusReleases;
import dev.arccheck.spec.runtime.TaggedPointers;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.ThreadExit;
import dev.arccheck.spec.runtime.UnsafeClaims;
import dev.arccheck.spec.runtime.WeakOrNil;
import dev.arccheck.spec.runtime.WeakReferences;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes the runtime call that each operation stands for, and puts its result into words. */
final class EntryPoints {
    /** Where each thread's own copy of a struct is taken to be. They share a lock, as two stacks may. */
    private static final long ON_STACK = 0x7ffe_0000_0200L;

    private final ArcRuntime runtime;
    private final Recorder recorder;
    private final Bindings names;
    private final TraceClasses classes;
    private final Host host;
    private final @Nullable ThreadContext[] contexts = new ThreadContext[Limits.THREADS + 1];

    EntryPoints(ArcRuntime runtime, Recorder recorder, Bindings names, TraceClasses classes, Host host) {
        this.host = host;
        this.runtime = runtime;
        this.recorder = recorder;
        this.names = names;
        this.classes = classes;
    }

    ThreadContext context(int thread) {
        ThreadContext context = contexts[thread];
        if (context == null) {
            context = ((AutoreleasePools) runtime).attachThread();
            contexts[thread] = context;
        }
        return context;
    }

    String invoke(int thread, Call call, boolean callerAccepts) {
        return switch (call.op()) {
            case ALLOC ->
                made(
                        thread,
                        call,
                        call.operands().size() == 1
                                ? runtime.allocate()
                                : ((Classes) runtime).createInstance(classes.of(call)));
            case ALLOC_BESIDE ->
                made(
                        thread,
                        call,
                        call.traits().isEmpty()
                                ? ((Placement) runtime).allocateBeside(value(call, 1))
                                : ((Placement) runtime).createInstanceBeside(classes.of(call), value(call, 1)));
            case TAGGED -> made(thread, call, ((TaggedPointers) runtime).taggedPointer(names.objects.size() + 1L));
            case LITERAL -> made(thread, call, ((Immortals) runtime).literal());
            case CLASS_OBJECT -> made(thread, call, ((Immortals) runtime).classObject());
            case SET_CLASS -> done(() -> ((ClassChanges) runtime).setClass(value(call, 0), classes.of(call)));

            case RETAIN -> repeat(call, value(call, 0), runtime::retain, names::name);
            case RELEASE ->
                call.names(0) && names.object(call.subject()).madeBy == Op.BYREF
                        ? done(() -> endScope(names.object(call.subject())))
                        : repeat(call, value(call, 0), this::release, unused -> NOTHING);
            case TRY_RETAIN ->
                repeat(
                        call,
                        value(call, 0),
                        object -> ((RetainCounts) runtime).tryRetain(object) ? 1 : 0,
                        bit -> String.valueOf(bit == 1));
            case RETAIN_COUNT -> Long.toUnsignedString(((RetainCounts) runtime).retainCount(value(call, 0)));
            case IS_DEALLOCATING -> String.valueOf(((RetainCounts) runtime).isDeallocating(value(call, 0)));
            case RETAIN_IF_LIVE -> names.name(((DeadObjects) runtime).retainIfLive(value(call, 0)));
            case SURPLUS_RELEASE -> String.valueOf(((SurplusReleases) runtime).refusesRelease(value(call, 0)));
            case COLLECT -> done(((DeferredDeallocs) runtime)::collect);
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE ->
                done(() -> ((CountPresets) runtime)
                        .presetCount(value(call, 0), call.count(), call.op() != Op.PRESET_COUNT));

            case INIT_WEAK -> names.name(weak().initWeak(storage(call), value(call, 1)));
            case STORE_WEAK -> names.name(weak().storeWeak(slot(call, 0), value(call, 1)));
            case INIT_WEAK_OR_NIL -> names.name(((WeakOrNil) runtime).initWeakOrNil(storage(call), value(call, 1)));
            case STORE_WEAK_OR_NIL -> names.name(((WeakOrNil) runtime).storeWeakOrNil(slot(call, 0), value(call, 1)));
            case LOAD_WEAK_RETAINED -> repeat(call, slot(call, 0), weak()::loadWeakRetained, names::name);
            case LOAD_WEAK ->
                repeat(
                        call,
                        slot(call, 0),
                        slot -> ((AutoreleasedLoads) runtime).loadWeak(context(thread), slot),
                        names::name);
            case COPY_WEAK -> done(() -> weak().copyWeak(storage(call), slot(call, 1)));
            case MOVE_WEAK -> done(() -> weak().moveWeak(storage(call), slot(call, 1)));
            case DESTROY_WEAK -> done(() -> weak().destroyWeak(slot(call, 0)));
            case PEEK_WEAK -> names.name(((RawSlots) runtime).peekSlot(slot(call, 0)));
            case OVERWRITE_WEAK -> done(() -> ((RawSlots) runtime).overwriteSlot(slot(call, 0), value(call, 1)));

            case PUSH -> names.pushed(thread, call.subject(), pools().autoreleasePoolPush(context(thread)));
            case POP -> done(() -> pools().autoreleasePoolPop(context(thread), names.token(call.subject())));
            case AUTORELEASE ->
                repeat(call, value(call, 0), object -> pools().autorelease(context(thread), object), names::name);
            case RETAIN_AUTORELEASE ->
                repeat(call, value(call, 0), object -> pools().retainAutorelease(context(thread), object), names::name);
            case EXIT_THREAD ->
                done(() -> {
                    ((ThreadExit) runtime).exitThread(context(thread));
                    contexts[thread] = null;
                });

            case AUTORELEASE_RETURN_VALUE ->
                names.name(returns().autoreleaseReturnValue(context(thread), value(call, 0), callerAccepts));
            case RETAIN_AUTORELEASE_RETURN_VALUE ->
                names.name(returns().retainAutoreleaseReturnValue(context(thread), value(call, 0), callerAccepts));
            case RETAIN_AUTORELEASED_RETURN_VALUE ->
                names.name(returns().retainAutoreleasedReturnValue(context(thread), value(call, 0)));
            case UNSAFE_CLAIM_AUTORELEASED_RETURN_VALUE ->
                names.name(
                        ((UnsafeClaims) runtime).unsafeClaimAutoreleasedReturnValue(context(thread), value(call, 0)));

            case STORE_STRONG -> done(() -> ((StrongVariables) runtime).storeStrong(variable(call), value(call, 1)));
            case LOAD_STRONG -> names.name(((StrongVariables) runtime).loadStrong(variable(call)));
            case SET_IVAR -> done(() -> ((Ivars) runtime).setIvar(value(call, 0), call.ivar(), value(call, 2)));
            case GET_IVAR -> names.name(((Ivars) runtime).getIvar(value(call, 0), call.ivar()));

            case SET_ASSOCIATED ->
                done(() -> associations()
                        .setAssociatedObject(
                                value(call, 0), names.key(call.operand(1)), value(call, 2), call.policy()));
            case GET_ASSOCIATED ->
                names.name(associations()
                        .getAssociatedObject(context(thread), value(call, 0), names.key(call.operand(1))));
            case REMOVE_ASSOCIATED -> done(() -> associations().removeAssociatedObjects(value(call, 0)));

            case SET_PROPERTY ->
                done(() -> ((PropertyAccessors) runtime).setProperty(value(call, 0), value(call, 1), call.policy()));
            case SET_PROPERTY_OPTIMIZED ->
                done(() -> ((OptimizedSetters) runtime)
                        .setPropertyOptimized(value(call, 0), value(call, 1), call.policy()));
            case GET_PROPERTY ->
                names.name(((PropertyAccessors) runtime)
                        .getProperty(
                                context(thread), value(call, 0), call.policy().atomic()));
            case SET_STRUCT -> done(() -> setStruct(call.subject(), value(call, 1)));
            case GET_STRUCT -> getStruct(call.subject());

            case STACK_BLOCK -> made(thread, call, blocks().stackBlock(captured(call), field(call)));
            case GLOBAL_BLOCK -> made(thread, call, blocks().globalBlock());
            case BYREF -> made(thread, call, blocks().byref());
            case BLOCK_COPY -> names.name(blocks().blockCopy(value(call, 0)));
            case RETAIN_BLOCK -> names.name(blocks().retainBlock(value(call, 0)));
            case BLOCK_RELEASE -> done(() -> blocks().blockRelease(value(call, 0)));
            case GET_CAPTURE -> names.name(blocks().captured(value(call, 0)));

            case RELEASE_LOADED -> throw new IllegalArgumentException("the interpreter makes a release of it");
            case EXPECT -> names.object(call.subject()).begunDealloc ? Words.DEAD : Words.LIVE;
        };
    }

    private String repeat(Call call, long argument, LongUnaryOperator entryPoint, LongFunction<String> words) {
        long first = entryPoint.applyAsLong(argument);
        for (long done = 1; done < call.times(); done++) {
            long result = entryPoint.applyAsLong(argument);
            if (result != first) {
                return words.apply(first) + "/" + words.apply(result);
            }
            recorder.noteProgress();
        }
        return words.apply(first);
    }

    private long release(long object) {
        runtime.release(object);
        return object;
    }

    private void setStruct(String name, long value) {
        AtomicStructs.Struct own = new AtomicStructs.Struct(ON_STACK);
        Arrays.fill(own.words, value);
        ((AtomicStructs) runtime).copyStruct(names.struct(name), own);
    }

    private String getStruct(String name) {
        AtomicStructs.Struct own = new AtomicStructs.Struct(ON_STACK);
        ((AtomicStructs) runtime).copyStruct(own, names.struct(name));
        return LongStream.of(own.words).distinct().mapToObj(names::name).collect(joining("/"));
    }

    /** A literal refers to a variable by its place on the stack, wherever it has gone since. */
    private long captured(Call call) {
        return field(call) == Blocks.Field.BYREF ? names.object(call.operand(1)).firstAddress : value(call, 1);
    }

    private Blocks.Field field(Call call) {
        Bindings.Named captured = call.names(1) ? names.object(call.operand(1)) : null;
        return captured != null && captured.madeBy == Op.BYREF
                ? Blocks.Field.BYREF
                : captured != null && captured.isBlock() ? Blocks.Field.BLOCK : Blocks.Field.OBJECT;
    }

    /** The program itself destroys a variable that never left the stack. */
    private void endScope(Bindings.Named byref) {
        blocks().endScope(byref.firstAddress);
        if (byref.address == byref.firstAddress) {
            host.dealloc(byref.address);
        }
    }

    private String made(int thread, Call call, long address) {
        names.bind(call, address);
        recorder.emit(new Event.Placed(thread, address));
        return NOTHING;
    }

    private static String done(Runnable call) {
        call.run();
        return NOTHING;
    }

    private long value(Call call, int position) {
        return names.value(call.operand(position));
    }

    private long slot(Call call, int position) {
        return names.slot(call.operand(position));
    }

    /** A slot keeps its storage, and its stale bits, from one life to the next. */
    private long storage(Call call) {
        return allocated(names.slots, call.subject(), weak()::allocateSlot);
    }

    /** A variable that one thread allocated would be new memory to another, with nothing to order the two. */
    void allocateVariables(List<Step> steps) {
        Trace.walk(steps, step -> {
            if (step instanceof Call call && call.op().signature().contains(Operand.VARIABLE)) {
                variable(call);
            }
        });
    }

    private long variable(Call call) {
        return allocated(names.variables, call.subject(), ((StrongVariables) runtime)::allocateVariable);
    }

    private static long allocated(Map<String, Long> known, String name, LongSupplier allocator) {
        // Not computeIfAbsent: another thread may run while the allocator does.
        Long address = known.get(name);
        if (address == null) {
            address = allocator.getAsLong();
            known.put(name, address);
        }
        return address;
    }

    private WeakReferences weak() {
        return (WeakReferences) runtime;
    }

    private AutoreleasePools pools() {
        return (AutoreleasePools) runtime;
    }

    private ReturnValues returns() {
        return (ReturnValues) runtime;
    }

    private Associations associations() {
        return (Associations) runtime;
    }

    private Blocks blocks() {
        return (Blocks) runtime;
    }
}
