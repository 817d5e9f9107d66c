package dev.arccheck.natives.protocol;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.CallStack;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the source of addresses in a library, with binutils' {@code addr2line}. */
final class Addr2line {
    /** As in {@code /src/arc.m:812 (discriminator 2)}. One that is not known has question marks, or line 0. */
    private static final Pattern SOURCE = Pattern.compile("([^?].*):([1-9][0-9]{0,8})( \\(.*)?");

    private static final Pattern PARAMETERS = Pattern.compile("(?<=[\\w>])\\(.*");
    private static final Pattern SYSTEM_FILE = Pattern.compile("/usr/(lib/.*/)?include/.*|/rustc/\\p{XDigit}+/.*");
    private static final Pattern ADDRESS = Pattern.compile("0x\\p{XDigit}+");

    /**
     * What is at one address.
     *
     * @param function the one that holds it, which is known even without debug information, or else empty
     * @param frames the inlined ones first
     */
    record Answer(String function, List<CallStack.Frame> frames) {
        /** Without those inlined from the system's headers. */
        List<CallStack.Frame> ownFrames() {
            return frames.stream()
                    .filter(frame ->
                            !SYSTEM_FILE.matcher(String.valueOf(frame.file())).matches())
                    .toList();
        }
    }

    private Addr2line() {}

    /** One answer for each offset. Without the tool, each is empty. */
    static List<Answer> of(String library, List<Long> offsets) {
        Tool addr2line = Tool.run(
                List.of("addr2line", "-aCfi", "-e", library),
                offsets.stream().map(offset -> Long.toHexString(offset) + "\n").collect(joining()));
        // Each address is printed back, before its frames.
        List<List<String>> printed = new ArrayList<>();
        for (String line : addr2line.output().lines().toList()) {
            if (ADDRESS.matcher(line).matches()) {
                printed.add(new ArrayList<>());
            } else if (!printed.isEmpty() && !line.startsWith("addr2line: ")) {
                printed.get(printed.size() - 1).add(line);
            }
        }
        Map<List<String>, Answer> parsed = new HashMap<>();
        return IntStream.range(0, offsets.size())
                .mapToObj(
                        i -> parsed.computeIfAbsent(i < printed.size() ? printed.get(i) : List.of(), Addr2line::parse))
                .toList();
    }

    /** A frame is a line with its function, and one with its source. */
    private static Answer parse(List<String> lines) {
        List<CallStack.Frame> frames = new ArrayList<>();
        String function = "";
        for (int i = 0; i + 1 < lines.size(); i += 2) {
            function = PARAMETERS.matcher(lines.get(i)).replaceFirst("");
            Matcher source = SOURCE.matcher(lines.get(i + 1));
            if (source.matches()) {
                frames.add(new CallStack.Frame(
                        function, Path.of(source.group(1)).normalize().toString(), Integer.parseInt(source.group(2))));
            }
        }
        return new Answer(function.startsWith("?") ? "" : function, frames);
    }
}
