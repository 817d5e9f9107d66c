package dev.arccheck.reference;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.AutoreleasePools;

/** On arm64 an autoreleased object waits outside the pool, in case the caller takes it. The next one moves it in. */
final class Parking {
    private final boolean isOn;
    private final IsaLayout layout;
    private final Pointers pointers;
    private final Memory memory;
    private final ClassTable classes;
    private final AutoreleasePools pools;

    Parking(
            Profile profile,
            IsaLayout layout,
            Pointers pointers,
            Memory memory,
            ClassTable classes,
            AutoreleasePools pools) {
        isOn = profile.parksAutoreleases();
        this.layout = layout;
        this.pointers = pointers;
        this.memory = memory;
        this.classes = classes;
        this.pools = pools;
    }

    /** For the root class's autorelease. Returns whether the object has been parked. */
    boolean parkAutoreleased(ThreadState thread, long object) {
        if (!isOn || thread.parked.isBlocked || isDying(object)) {
            return false;
        }
        makeRoomFor(thread, object);
        thread.parked.object = object;
        return true;
    }

    /** For a returning call. Returns whether the value needs no autorelease. */
    boolean parkReturned(ThreadState thread, long value, boolean callerAccepts) {
        if (!isOn) {
            return false;
        } else if (!pointers.isObject(value)) {
            flush(thread);
            return true;
        }
        makeRoomFor(thread, value);
        if (callerAccepts) {
            thread.handOff();
        } else if (classes.overridesOf(memory.load(value)) != null || isDying(value)) {
            // objc4 parks a dying object too, which is its defect R6.
            return false;
        }
        thread.parked.object = value;
        thread.parked.owesMessage = true;
        return true;
    }

    /** For an accepting call. Returns whether the caller now owns a reference. */
    boolean accept(ThreadState thread) {
        if (thread.acceptHandOff()) {
            thread.parked.take();
            return true;
        }
        flush(thread);
        return false;
    }

    void flush(ThreadState thread) {
        boolean owesMessage = thread.parked.owesMessage;
        long object = thread.parked.take();
        if (owesMessage) {
            thread.parked.isBlocked = true;
            pools.autorelease(thread, object);
            thread.parked.isBlocked = false;
        } else if (object != ArcRuntime.NIL) {
            thread.pools.add(object);
        }
    }

    /** The +initialize may park an object of its own. */
    private void makeRoomFor(ThreadState thread, long object) {
        flush(thread);
        classes.initialize(memory.load(object));
        flush(thread);
    }

    private boolean isDying(long object) {
        long isa = memory.load(object);
        return IsaLayout.isPacked(isa) && layout.isDeallocating(isa);
    }
}
