package dev.arccheck.cli;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.check.Shard;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, and says what was wanted when it cannot. */
final class Arguments {
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final Pattern SHARD = Pattern.compile("([0-9]{1,9})/([0-9]{1,9})");

    private Arguments() {}

    static Duration time(String text) {
        try {
            Duration time = Duration.parse("PT" + text.replace(" ", ""));
            if (time.toSeconds() >= 1 && time.compareTo(LONGEST) <= 0) {
                return time;
            }
            throw new TypeConversionException("'" + text + "' is not between a second and a year");
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("'" + text + "' is not a time such as 90s, 10m or 1h30m");
        }
    }

    static Shard shard(String text) {
        Matcher parts = SHARD.matcher(text.strip());
        int index = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
        if (index < 1 || index > Integer.parseInt(parts.group(2))) {
            throw new TypeConversionException("'" + text + "' is not I/N, with I from 1 to N");
        }
        return new Shard(index, Integer.parseInt(parts.group(2)));
    }

    /** The choice that prints as the text does, in any case. */
    static <T> T oneOf(List<T> choices, String text) {
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                        + choices.stream().map(Object::toString).collect(joining(", "))));
    }
}
