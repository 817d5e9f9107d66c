package dev.arccheck.spec.trace;

import dev.arccheck.spec.runtime.Policy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The steps that the contract of each {@link Op} is written in. Validity says when each is defined, the monitor what it
 * does, and {@link Footprint} what a runner must keep track of.
 *
 * <p>Objects go by their names in the trace. A <i>value</i> may also be nil. "The caller" is the trace.
 */
public interface Primitives {
    /** Stands for what a load gives, where that is not known. */
    String LOADED = "?";

    /** Stands for every pool of the thread. */
    String ALL_POOLS = "";

    /** What can be asked about an object without changing it. */
    enum Question {
        COUNT,
        IS_DEALLOCATING,
        /** The object must be dead. */
        REFUSES_RELEASE,
        /** The runner answers this from the deallocs that it has seen, so the object may be dead. */
        HAS_DIED
    }

    /** What a compiler can make for the blocks runtime. */
    enum Literal {
        STACK_BLOCK,
        GLOBAL_BLOCK,
        /** A {@code __block} variable. Its scope is one reference of the caller's. */
        BYREF
    }

    // Objects

    /** Makes an object, whose one reference is the caller's. Its place in memory may depend on a live neighbour. */
    void allocate(String object, Set<Trait> traits, @Nullable String neighbour);

    /** Makes a value that ignores retain and release. */
    void makeImmortal(String object);

    void changeClass(String object, Set<Trait> traits);

    void ask(String object, Question question);

    /** If the value's class has its own method for this message, the runtime must send it so many times before the call returns. */
    void send(Selector selector, String value, long times);

    // Counts

    void acquire(String value, long times);

    /** Acquires unless the object is deallocating, and answers whether it did. */
    void tryAcquire(String object, long times);

    /** Like a weak load of a cell that holds the object, which may be dead. */
    void acquireIfLive(String object);

    void release(String value, long times);

    /** Replaces all the references to the object by so many of the caller's. */
    void presetCount(String object, long count);

    // Pools

    void push(String pool);

    /** {@link #ALL_POOLS} also releases what the thread autoreleased with none in place. */
    void pop(String pool);

    /** Gives references of the caller's to the current pool. */
    void autorelease(String value, long times);

    /** Like {@link #autorelease}, but {@link #accept} may take the reference back. With {@code retains} it is a new one. */
    void handOff(String value, boolean retains);

    /** May take over a reference that was handed off. With {@code keeps} the caller has one more either way. */
    void accept(String value, boolean keeps);

    // Weak cells

    /** The slot comes into use, with no content until it is written. */
    void open(Cell slot);

    void close(Cell slot);

    /** Stores the value, or nil if it is dying or refuses. With {@code mayAbort} a runtime can declare that it aborts instead. */
    void storeWeak(Cell cell, String value, boolean mayAbort);

    /** Acquires what the cell holds unless that is dying, and returns it. */
    String loadWeak(Cell cell, long times);

    /** With {@code moves}, the source may be left nil. */
    void copyWeak(Cell destination, Cell source, boolean moves);

    /** Reads a slot's bits, behind the runtime's back. */
    void peek(Cell slot);

    /** Writes a slot's bits, behind the runtime's back. */
    void overwrite(Cell slot, String value);

    // Other cells

    /**
     * Acquires the value if the policy owns it, stores it, and releases the old value if that was owned. A policy that copies first moves a block to the heap. With an atomic policy it is one step to the other accessors of an ivar.
     */
    void swap(Cell cell, String value, Policy policy);

    /** Reads the cell and acquires nothing. */
    void read(Cell cell);

    /**
     * Reads the cell, retains an owned value and gives that reference to the pool. A property's getter hands it off. The
     * runtime may do without the reference unless the getter is atomic, and for an association so was the setter's policy.
     */
    void get(Cell cell, boolean atomic);

    /** Swaps nil into each association of the owner. */
    void removeAssociations(String owner);

    // Blocks

    void makeLiteral(String name, Literal kind, String captured);

    /** Acquires a block. One that is on the stack first moves to the heap, and there acquires what it has captured, which moves likewise. */
    void copyBlock(String block);

    void readCapture(String block);
}
