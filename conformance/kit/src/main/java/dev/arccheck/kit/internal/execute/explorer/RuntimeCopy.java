package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy of the runtime that has probes in it, and the threads that its races run on. */
final class RuntimeCopy implements AutoCloseable {
    final RuntimeProvider provider;
    final StaticState statics;
    final Copies copies;
    final OwnThreads ownThreads = new OwnThreads();
    final Consumer<@Nullable Progress> watch;

    private final List<RaceThread> threads = new ArrayList<>();

    RuntimeCopy(Copies copies, Consumer<@Nullable Progress> watch) {
        this.watch = watch;
        this.copies = copies;
        Members members = new Members(copies.source);
        ProbedLoader loader = copies.loader(classFile -> ProbeInserter.insert(classFile, members));
        statics = loader.statics;
        provider = ownThreads.watch(() -> copies.open(loader));
    }

    List<RaceThread> threads(int count) {
        while (threads.size() < count) {
            threads.add(new RaceThread(threads.size() + 1));
            threads.get(threads.size() - 1).start();
        }
        return threads.subList(0, count);
    }

    /** Ends the threads. A later race gets new ones. */
    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
        threads.clear();
    }
}
