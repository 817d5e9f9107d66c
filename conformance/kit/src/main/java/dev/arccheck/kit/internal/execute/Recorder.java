package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.Selector;
import dev.arccheck.spec.trace.Step.Call;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns calls and callbacks into events. Each goes to the sink on the thread that it happened on. */
final class Recorder {
    private final Consumer<Event> sink;
    private final AtomicLong progressCount = new AtomicLong();

    /** The Java thread behind each thread of the trace. A callback says nothing else of where it is. */
    private final @Nullable Thread[] threads = new Thread[Limits.THREADS + 1];

    private final Event.@Nullable Sent[] unsent = new Event.Sent[Limits.THREADS + 1];

    Recorder(Consumer<Event> sink) {
        this.sink = sink;
    }

    void become(int thread) {
        for (int other = 0; other < threads.length; other++) {
            if (Thread.currentThread().equals(threads[other])) {
                threads[other] = null;
            }
        }
        threads[thread] = Thread.currentThread();
    }

    int thread() {
        for (int thread = 0; thread < threads.length; thread++) {
            if (Thread.currentThread().equals(threads[thread])) {
                return thread;
            }
        }
        throw new RunAbandoned("the runtime called back on a thread of its own");
    }

    void called(int thread, Call call) {
        emit(new Event.Call(thread, call));
    }

    void returned(int thread, String result) {
        noteProgress();
        emit(new Event.Return(thread, result));
    }

    /** Tallies, so that a bulk step on an object with overrides is one event. */
    void sent(Selector selector, String object) {
        int thread = thread();
        Event.Sent last = unsent[thread];
        boolean again =
                last != null && last.selector() == selector && last.object().equals(object);
        if (!again) {
            flush(thread);
        }
        unsent[thread] = new Event.Sent(thread, selector, object, last != null && again ? last.times() + 1 : 1);
    }

    void emit(Event event) {
        flush(event.thread());
        sink.accept(event);
    }

    private void flush(int thread) {
        Event.Sent last = unsent[thread];
        if (last != null) {
            unsent[thread] = null;
            sink.accept(last);
        }
    }

    void noteProgress() {
        progressCount.setOpaque(progressCount.getPlain() + 1);
    }

    long progressCount() {
        return progressCount.getOpaque();
    }
}
