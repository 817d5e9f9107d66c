package dev.arccheck.spec.runtime;

/** Classes that override retain and release, and the root methods that their overrides call as {@code super}. */
public interface CustomRetainRelease extends Classes {
    /** The methods of such a class. The two weak ones are called with the stripe lock held. */
    interface Overrides {
        long retain(long self);

        void release(long self);

        long autorelease(ThreadContext thread, long self);

        boolean allowsWeakReference(long self);

        boolean retainWeakReference(long self);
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
