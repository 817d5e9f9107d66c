package dev.arccheck.spec.trace;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The fixed words of traces and of results. */
public final class Words {
    public static final String NIL = "nil";
    public static final String NULL_KEY = "null";
    public static final String LIVE = "live";
    public static final String DEAD = "dead";

    /** The result of a push that returned token 1. */
    public static final String PLACEHOLDER = "placeholder";

    /** The result of any other push. */
    public static final String TOKEN = "token";

    /** The result of an operation that has none. */
    public static final String NOTHING = "";

    private static final Map<Enum<?>, String> SPELLINGS = new ConcurrentHashMap<>();

    private Words() {}

    /** A constant as traces spell it: {@code RETAIN_NONATOMIC} is {@code retainNonatomic}. */
    public static String of(Enum<?> constant) {
        return SPELLINGS.computeIfAbsent(
                constant,
                key -> Pattern.compile("_(.)")
                        .matcher(key.name().toLowerCase(Locale.ROOT))
                        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT)));
    }

    /** The constant that a word spells, in any case, with or without underscores. */
    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String word) {
        String bare = word.replace("_", "");
        for (E constant : type.getEnumConstants()) {
            if (of(constant).equalsIgnoreCase(bare)) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }

    /** A clause to append to a complaint about {@code word}, or nothing if no candidate is close to it. */
    public static String suggestion(String word, Collection<String> candidates) {
        String typed = word.toLowerCase(Locale.ROOT);
        Function<String, Integer> distance = candidate -> editDistance(typed, candidate.toLowerCase(Locale.ROOT));
        return candidates.stream()
                .filter(candidate -> Math.abs(candidate.length() - typed.length()) <= candidate.length())
                .min(Comparator.comparing(distance))
                .filter(best -> distance.apply(best) <= Math.max(2, best.length() / 3))
                .map(best -> "; did you mean '" + best + "'?")
                .orElse("");
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int substitute = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(substitute, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
