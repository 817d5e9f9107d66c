package dev.arccheck.kit.internal.execute.jacoco;

import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts JaCoCo's probes into the classes of one runtime. Every copy of a class shares one array of them. */
public final class ClassProbes {
    /** Instrumented code finds its array here, by a number that it has as a constant. */
    private static final List<boolean[]> ARRAYS = new CopyOnWriteArrayList<>();

    private static final class Probed {
        final Path origin;
        final byte[] original;
        byte[] instrumented;
        long id;
        boolean[] probes = {};

        /** Those that were set before they were last cleared. */
        final BitSet earlier = new BitSet();

        /** How many had been set when they were last taken. */
        int taken;

        Probed(Path origin, byte[] original) {
            this.origin = origin;
            this.original = original;
            instrumented = original;
        }

        BitSet everSet() {
            BitSet all = (BitSet) earlier.clone();
            IntStream.range(0, probes.length).filter(i -> probes[i]).forEach(all::set);
            return all;
        }
    }

    private final Map<String, Probed> classes = new ConcurrentHashMap<>();

    /** For instrumented code. */
    public static boolean[] array(int number) {
        return ARRAYS.get(number);
    }

    /** A class that JaCoCo cannot take, such as one that it has instrumented already, is left as it is. */
    public byte[] instrument(Class<?> type, byte[] classFile) {
        return classes.computeIfAbsent(type.getName(), name -> {
                    Probed probed = new Probed(Resources.origin(type), classFile);
                    try {
                        probed.instrumented = new Instrumenter((id, internalName, count, code) -> {
                                    probed.id = id;
                                    probed.probes = new boolean[count];
                                    code.visitLdcInsn(register(probed.probes));
                                    code.visitMethodInsn(
                                            Opcodes.INVOKESTATIC,
                                            Type.getInternalName(ClassProbes.class),
                                            "array",
                                            "(I)[Z",
                                            false);
                                    return 1;
                                })
                                .instrument(classFile, name);
                    } catch (IOException refused) {
                        probed.probes = new boolean[0];
                    }
                    return probed;
                })
                .instrumented;
    }

    private static synchronized int register(boolean[] probes) {
        ARRAYS.add(probes);
        return ARRAYS.size() - 1;
    }

    /** Runs code that is no part of a check, and records nothing of it. */
    public <T> T ignoring(Supplier<T> code) {
        clear();
        try {
            return code.get();
        } finally {
            classes.values().forEach(probed -> Arrays.fill(probed.probes, false));
        }
    }

    private void clear() {
        for (Probed probed : classes.values()) {
            probed.earlier.or(probed.everSet());
            Arrays.fill(probed.probes, false);
        }
    }

    /** How many probes have been set since {@link #ignoring} last ended. */
    public long count() {
        long count = 0;
        for (Probed probed : classes.values()) {
            for (boolean isSet : probed.probes) {
                count += isSet ? 1 : 0;
            }
        }
        return count;
    }

    /**
     * The classes in which more has been reached since this was last asked.
     *
     * @param paused the places at which a thread was forced aside, as {@link Frames#name} gives them
     */
    public Hits take(Set<String> paused) {
        Map<String, ClassHits.Reached> changed = new TreeMap<>();
        classes.forEach((name, probed) -> {
            BitSet all = probed.everSet();
            if (all.cardinality() > probed.taken) {
                probed.taken = all.cardinality();
                changed.put(
                        name,
                        new ClassHits.Reached(
                                probed.origin.toString(), probed.original, probed.id, probed.probes.length, all));
            }
        });
        return new ClassHits(changed, new TreeSet<>(paused));
    }
}
