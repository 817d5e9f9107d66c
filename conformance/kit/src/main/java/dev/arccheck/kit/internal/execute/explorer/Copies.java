package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.code.CodeRecorder;
import dev.arccheck.kit.internal.code.Hits;
import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.jacoco.ClassProbes;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Makes further copies of a runtime's classes, and records which of their code is reached if it is asked to. */
public final class Copies {
    private static final Program WARM_UP = Program.bare(List.of(Step.Call.of(Op.ALLOC, "a")), false);

    final ClassLoader source;
    private final Function<ClassLoader, RuntimeProvider> opener;
    private final Set<String> pausedAt = new HashSet<>();
    private final ClassProbes probes = new ClassProbes();
    private boolean records;

    /** The opener makes the provider from the classes of a loader. */
    public Copies(ClassLoader source, Function<ClassLoader, RuntimeProvider> opener) {
        this.source = source;
        this.opener = opener;
    }

    /**
     * A copy that differs from the original only in recording. So do all that are made after it.
     *
     * @throws CannotFollow if it cannot be made
     */
    public RuntimeProvider recording() {
        records = true;
        return open(loader(UnaryOperator.identity()));
    }

    ProbedLoader loader(UnaryOperator<byte[]> rewrite) {
        return new ProbedLoader(
                source,
                records
                        ? (type, classFile) -> rewrite.apply(probes.instrument(type, classFile))
                        : (type, classFile) -> rewrite.apply(classFile));
    }

    /** A library's first object may initialize hundreds of classes that have nothing to do with counting. */
    RuntimeProvider open(ProbedLoader loader) {
        return probes.ignoring(() -> {
            try {
                RuntimeProvider provider = opener.apply(loader);
                Interpreter interpreter = new Interpreter(WARM_UP, provider::create, event -> {});
                if (records) {
                    interpreter.before();
                }
                return provider;
            } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
                throw new CannotFollow("its classes cannot be loaded a second time: " + e.getMessage());
            }
        });
    }

    void pausedAt(Collection<Site> sites) {
        sites.forEach(site -> pausedAt.add(site.where));
    }

    /** See {@link CodeRecorder#take}. */
    public Hits take() {
        return probes.take(pausedAt);
    }

    /** See {@link CodeRecorder#count}. It begins again with each copy. */
    public long count() {
        return probes.count();
    }
}
