package dev.arccheck.cli.export;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Words;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each operation as a C expression. */
final class Calls {
    private static final Set<Capability> NEED_ADAPTER =
            EnumSet.of(Capability.TAGGED, Capability.IMMORTALS, Capability.ATOMIC_STRUCTS, Capability.BLOCKS);

    private final Identifiers names;
    private final boolean throughAdapter;
    /** What made each block and {@code __block} variable. */
    private final Map<String, Op> literals = new HashMap<>();

    /** Without an adapter, the calls are those of an Objective-C runtime. */
    Calls(Trace trace, Identifiers names, boolean throughAdapter) {
        Trace.walk(ValidTrace.of(trace).steps(), step -> {
            if (step instanceof Step.Call call && Footprint.of(call.op()).makesLiteral()) {
                literals.put(call.subject(), call.op());
            }
        });
        this.names = names;
        this.throughAdapter = throughAdapter;
    }

    /** Whether a test can make the call with no adapter. */
    static boolean isPlain(Step.Call call) {
        return call.traits().isEmpty()
                && call.op().level() == Level.ARC
                && call.op().capability().filter(NEED_ADAPTER::contains).isEmpty();
    }

    String value(String name) {
        return name.equals(Words.NIL) ? "NULL" : names.object(name) + ".id";
    }

    String of(Step.Call call) {
        return switch (call.op()) {
            case ALLOC -> made(call, allocation(call));
            case ALLOC_BESIDE -> made(call, "(neighbour = " + operand(call, 1) + ", " + allocation(call) + ")");
            case TAGGED -> made(call, "adapter.tagged(objects_made + 1u)");
            case LITERAL -> made(call, "adapter.literal()");
            case CLASS_OBJECT -> made(call, "adapter.class_object()");
            case SET_CLASS -> "adapter.set_class(" + operand(call, 0) + ", " + classOf(call) + ")";
            case RELEASE ->
                literals.get(call.subject()) == Op.BYREF
                        ? "adapter.end_scope(" + frame(call.subject()) + ")"
                        : plain(call, "release");
            case PEEK_WEAK -> "*" + operand(call, 0);
            case OVERWRITE_WEAK -> "*" + operand(call, 0) + " = " + operand(call, 1);
            case PUSH -> operand(call, 0) + " = " + function("objc_autoreleasePoolPush", "pool_push") + "()";
            case POP -> invoke(function("objc_autoreleasePoolPop", "pool_pop"), call);
            case EXIT_THREAD -> plain(call, "exit_thread");
            case LOAD_STRONG -> names.of(Operand.VARIABLE, call.subject());
            case SET_IVAR ->
                switch (call.ivar()) {
                    case STRONG -> "adapter.store_strong(" + ivar(call) + ", " + operand(call, 2) + ")";
                    case WEAK -> "adapter.weak_store(" + ivar(call) + ", " + operand(call, 2) + ")";
                    case UNRETAINED -> "*" + ivar(call) + " = " + operand(call, 2);
                };
            case GET_IVAR ->
                call.ivar() == Ivars.Kind.WEAK ? "adapter.weak_load(" + ivar(call) + ")" : "*" + ivar(call);
            case GET_PROPERTY ->
                "adapter.get_property(" + operand(call, 0) + ", "
                        + call.policy().atomic() + ")";
            case SET_STRUCT -> invoke("write_struct", call);
            case GET_STRUCT -> invoke("read_struct", call);

            case STACK_BLOCK ->
                made(call, "adapter.stack_block(" + frame(call.subject()) + ", " + capture(call.operand(1)) + ")");
            case GLOBAL_BLOCK -> made(call, "adapter.global_block(" + frame(call.subject()) + ")");
            case BYREF -> made(call, "adapter.byref(" + frame(call.subject()) + ")");

            case RELEASE_LOADED -> throw new IllegalArgumentException("the body makes a release of it");
            case EXPECT -> names.object(call.subject()) + ".deallocs > 0";
            case PRESET_COUNT, PRESET_COUNT_FROM_ABOVE ->
                throw new SetupException("a test cannot do " + call.op() + "; write the retains and releases out");
            default -> plain(call, call.op().member().orElseThrow());
        };
    }

    String releaseOf(String expression) {
        return function("objc_release", "release") + "(" + expression + ")";
    }

    /** A returning call and its accepting call, made together as a compiler would. */
    String pair(Step.Call returning, Step.Call accepting) {
        return "adapter.paired_return(" + operand(returning, 0) + ", "
                + (Footprint.of(returning).subjectGain() == 0) + ", "
                + (Footprint.of(accepting).subjectGain() > 0) + ")";
    }

    private String allocation(Step.Call call) {
        return call.traits().isEmpty() ? "allocate()" : "adapter.allocate_instance(" + classOf(call) + ")";
    }

    private String frame(String literal) {
        return names.object(literal) + ".frame";
    }

    private String capture(String value) {
        return literals.get(value) == Op.BYREF
                ? frame(value) + ", ARCCHECK_BYREF_FIELD"
                : value(value) + (literals.containsKey(value) ? ", ARCCHECK_BLOCK_FIELD" : ", ARCCHECK_OBJECT_FIELD");
    }

    private String made(Step.Call call, String expression) {
        return "MAKE(" + names.object(call.subject()) + ", " + expression + ")";
    }

    private String classOf(Step.Call call) {
        return "class_for(&" + names.object(call.subject()) + ", "
                + Stream.concat(Stream.of("0"), call.traits().stream().map(trait -> "ARCCHECK_" + trait.name()))
                        .collect(joining(" | "))
                + ")";
    }

    private String ivar(Step.Call call) {
        return "adapter.ivar(" + operand(call, 0) + ", ARCCHECK_" + call.ivar().name() + "_IVAR)";
    }

    private String plain(Step.Call call, String member) {
        // Only the association functions have longer names than their operations.
        String suffix = call.op().capability().equals(Optional.of(Capability.ASSOCIATIONS))
                ? call.op() == Op.REMOVE_ASSOCIATED ? "Objects" : "Object"
                : "";
        return invoke(function("objc_" + call.op() + suffix, member), call);
    }

    private String function(String entryPoint, String member) {
        return throughAdapter ? "adapter." + member : entryPoint;
    }

    private String invoke(String function, Step.Call call) {
        return IntStream.range(0, call.operands().size())
                .mapToObj(i -> operand(call, i))
                .collect(joining(", ", function + "(", ")"));
    }

    private String operand(Step.Call call, int position) {
        String word = call.operand(position);
        Operand kind = call.op().operand(position);
        return switch (kind) {
            case NEW_OBJECT, OBJECT, VALUE -> value(word);
            case SLOT ->
                position == 0 && Footprint.of(call.op()).opensSlot()
                        ? names.of(kind, word) + " = new_slot()"
                        : names.of(kind, word);
            case POOL -> names.of(kind, word);
            case STRUCT -> names.of(kind, word);
            case VARIABLE -> "&" + names.of(kind, word);
            case KEY -> call.names(position) ? "&" + names.of(kind, word) : "NULL";
            case POLICY ->
                (throughAdapter ? "ARCCHECK_" : "OBJC_ASSOCIATION_")
                        + call.policy().name();
            case IVAR, COUNT, TRAITS -> throw new IllegalArgumentException(call + " has no plain operands");
        };
    }
}
