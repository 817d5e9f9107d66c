package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.report.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The places that a runner has named in its libraries, and their source lines, from {@code addr2line}. */
final class Places {
    /** As in {@code /src/arc.m:812 (discriminator 2)}. One that is not known has question marks, or line 0. */
    private static final Pattern SOURCE = Pattern.compile("([^?].*):([1-9][0-9]{0,8})( \\(.*)?");

    /** Code that a compiler has merged from several lines has none, so the nearest before it that has one stands in. */
    private static final List<Integer> LOOK_BACK = List.of(0, 4, 8, 16, 24, 32, 48);

    /** A symbol of C++ or Rust, and an offset from it. The runner may have cut the symbol short. */
    private static final Pattern MANGLED = Pattern.compile("\\b_[ZR]\\S*(\\+0x\\p{XDigit}+)");

    private static final Pattern PARAMETERS = Pattern.compile("(?<=[\\w>])\\(.*");

    private final Map<String, Map<String, Long>> offsetsByLibrary = new LinkedHashMap<>();
    private final Map<String, List<CallStack.Frame>> resolved = new HashMap<>();
    private final Map<String, String> demangled = new HashMap<>();

    void add(String name, String offset, String library) {
        offsetsByLibrary
                .computeIfAbsent(library, unused -> new LinkedHashMap<>())
                .put(name, Long.parseUnsignedLong(offset.substring(2), 16));
    }

    /** The functions at a place, the inlined ones first. Without debug information it is just the place's name. */
    List<CallStack.Frame> frames(String name) {
        resolveAll();
        return resolved.getOrDefault(name, List.of(new CallStack.Frame(demangled.getOrDefault(name, name), null, 0)));
    }

    /** The name, demangled, and after it the innermost file and line if they are known. */
    String describe(String name) {
        CallStack.Frame innermost = frames(name).get(0);
        String symbol = demangle(name);
        return innermost.file() == null
                ? symbol
                : symbol + " (" + innermost.file().replaceFirst(".*/", "") + ":" + innermost.line() + ")";
    }

    /** The runner's words, with the places in them demangled. */
    String demangle(String words) {
        resolveAll();
        return MANGLED.matcher(words)
                .replaceAll(place -> Matcher.quoteReplacement(
                        Text.withoutTemplateArguments(demangled.getOrDefault(place.group(), place.group()))));
    }

    private void resolveAll() {
        offsetsByLibrary.forEach(this::resolve);
        offsetsByLibrary.clear();
    }

    private void resolve(String library, Map<String, Long> offsets) {
        Stream<String> addresses = offsets.values().stream()
                .flatMap(offset -> LOOK_BACK.stream().map(back -> "0x" + Long.toHexString(Math.max(0, offset - back))));
        Tool addr2line = Tool.run(Stream.concat(Stream.of("addr2line", "-aCfi", "-e", library), addresses)
                .toList());
        // Each address is printed back, before its frames.
        Iterator<String> answers = Stream.of(addr2line.output().split("(?m)^0x\\p{XDigit}+\\n", -1))
                .skip(1)
                .iterator();
        for (String name : offsets.keySet()) {
            for (int i = 0; i < LOOK_BACK.size() && answers.hasNext(); i++) {
                List<String> lines = answers.next()
                        .lines()
                        .filter(line -> !line.startsWith("addr2line: "))
                        .toList();
                if (i == 0) {
                    noteFunction(name, lines);
                }
                List<CallStack.Frame> frames = parse(lines, i == 0 ? "" : " (just after)");
                if (!frames.isEmpty()) {
                    resolved.putIfAbsent(name, frames);
                }
            }
        }
    }

    /** The last frame is the function that holds the address, which addr2line names even without debug information. */
    private void noteFunction(String name, List<String> answer) {
        Matcher mangled = MANGLED.matcher(name);
        String function = answer.size() < 2 ? "?" : answer.get(answer.size() - 2);
        if (mangled.matches() && !function.startsWith("?")) {
            demangled.put(name, withoutParameters(function) + mangled.group(1));
        }
    }

    private static String withoutParameters(String function) {
        return PARAMETERS.matcher(function).replaceFirst("");
    }

    /** A frame is a line with its function, and one with its source. Those inlined from the system's headers are only noise. */
    private static List<CallStack.Frame> parse(List<String> lines, String remark) {
        List<CallStack.Frame> frames = new ArrayList<>();
        for (int i = 0; i + 1 < lines.size(); i += 2) {
            Matcher source = SOURCE.matcher(lines.get(i + 1));
            if (source.matches()) {
                frames.add(new CallStack.Frame(
                        withoutParameters(lines.get(i)) + (frames.isEmpty() ? remark : ""),
                        Path.of(source.group(1)).normalize().toString(),
                        Integer.parseInt(source.group(2))));
            }
        }
        List<CallStack.Frame> own = frames.stream()
                .filter(frame -> !String.valueOf(frame.file()).matches("/usr/(lib/.*/)?include/.*"))
                .toList();
        return own.isEmpty() ? frames : own;
    }
}
