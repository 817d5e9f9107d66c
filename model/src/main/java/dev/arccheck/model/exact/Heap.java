package dev.arccheck.model.exact;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.runtime.ObjectState.Form;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which addresses hold an object, held one once, or are tagged pointers. The environment chooses them. */
final class Heap {
    private final Map<Long, Instance> objects = new HashMap<>();
    private final Set<Long> tagged = new HashSet<>();
    private final Set<Long> freed = new HashSet<>();
    private final Environment environment;

    Heap(Environment environment) {
        this.environment = environment;
    }

    Instance place(ModelClass cls, Form form) {
        Instance object = new Instance(environment.nextAddress(), cls, form);
        objects.put(object.address, object);
        if (freed.remove(object.address)) {
            environment.crossed(Boundary.ADDRESS_REUSE);
        }
        return object;
    }

    long tag() {
        long pointer = environment.nextAddress();
        tagged.add(pointer);
        return pointer;
    }

    void free(long address) {
        objects.remove(address);
        freed.add(address);
    }

    boolean isObject(long value) {
        return value != NIL && (tagged.isEmpty() || !tagged.contains(value));
    }

    boolean isAllocated(long address) {
        return objects.containsKey(address);
    }

    boolean isFreed(long address) {
        return freed.contains(address);
    }

    /** The object, if what objc4 does with it now is defined. */
    Instance at(long address) {
        Instance object = objects.get(address);
        if (object == null) {
            throw new Undecided("objc4 touches freed memory here");
        }
        if (object.releaseIsUnordered) {
            throw new Undecided("the outcome depends on the order in which associated values are released");
        }
        return object;
    }

    /** The object's turn to be released has come. */
    void order(long address) {
        Optional.ofNullable(objects.get(address)).ifPresent(object -> object.releaseIsUnordered = false);
    }

    long mortals() {
        return objects.values().stream()
                .filter(object -> object.form != Form.IMMORTAL)
                .count();
    }
}
