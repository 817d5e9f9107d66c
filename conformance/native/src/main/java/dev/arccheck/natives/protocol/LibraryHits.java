package dev.arccheck.natives.protocol;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.code.SourceLine;
import dev.arccheck.kit.internal.code.Tally;
import dev.arccheck.kit.internal.execute.CallStack;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The instructions of each function that was entered, with what the driver has marked at each. */
final class LibraryHits implements Hits {
    // As in the driver's marks.h.
    private static final int RAN = 1;
    private static final int JUMPED = 2;
    private static final int FELL_THROUGH = 4;
    private static final int PAUSED = 8;
    private static final int CONTENDED = 16;

    private static final int IS_BRANCH = 1 << 8;

    /** The function of an adapter that no trace is meant to reach. */
    private static final String ADAPTER_SET_UP = "arccheck_describe";

    private static final Pattern FUNCTION = Pattern.compile("function (\\S+) (.+)");
    private static final Pattern INSTRUCTION = Pattern.compile("(\\p{XDigit}{1,15}) (\\p{XDigit}{1,2})( branch)?");

    /** An address can take a millisecond to look up, so past this a function that was never entered gets only its first line. */
    private static final long MOST_BYTES_NEVER_ENTERED = 100_000;

    /** A line of {@code nm}'s for a function: its offset and size. */
    private static final Pattern SYMBOL = Pattern.compile("(?m)^(\\p{XDigit}{1,16}) (\\p{XDigit}{1,16}) [tTwW] ");

    /** The marks are by offset in the library. */
    private record Function(String name, SortedMap<Long, Integer> marks) implements Serializable {
        Tally ran() {
            return Tally.of(marks.values().stream().map(mark -> (mark & RAN) != 0));
        }
    }

    /** By library, and by the offset of the first instruction. */
    private final SortedMap<String, SortedMap<Long, Function>> libraries = new TreeMap<>();

    /** Reads a runner's answer to {@code coverage functions}, up to its {@code done}. */
    void read(Supplier<String> lines) {
        String line = lines.get();
        while (!line.equals("done")) {
            Matcher heading = FUNCTION.matcher(line);
            if (!heading.matches()) {
                throw new ProtocolViolation(line, "a function, an instruction or \"done\" belongs here");
            }
            Function function = new Function(heading.group(1).replaceFirst("\\+0x0$", ""), new TreeMap<>());
            line = lines.get();
            for (Matcher it = INSTRUCTION.matcher(line); it.matches(); it.reset(line)) {
                function.marks()
                        .put(
                                Long.parseLong(it.group(1), 16),
                                Integer.parseInt(it.group(2), 16) | (it.group(3) == null ? 0 : IS_BRANCH));
                line = lines.get();
            }
            add(heading.group(2), function);
        }
    }

    private void add(String library, Function function) {
        if (!function.marks().isEmpty()) {
            Function known = libraries
                    .computeIfAbsent(library, unused -> new TreeMap<>())
                    .putIfAbsent(function.marks().firstKey(), function);
            if (known != null) {
                function.marks()
                        .forEach((offset, marks) -> known.marks().merge(offset, marks, (old, more) -> old | more));
            }
        }
    }

    @Override
    public void add(Hits more) {
        ((LibraryHits) more)
                .libraries.forEach(
                        (library, functions) -> functions.values().forEach(function -> add(library, function)));
    }

    @Override
    public CodeCoverage resolve() {
        CodeCoverage.Builder builder = new CodeCoverage.Builder();
        libraries.forEach((library, functions) -> new Resolution(library, functions, builder).run());
        return builder.build();
    }

    /** The source lines of one library. */
    private static final class Resolution {
        private final String library;
        private final SortedMap<Long, Function> entered;
        private final CodeCoverage.Builder builder;
        private final Set<String> files = new HashSet<>();
        private final Set<String> namesEntered = new HashSet<>();

        Resolution(String library, SortedMap<Long, Function> entered, CodeCoverage.Builder builder) {
            this.library = library;
            this.entered = entered;
            this.builder = builder;
        }

