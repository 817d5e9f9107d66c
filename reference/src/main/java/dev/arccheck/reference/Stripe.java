package dev.arccheck.reference;

/** One SideTable: a lock, and the two tables that it guards. */
record Stripe(int index, Lock lock, Records records, WeakTable weakTable) {

    /** Locks two stripes in index order, or one if they are the same. */
    static void lockTwo(Stripe one, Stripe other) {
        Stripe first = one.index <= other.index ? one : other;
        Stripe second = one.index <= other.index ? other : one;
        first.lock.lock();
        if (second.index != first.index) {
            second.lock.lock();
        }
    }

    static void unlockTwo(Stripe one, Stripe other) {
        one.lock.unlock();
        if (other.index != one.index) {
            other.lock.unlock();
        }
    }
}
