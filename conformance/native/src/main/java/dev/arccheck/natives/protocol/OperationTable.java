package dev.arccheck.natives.protocol;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Words;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The driver's table of operations, as a C header that is written from {@link Op}. */
public final class OperationTable {
    public static final String FILE = "operation_table.h";

    private OperationTable() {}

    /** The rows of {@code OPERATIONS} are the arguments of {@code X} that program.h describes. */
    public static String source() {
        return macro("OPERATIONS(X)", Stream.of(Op.values()).map(OperationTable::row))
                + macro(
                        "PLAIN_CALLS",
                        Stream.of(Op.values())
                                .flatMap(op -> op.member().map(member -> plainCall(op, member)).stream()));
    }

    private static String macro(String name, Stream<String> lines) {
        return lines.collect(joining(" \\\n", "#define " + name + " \\\n", "\n"));
    }

    /** A case of the switch in operations.c, which has the functions that it names. The operands there are a, b, c and d. */
    private static String plainCall(Op op, String member) {
        String call = IntStream.range(0, op.signature().size())
                .mapToObj(i -> converter(op.operand(i)) + "(" + (char) ('a' + i) + ")")
                .collect(joining(", ", "adapter." + member + "(", ")"));
        return "case OP_" + op + ": "
                + switch (op.answer()) {
                    case NONE -> call + "; break;";
                    case VALUE, ARGUMENT -> "return object(" + call + ");";
                    case TRUTH -> "return truth(" + call + ");";
                    case NUMBER -> "return number(" + call + ");";
                    case TOKEN, LIFE -> throw new IllegalArgumentException(op + " has no plain result");
                };
    }

    private static String converter(Operand kind) {
        return switch (kind) {
            case OBJECT, VALUE -> "value";
            case SLOT, VARIABLE, KEY -> Words.of(kind);
            case POLICY -> "(enum arccheck_policy)";
            case NEW_OBJECT, POOL, STRUCT, IVAR, COUNT, TRAITS ->
                throw new IllegalArgumentException(kind + " is no plain operand");
        };
    }

    private static String row(Op op) {
        Footprint footprint = Footprint.of(op);
        String resultGains = Stream.of(Ivars.Kind.values())
                .map(ivar ->
                        Long.toString(Footprint.of(Footprint.sample(op, ivar)).resultGain()))
                .collect(joining(", "));
        String marks = Map.of(
                        "OPENS_SLOT",
                        footprint.opensSlot(),
                        "CLOSES_SLOT",
                        footprint.closesSlot(),
                        "MOVES",
                        footprint.moves(),
                        "TAKES_IVAR",
                        op.signature().contains(Operand.IVAR),
                        "HANDS_OFF",
                        footprint.handsOff(),
                        "ACCEPTS",
                        footprint.accepts(),
                        "STORES_WEAK",
                        op.resultRule() == Rule.WEAK_STORE)
                .entrySet()
                .stream()
                .filter(Map.Entry::getValue)
                .map(mark -> " | " + mark.getKey())
                .sorted()
                .collect(joining("", "0", ""));
        String operands = op.signature().stream()
                .map(kind -> String.valueOf(Request.letter(kind)))
                .collect(joining());
        return String.format(
                Locale.ROOT, "X(%s, \"%s\", %s, %d, {%s})", op, operands, marks, footprint.subjectGain(), resultGains);
    }
}
