package dev.arccheck.spec.trace;

import static java.util.stream.Collectors.joining;

import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one operation against its signature. */
final class CallParser {
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+(?:\\[(?:[0-9]{1,9}|[a-zA-Z]++(?:\\+[0-9]{1,6})?)])*+");
    private static final Pattern TIMES = Pattern.compile("[xX\\u00d7][-0-9_]+");
    private static final Set<String> RESULTS = Set.of(Words.NIL, "true", "false", Words.PLACEHOLDER, Words.TOKEN);
    private static final Map<String, Op> OPS = spellings();

    private CallParser() {}

    private static Map<String, Op> spellings() {
        Map<String, Op> ops = new HashMap<>(Map.of(
                "autoreleasepoolpush", Op.PUSH,
                "autoreleasepoolpop", Op.POP,
                "setassociatedobject", Op.SET_ASSOCIATED,
                "getassociatedobject", Op.GET_ASSOCIATED,
                "removeassociatedobjects", Op.REMOVE_ASSOCIATED));
        for (Op op : Op.values()) {
            ops.put(op.toString().toLowerCase(Locale.ROOT), op);
        }
        return ops;
    }

    static Step.Call parse(Statement statement) {
        boolean misuse = statement.is("misuse");
        List<String> words = new ArrayList<>(misuse ? statement.arguments() : statement.words());
        if (misuse && (words.isEmpty() || statement.opens() || words.get(0).equalsIgnoreCase(Op.EXPECT.toString()))) {
            throw statement.invalid("misuse stands before one call into the runtime, as in: misuse release a");
        }
        Op op = op(statement, words.remove(0));
        if (statement.opens()) {
            throw statement.invalid(op + " opens no block");
        }
        if (op == Op.EXPECT) {
            return expect(statement, words);
        }
        String expected = takeExpectation(statement, op, words);
        long times = takeTimes(statement, op, words);
        boolean open = op.signature().contains(Operand.TRAITS);
        if (open
                ? words.size() < op.signature().size() - 1
                : words.size() != op.signature().size()) {
            throw statement.invalid("write it as: " + usage(op));
        }
        for (int i = 0; i < words.size(); i++) {
            words.set(i, operand(statement, op.operand(i), words.get(i)));
            if (op.operand(i) == Operand.TRAITS
                    && words.subList(op.signature().size() - 1, i).contains(words.get(i))) {
                throw statement.invalid("the trait " + words.get(i) + " is given twice");
            }
        }
        return new Step.Call(op, words, times, expected, misuse, statement.line());
    }

    private static String usage(Op op) {
        return op
                + op.signature().stream().map(operand -> " " + operand).collect(joining())
                + (op.repeats() ? " [xN]" : "")
                + (op.answers() ? " [=> RESULT]" : "");
    }

    private static Op op(Statement statement, String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        String bare = (lower.startsWith("objc_") ? lower.substring("objc_".length()) : lower).replace("_", "");
        Op op = OPS.get(bare);
        if (op == null) {
            List<String> known = Stream.concat(Stream.of(Op.values()).map(Op::toString), TraceParser.KEYWORDS.stream())
                    .toList();
            throw statement.invalid("unknown operation " + Statement.quote(word) + Words.suggestion(bare, known));
        }
        return op;
    }

    private static Step.Call expect(Statement statement, List<String> words) {
        String state = words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT);
        if (words.size() != 2 || !(state.equals(Words.LIVE) || state.equals(Words.DEAD))) {
            throw statement.invalid("write it as: expect live OBJECT, or: expect dead OBJECT");
        }
        return Step.Call.of(Op.EXPECT, name(statement, words.get(1)))
                .expecting(state)
                .at(statement.line());
    }

    private static @Nullable String takeExpectation(Statement statement, Op op, List<String> words) {
        int arrow = words.indexOf("=>");
        if (arrow < 0) {
            return null;
        }
        if (!op.answers()) {
            throw statement.invalid(op + " has no result to expect");
        }
        if (arrow != words.size() - 2) {
            throw statement.invalid("'=>' comes last, with one result after it");
        }
        String result = words.remove(arrow + 1);
        words.remove(arrow);
        // A result that the operation can never give would be blamed on the target.
        return switch (op.answer()) {
            case NUMBER -> count(statement, op, result);
            case TRUTH -> either(statement, op, result, "true", "false");
            case TOKEN -> either(statement, op, result, Words.PLACEHOLDER, Words.TOKEN);
            case ARGUMENT, VALUE, NONE, LIFE -> operand(statement, Operand.VALUE, result);
        };
    }

    private static String count(Statement statement, Op op, String word) {
        try {
            return Long.toUnsignedString(Long.parseUnsignedLong(word.replace("_", "")));
        } catch (NumberFormatException e) {
            throw statement.invalid(op + " gives a number from 0 to 2^64 - 1, never " + Statement.quote(word));
        }
    }

    private static String either(Statement statement, Op op, String word, String one, String other) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (!lower.equals(one) && !lower.equals(other)) {
            throw statement.invalid(op + " gives " + one + " or " + other + ", never " + Statement.quote(word));
        }
        return lower;
    }

    private static long takeTimes(Statement statement, Op op, List<String> words) {
        // x1 is also a good name, so it is a count only where no operand is missing.
        int last = words.size() - 1;
        if (last < op.signature().size() || !TIMES.matcher(words.get(last)).matches()) {
            return 1;
        }
        if (!op.repeats()) {
            throw statement.invalid(op + " takes no xN; put it in a repeat block");
        }
        return statement.number(words.remove(last).substring(1), Limits.TIMES);
    }

    private static String operand(Statement statement, Operand kind, String word) {
        return switch (kind) {
            case NEW_OBJECT, OBJECT, SLOT, VARIABLE, STRUCT, POOL -> name(statement, word);
            case VALUE -> word.equalsIgnoreCase(Words.NIL) ? Words.NIL : name(statement, word);
            case KEY -> word.equalsIgnoreCase(Words.NULL_KEY) ? Words.NULL_KEY : name(statement, word);
            case COUNT -> Long.toString(statement.number(word, Limits.COUNT));
            case POLICY -> keyword(statement, Policy.class, "policy", word);
            case IVAR -> keyword(statement, Ivars.Kind.class, "ivar", word);
            case TRAITS -> keyword(statement, Trait.class, "trait", word);
        };
    }

    private static <E extends Enum<E>> String keyword(Statement statement, Class<E> type, String noun, String word) {
        return Words.of(Words.parse(type, word)
                .orElseThrow(() -> statement.invalid("unknown " + noun + " " + Statement.quote(word) + "; choose from "
                        + Stream.of(type.getEnumConstants()).map(Words::of).collect(joining(", ")))));
    }

    static String name(Statement statement, String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (RESULTS.contains(lower) || lower.equals(Words.NULL_KEY)) {
            throw statement.invalid(Statement.quote(word) + " cannot stand here: a name is needed");
        }
        if (word.length() > Limits.NAME) {
            throw statement.invalid(
                    Statement.quote(word) + " is longer than the limit of " + Limits.NAME + " characters");
        }
        if (!NAME.matcher(word).matches()) {
            throw statement.invalid(Statement.quote(word) + " is not a name such as a, node_2 or a[i]");
        }
        return word;
    }
}
