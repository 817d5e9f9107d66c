package dev.arccheck.kit.internal.code;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which of a runtime's code a check reached.
 *
 * @param files those that have a function which was entered, sorted by path
 * @param withoutLines the functions that were entered and have no debug information, with the most missed first
 */
public record CodeCoverage(List<SourceFile> files, List<BareFunction> withoutLines) {
    /** A function whose source lines are not known. */
    public record BareFunction(String name, Tally instructions, Tally branches) {}

    /** Gathers lines and functions in any order. */
    public static final class Builder {
        private final SortedMap<String, SortedMap<Integer, SourceLine>> files = new TreeMap<>();
        private final List<BareFunction> bare = new ArrayList<>();

        public void add(String file, int number, SourceLine line) {
            files.computeIfAbsent(file, unused -> new TreeMap<>()).merge(number, line, SourceLine::plus);
        }

        public void add(BareFunction function) {
            bare.add(function);
        }

        public CodeCoverage build() {
            return new CodeCoverage(
                    files.entrySet().stream()
                            .map(file -> new SourceFile(file.getKey(), file.getValue()))
                            .filter(file -> file.enteredLines().reached() > 0)
                            .toList(),
                    bare.stream()
                            .sorted(Comparator.comparing((BareFunction function) ->
                                            -function.instructions().missed())
                                    .thenComparing(BareFunction::name))
                            .toList());
        }
    }

    /** Of the functions that were entered. */
    public Tally lines() {
        return files.stream().map(SourceFile::enteredLines).reduce(Tally.NONE, Tally::plus);
    }

    /** Of the functions that were entered, with source lines or without. */
    public Tally branches() {
        return Stream.concat(
                        files.stream().map(SourceFile::branches),
                        withoutLines.stream().map(BareFunction::branches))
                .reduce(Tally.NONE, Tally::plus);
    }

    public Tally instructionsWithoutLines() {
        return withoutLines.stream().map(BareFunction::instructions).reduce(Tally.NONE, Tally::plus);
    }

    /** The longest first. */
    public List<SourceFile.Stretch> neverRun() {
        return files.stream()
                .flatMap(file -> file.neverRun().stream())
                .sorted(Comparator.comparing(stretch -> -stretch.lines()))
                .toList();
    }

    /** The functions of these files of which no line ran. */
    public List<String> neverEntered() {
        return files.stream()
                .flatMap(file -> file.functions().stream())
                .filter(function -> !function.ran())
                .map(SourceFile.Function::name)
                .distinct()
                .toList();
    }

    /** The lines at which threads conflict and none was paused, each as {@code file:line}. */
    public List<String> neverPaused() {
        return files.stream()
                .flatMap(file -> file.lines().entrySet().stream()
                        .filter(line ->
                                line.getValue().conflicts() && !line.getValue().wasPaused())
                        .map(line -> file.name() + ":" + line.getKey()))
                .toList();
    }
}
