package dev.arccheck.spec.runtime;

/**
 * The blocks runtime, and the literals and helpers that a compiler emits for it. A block on the heap is also an object to every other entry
 * point. Its dispose helper calls {@link Host#dealloc}, and then disposes of what it has captured.
 */
public interface Blocks {
    /** What is captured, as the flags of {@code _Block_object_assign} say it. */
    enum Field {
        OBJECT,
        BLOCK,
        BYREF
    }

    /** A literal in a frame that never ends. It has no reference to what it captures, and ignores retain and release. */
    long stackBlock(long captured, Field field);

    long globalBlock();

    /** A {@code __block} variable on the stack. The first block to be copied with it moves it to the heap. Threads that race to do so may each make a copy, and then dispose of all but one. */
    long byref();

    /** {@code _Block_object_dispose}, as the variable's scope ends. On the heap, its last holder calls {@link Host#dealloc}. */
    void endScope(long byrefOnStack);

    /** {@code _Block_copy}. It calls {@link Host#moved} for a block on the stack, and then assigns what that has captured. */
    long blockCopy(long block);

    void blockRelease(long block);

    /** {@code objc_retainBlock}. */
    long retainBlock(long block);

    /** What a block on the heap finds when it runs. For a {@code __block} variable, that is where its forwarding pointer leads. */
    long captured(long block);
}
