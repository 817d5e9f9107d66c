package dev.arccheck.spec.runtime;

import dev.arccheck.spec.trace.Selector;

/** Classes that override retain and release, and the root methods that their overrides call as {@code super}. */
public interface CustomRetainRelease extends Classes {
    /** The methods of such a class. The two weak ones are called with the stripe lock held. */
    interface Overrides {
        long retain(long self);

        void release(long self);

        long autorelease(ThreadContext thread, long self);

        boolean allowsWeakReference(long self);

        boolean retainWeakReference(long self);

        /** Whether the class has a method of its own for this message. If not, the one here only calls the root's. */
        default boolean has(Selector selector) {
            return true;
        }
    }

    /** A subclass with these overrides, which its own subclasses inherit. */
    long defineCustomClass(long superclass, Overrides overrides);

    long rootRetain(long object);

    void rootRelease(long object);

    /** It never hands off a return value. */
    long rootAutorelease(ThreadContext thread, long object);

    /** Called only from {@link Overrides#allowsWeakReference}. */
    boolean rootIsDeallocating(long object);

    /** Called only from {@link Overrides#retainWeakReference}. */
    boolean rootTryRetain(long object);
}
