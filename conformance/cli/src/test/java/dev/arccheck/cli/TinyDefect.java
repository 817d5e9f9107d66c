package dev.arccheck.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The runtime in {@code examples/c} with one more defect, and a trace that shows it. */
enum TinyDefect {
    DANGLING("weak->object = NULL;", "continue;", "alloc a; initWeak w a; release a; loadWeakRetained w"),
    HANG(
            "object->destroy(object);",
            "pthread_mutex_lock(&weak_lock); /* taken */\nobject->destroy(object);\npthread_mutex_unlock(&weak_lock);",
            "alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a"),
    LEAK(
            "*weak = (tiny_weak)",
            "void *volatile lost = malloc(8);\n(void)lost;\n*weak = (tiny_weak)",
            "alloc a; initWeak w a"),
    WRONG_RESULT(
            "return count > 0;",
            "return true;",
            "alloc a; initWeak w a; onDealloc a { loadWeakRetained w }; release a"),
    EARLY_DEALLOC(
            "fetch_add_explicit(&object->count, 1,",
            "fetch_add_explicit(&object->count, object->count < 3,",
            "alloc a; retain a x3; release a x3"),
    /** The one that the example has already. */
    RACE("", "", "alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }");

    static final Path EXAMPLE = Run.TOUR.resolveSibling("c");
    static final Path ADAPTER = EXAMPLE.resolve("adapter.c");

    private final String text;
    private final String replacement;
    private final String trace;

    TinyDefect(String text, String replacement, String trace) {
        this.text = text;
        this.replacement = replacement;
        this.trace = trace;
    }

    /** Writes {@code tiny.c} into the folder, and runs a command on it and the trace. */
    Run run(String command, Path folder, String... flags) throws IOException {
        Files.writeString(
                folder.resolve("tiny.c"),
                Files.readString(EXAMPLE.resolve("tiny.c")).replace(text, replacement));
        return Run.of(
                command,
                ADAPTER,
                "--cflags",
                folder.resolve("tiny.c") + " -I" + EXAMPLE + " " + String.join(" ", flags),
                Files.writeString(folder.resolve("a.trace"), trace));
    }
}
