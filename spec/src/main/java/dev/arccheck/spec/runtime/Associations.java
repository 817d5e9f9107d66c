package dev.arccheck.spec.runtime;

/** Associated objects. A key is any address, 0 included. */
public interface Associations extends AutoreleasePools {
    void setAssociatedObject(long owner, long key, long value, Policy policy);

    long getAssociatedObject(ThreadContext thread, long owner, long key);

    void removeAssociatedObjects(long owner);
}
