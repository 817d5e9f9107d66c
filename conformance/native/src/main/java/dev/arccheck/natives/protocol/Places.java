package dev.arccheck.natives.protocol;

import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.report.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The places that a runner has named in its libraries, and their source lines, from {@code addr2line}. */
final class Places {

    /** Code that a compiler has merged from several lines has none, so the nearest before it that has one stands in. */
    private static final List<Integer> LOOK_BACK = List.of(0, 4, 8, 16, 24, 32, 48);

    /** A symbol of C++ or Rust, and an offset from it. The runner may have cut the symbol short. */
    private static final Pattern MANGLED = Pattern.compile("\\b_[ZR]\\S*(\\+0x\\p{XDigit}+)");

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
        Iterator<Addr2line.Answer> answers = Addr2line.of(
                        library,
                        offsets.values().stream()
                                .flatMap(offset -> LOOK_BACK.stream().map(back -> Math.max(0, offset - back)))
                                .toList())
                .iterator();
        for (String name : offsets.keySet()) {
            for (int back : LOOK_BACK) {
                Addr2line.Answer answer = answers.next();
                Matcher mangled = MANGLED.matcher(name);
                if (back == 0 && mangled.matches() && !answer.function().isEmpty()) {
                    demangled.put(name, answer.function() + mangled.group(1));
                }
                if (!answer.frames().isEmpty()) {
                    resolved.putIfAbsent(name, shown(answer, back == 0 ? "" : " (just after)"));
                }
            }
        }
    }

    /** Frames inlined from the system's headers are only noise, unless there are no others. */
    private static List<CallStack.Frame> shown(Addr2line.Answer answer, String remark) {
        List<CallStack.Frame> frames =
                new ArrayList<>(answer.ownFrames().isEmpty() ? answer.frames() : answer.ownFrames());
        CallStack.Frame first = frames.get(0);
        frames.set(0, new CallStack.Frame(first.function() + remark, first.file(), first.line()));
        return frames;
    }
}
