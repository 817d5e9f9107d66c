package dev.arccheck.kit.check;

import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Part {@code index} of {@code count}, from 1. Every batch belongs to exactly one part. */
public record Shard(int index, int count) {
    public static final Shard WHOLE = new Shard(1, 1);

    public Shard {
        if (index < 1 || index > count) {
            throw new IllegalArgumentException("a shard is I/N, with I from 1 to N");
        }
    }

    /** This part of all the batches. */
    public <T> Iterator<T> select(Stream<T> all) {
        AtomicLong position = new AtomicLong();
        return all.sequential()
                .filter(unused -> position.getAndIncrement() % count == index - 1)
                .iterator();
    }

    @Override
    public String toString() {
        return index + "/" + count;
    }
}
