package dev.arccheck.kit.internal.execute;

import java.io.Serializable;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One access that does what sequential consistency does not allow. As a word of a schedule it is {@code
 * stale/THREAD/CALL/ORDINAL/BACK} or {@code spurious/THREAD/CALL/ORDINAL}.
 *
 * @param call how many calls the thread has begun
 * @param ordinal which of that call's atomic loads it is, or which of its weak compare-and-sets, from 1
 * @param back how many of the latest stores a load skips. It is 0 for a compare-and-set, which fails
 */
public record Relaxation(int thread, int call, int ordinal, int back) implements Serializable {
    public static final int FURTHEST_BACK = 4;

    private static final Pattern WORD = Pattern.compile(
            "(?:stale(?=(?:/\\d+){4}$)|spurious(?=(?:/\\d+){3}$))/([1-4])/(\\d{1,9})/(\\d{1,9})(?:/([1-4]))?");

    static Optional<Relaxation> parse(String word) {
        Matcher parts = WORD.matcher(word);
        IntUnaryOperator number = group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
        return parts.matches()
                ? Optional.of(new Relaxation(
                        number.applyAsInt(1), number.applyAsInt(2), number.applyAsInt(3), number.applyAsInt(4)))
                : Optional.empty();
    }

    public boolean isStaleRead() {
        return back > 0;
    }

    @Override
    public String toString() {
        return (isStaleRead() ? "stale/" : "spurious/") + thread + "/" + call + "/" + ordinal
                + (isStaleRead() ? "/" + back : "");
    }
}
