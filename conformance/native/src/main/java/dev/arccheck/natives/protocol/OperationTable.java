package dev.arccheck.natives.protocol;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Operand;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The driver's table of operations, as a C header that is written from {@link Op}. */
public final class OperationTable {
    public static final String FILE = "operation_table.h";

    private OperationTable() {}

    /** Its rows are the arguments of {@code X} that program.h describes. */
    public static String source() {
        return Stream.of(Op.values())
                .map(OperationTable::row)
                .collect(joining(" \\\n", "#define OPERATIONS(X) \\\n", "\n"));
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
