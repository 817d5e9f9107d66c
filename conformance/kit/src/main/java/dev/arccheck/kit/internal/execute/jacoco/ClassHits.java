package dev.arccheck.kit.internal.execute.jacoco;

import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.code.SourceLine;
import dev.arccheck.kit.internal.code.Sources;
import dev.arccheck.kit.internal.code.Tally;
import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.ToolException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;

/** The probes that were set in each class, by its name, and the places at which a thread was paused. */
record ClassHits(Map<String, Reached> classes, Set<String> paused) implements Hits {
    /** One class, from the jar or folder {@code origin}. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared or changed
    record Reached(String origin, byte[] classFile, long id, int probes, BitSet set) implements Serializable {}

    @Override
    public void add(Hits more) {
        ClassHits other = (ClassHits) more;
        other.classes.forEach((name, reached) ->
                classes.computeIfAbsent(name, unused -> reached).set().or(reached.set()));
        paused.addAll(other.paused);
    }

    @Override
    public CodeCoverage resolve() {
        CodeCoverage.Builder builder = new CodeCoverage.Builder();
        classes.forEach((name, reached) -> {
            boolean[] probes = new boolean[reached.probes()];
            reached.set().stream().forEach(probe -> probes[probe] = true);
            ExecutionDataStore store = new ExecutionDataStore();
            store.put(new ExecutionData(reached.id(), name.replace('.', '/'), probes));
            try {
                new Analyzer(store, type -> add(type, Path.of(reached.origin()), builder))
                        .analyzeClass(reached.classFile(), name);
            } catch (IOException e) {
                throw new ToolException("the coverage of " + name + " cannot be worked out", e);
            }
        });
        return builder.build();
    }

    private void add(IClassCoverage type, Path origin, CodeCoverage.Builder builder) {
        String file = type.getSourceFileName() == null
                ? null
                : Sources.ofClass(type.getName().replaceFirst("[^/]*$", "") + type.getSourceFileName(), origin);
        for (IMethodCoverage method : type.getMethods()) {
            String function = type.getName().replaceFirst(".*/", "") + "." + method.getName();
            boolean isEntered = method.getInstructionCounter().getCoveredCount() > 0;
            if (method.getName().equals("<clinit>") || (method.getName().equals("<init>") && !isEntered)) {
                // As a rule it ran while the runtime was set up.
                continue;
            } else if (file == null || method.getFirstLine() == IMethodCoverage.UNKNOWN_LINE) {
                if (isEntered) {
                    builder.add(new CodeCoverage.BareFunction(
                            function, tally(method.getInstructionCounter()), tally(method.getBranchCounter())));
                }
                continue;
            }
            for (int number = method.getFirstLine(); number <= method.getLastLine(); number++) {
                ILine line = method.getLine(number);
                if (line.getStatus() != ICounter.EMPTY) {
                    boolean wasPaused = paused.contains(
                            Frames.name(new StackTraceElement(type.getName(), method.getName(), null, number)));
                    builder.add(
                            file,
                            number,
                            new SourceLine(
                                    function,
                                    isEntered,
                                    line.getStatus() != ICounter.NOT_COVERED,
                                    wasPaused,
                                    false,
                                    sides(method, line)));
                }
            }
        }
    }

    private static Tally tally(ICounter counter) {
        return new Tally(counter.getCoveredCount(), counter.getTotalCount());
    }

    /** JaCoCo says how many of a line's sides were taken and not which, so those come first. */
    private static SortedMap<SourceLine.Side, Boolean> sides(IMethodCoverage method, ILine line) {
        long branch = Integer.toUnsignedLong((method.getName() + method.getDesc()).hashCode()) >>> 1;
        SortedMap<SourceLine.Side, Boolean> sides = new TreeMap<>();
        for (int side = 0; side < line.getBranchCounter().getTotalCount(); side++) {
            sides.put(
                    new SourceLine.Side(branch, side),
                    side < line.getBranchCounter().getCoveredCount());
        }
        return sides;
    }
}
