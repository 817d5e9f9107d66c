package dev.arccheck.spec.runtime;

/** What is still allocated. It is asked with no call in progress. */
public interface HeapAccounting {
    /** The objects that were allocated and not freed. Immortal ones do not count. */
    long liveObjects();

    /** The non-zero side-table records, weak entries and association maps of addresses where no object lives. */
    long staleEntries();
}
