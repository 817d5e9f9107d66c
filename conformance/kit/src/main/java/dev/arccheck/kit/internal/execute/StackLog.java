package dev.arccheck.kit.internal.execute;

import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.Counted;
import dev.arccheck.spec.trace.Callback;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Collects the stacks of one run of a JVM runtime. */
public final class StackLog {
    private static final int MOST_FRAMES = 12;
    private static final int MOST_DEALLOCS = 32;
    private static final Path KIT = Resources.origin(StackLog.class);
    private static final Map<String, Boolean> IS_KIT = new ConcurrentHashMap<>();

    private final List<CallStack> stacks = new ArrayList<>();
    private int deallocs;

    /** The runtime's own frames among these. What called the interpreter is left out. */
    public static CallStack of(CallStack.Role role, int thread, StackTraceElement[] elements) {
        int end = elements.length;
        for (int i = 0; i < elements.length; i++) {
            end = elements[i].getClassName().equals(Interpreter.class.getName()) ? i : end;
        }
        return new CallStack(
                role,
                thread,
                Stream.of(elements)
                        .limit(end)
                        .filter(element -> !Frames.isJava(element)
                                && !IS_KIT.computeIfAbsent(element.getClassName(), StackLog::isKit))
                        .limit(MOST_FRAMES)
                        .map(element -> new CallStack.Frame(
                                element.getClassName() + "." + element.getMethodName(),
                                element.getFileName(),
                                element.getLineNumber()))
                        .toList());
    }

    /** The calling thread's. */
    public static CallStack here(CallStack.Role role, int thread) {
        return of(role, thread, new Throwable().getStackTrace());
    }

    private static boolean isKit(String name) {
        try {
            return name.startsWith(Counted.class.getName())
                    || (name.startsWith("dev.arccheck.kit.")
                            && Resources.origin(Class.forName(name, false, StackLog.class.getClassLoader()))
                                    .equals(KIT));
        } catch (ClassNotFoundException hidden) {
            return true;
        }
    }

    public void add(CallStack stack) {
        stacks.add(stack);
    }

    /** Takes each event, on its own thread. */
    public void observe(Event event) {
        if (event instanceof Event.Enter enter && enter.callback() == Callback.DEALLOC && deallocs++ < MOST_DEALLOCS) {
            add(here(CallStack.Role.DEALLOC, event.thread()));
        }
    }

    public List<CallStack> stacks() {
        return List.copyOf(stacks);
    }
}
