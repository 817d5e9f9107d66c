package dev.arccheck.natives;

import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.Stream;

/** A retain of the nth object runs the nth thread of a litmus test, and a release throws if the outcome has come about. */
record LitmusRuntime(String threads, String outcome) implements RuntimeProvider {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    @Override
    public ArcRuntime create(Host host) {
        String[] bodies = threads.split(" / ", -1);
        int[] variables = new int[2];
        int[] counts = new int[bodies.length];
        String[] read = new String[bodies.length];
        return new ArcRuntime() {
            private int allocated;

            @Override
            public long allocate() {
                counts[allocated] = 1;
                return ++allocated;
            }

            @Override
            public long retain(long object) {
                int index = (int) object - 1;
                String values = "";
                for (String instruction : bodies[index].split(", ", -1)) {
                    values += run(instruction.split(" ", -1), variables);
                }
                read[index] = values;
                counts[index]++;
                return object;
            }

            @Override
            public void release(long object) {
                if (String.join("", Arrays.asList(read)).strip().equals(outcome)) {
                    throw new IllegalStateException("the outcome came about");
                }
                if (--counts[(int) object - 1] == 0) {
                    host.dealloc(object);
                }
            }
        };
    }

    /** What it read, after a space, or nothing. */
    private static String run(String[] words, int[] variables) {
        int index = words[1].equals("y") ? 1 : 0;
        int value = words.length == 4 ? Integer.parseInt(words[2]) : 0;
        switch (words[0] + " " + words[words.length - 1]) {
            case "load relaxed" -> value = (int) ELEMENT.getOpaque(variables, index);
            case "load acquire" -> value = (int) ELEMENT.getAcquire(variables, index);
            case "load seq_cst" -> value = (int) ELEMENT.getVolatile(variables, index);
            case "store relaxed" -> ELEMENT.setOpaque(variables, index, value);
            case "store release" -> ELEMENT.setRelease(variables, index, value);
            case "store seq_cst" -> ELEMENT.setVolatile(variables, index, value);
            case "add relaxed" -> value = add(variables, index, value);
            case "fence acquire" -> VarHandle.acquireFence();
            case "fence release" -> VarHandle.releaseFence();
            case "fence seq_cst" -> VarHandle.fullFence();
            default -> throw new IllegalArgumentException(String.join(" ", words));
        }
        return Stream.of("load", "add").anyMatch(words[0]::equals) ? " " + value : "";
    }

    private static int add(int[] variables, int index, int more) {
        int old;
        do {
            old = (int) ELEMENT.getOpaque(variables, index);
        } while (!ELEMENT.weakCompareAndSetPlain(variables, index, old, old + more));
        return old;
    }
}