        void run() {
            Iterator<Addr2line.Answer> answers = Addr2line.of(
                            library,
                            entered.values().stream()
                                    .flatMap(function -> function.marks().keySet().stream())
                                    .toList())
                    .iterator();
            for (Function function : entered.values()) {
                addEntered(
                        function,
                        Stream.generate(answers::next)
                                .limit(function.marks().size())
                                .toList());
            }
            if (!files.isEmpty()) {
                addNeverEntered();
            }
        }

        private void addEntered(Function function, List<Addr2line.Answer> answers) {
            if (answers.stream().allMatch(answer -> answer.frames().isEmpty())) {
                // In a stripped library the nearest symbol is some other function's.
                String name = function.name().startsWith("_")
                                && !answers.get(0).function().isEmpty()
                        ? answers.get(0).function()
                        : function.name();
                builder.add(new CodeCoverage.BareFunction(
                        name,
                        function.ran(),
                        Tally.of(function.marks().entrySet().stream()
                                .flatMap(it -> sides(it.getKey(), it.getValue()).values().stream()))));
                return;
            }
            Iterator<Addr2line.Answer> each = answers.iterator();
            function.marks().forEach((offset, marks) -> {
                Addr2line.Answer answer = each.next();
                namesEntered.add(answer.function());
                answer.ownFrames().forEach(frame -> files.add(frame.file()));
                add(answer, true, offset, marks);
            });
        }

        /** The line of an inlined function's call has run if any of that has. A branch or a pause belongs to the innermost line alone. */
        private void add(Addr2line.Answer answer, boolean isEntered, long offset, int marks) {
            int left = marks;
            for (CallStack.Frame frame : answer.ownFrames()) {
                builder.add(
                        String.valueOf(frame.file()),
                        frame.line(),
                        new SourceLine(
                                frame.function(),
                                isEntered,
                                (left & RAN) != 0,
                                (left & PAUSED) != 0,
                                (left & CONTENDED) != 0,
                                sides(offset, frame.equals(answer.frames().get(0)) ? left : 0)));
                left &= RAN;
            }
        }

        private static SortedMap<SourceLine.Side, Boolean> sides(long offset, int marks) {
            return new TreeMap<>(
                    (marks & IS_BRANCH) == 0
                            ? Map.of()
                            : Map.of(
                                    new SourceLine.Side(offset, 0),
                                    (marks & JUMPED) != 0,
                                    new SourceLine.Side(offset, 1),
                                    (marks & FELL_THROUGH) != 0));
        }

        /** The other functions of the same files. A compiler may have split the unlikely paths of one that was entered from the rest of it. */
        private void addNeverEntered() {
            SortedMap<Long, Long> sizes = new TreeMap<>();
            SYMBOL.matcher(Tool.run(List.of("nm", "-S", "--defined-only", library))
                            .output())
                    .results()
                    .forEach(symbol -> sizes.put(
                            Long.parseUnsignedLong(symbol.group(1), 16), Long.parseUnsignedLong(symbol.group(2), 16)));
            sizes.keySet().removeAll(entered.keySet());
            Iterator<Addr2line.Answer> starts =
                    Addr2line.of(library, List.copyOf(sizes.keySet())).iterator();
            sizes.keySet().removeIf(start -> {
                List<CallStack.Frame> frames = starts.next().frames();
                return frames.isEmpty()
                        || !files.contains(frames.get(frames.size() - 1).file());
            });
            boolean isWhole = sizes.values().stream().mapToLong(Long::longValue).sum() <= MOST_BYTES_NEVER_ENTERED;
            // Where its instructions begin is not known, and few lines have only one byte.
            List<Long> offsets = sizes.keySet().stream()
                    .flatMap(start -> LongStream.iterate(
                                    start,
                                    offset -> offset < start + (isWhole ? requireNonNull(sizes.get(start)) : 1),
                                    offset -> offset + 2)
                            .boxed())
                    .toList();
            Addr2line.of(library, offsets).stream()
                    .distinct()
                    .filter(answer -> !answer.function().startsWith(ADAPTER_SET_UP))
                    .forEach(answer -> add(answer, namesEntered.contains(answer.function()), 0, 0));
        }
    }
}
