package dev.arccheck.kit.internal.execute.explorer;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The accesses of one run, in order. A location is an object and an index: a field's number, or an element's. */
final class Accesses {
    /** The index of an access that may touch any part of its object. */
    static final long WHOLE = -1;

    private int size;
    private int[] threads = new int[256];
    private @Nullable Object[] objects = new Object[256];
    private long[] indices = new long[256];
    private Mode[] modes = new Mode[256];
    private Site[] sites = new Site[256];

    void add(int thread, @Nullable Object object, long index, Mode mode, Site site) {
        if (size == threads.length) {
            threads = Arrays.copyOf(threads, 2 * size);
            objects = Arrays.copyOf(objects, 2 * size);
            indices = Arrays.copyOf(indices, 2 * size);
            modes = Arrays.copyOf(modes, 2 * size);
            sites = Arrays.copyOf(sites, 2 * size);
        }
        threads[size] = thread;
        objects[size] = object;
        indices[size] = index;
        modes[size] = mode;
        sites[size++] = site;
    }

    int size() {
        return size;
    }

    int thread(int access) {
        return threads[access];
    }

    Site site(int access) {
        return sites[access];
    }

    Mode mode(int access) {
        return modes[access];
    }

    boolean endsWith(Site site) {
        return size > 0 && sites[size - 1].id == site.id;
    }

    /** How many of the first accesses, up to {@code most}, the same threads made at the same sites in another run. */
    int inCommonWith(Accesses other, int most) {
        int end = Math.min(most, Math.min(size, other.size));
        int access = 0;
        while (access < end && sites[access].id == other.sites[access].id && threads[access] == other.threads[access]) {
            access++;
        }
        return access;
    }

    boolean conflictsWithAnotherThread(int access) {
        return IntStream.range(0, size).anyMatch(other -> threads[other] != threads[access] && conflict(access, other));
    }

    /** The static fields that were written, each as {@code Class.field}. */
    Stream<String> staticsWritten() {
        return IntStream.range(0, size)
                .filter(access ->
                        objects[access] == null && modes[access] == Mode.WRITE && sites[access].owner.isEmpty())
                .mapToObj(access -> sites[access].member);
    }

    @SuppressWarnings("ReferenceEquality") // a location is in one object, not in an equal one
    boolean overlap(int one, int other) {
        return objects[one] == objects[other]
                && (indices[one] == indices[other] || indices[one] == WHOLE || indices[other] == WHOLE);
    }

    /** Whether the order of the two could matter. */
    boolean conflict(int one, int other) {
        return overlap(one, other) && modes[one].conflictsWith(modes[other]);
    }

    /** Whether an access conflicts with any from {@code from} up to {@code to}. */
    boolean conflictsWithAny(int access, int from, int to) {
        for (int other = from; other < to; other++) {
            if (conflict(access, other)) {
                return true;
            }
        }
        return false;
    }

    /** A plain write, or a step through a collection, looks the same each time round a loop that is getting somewhere. */
    private boolean mayBeProgress(int access) {
        Object object = objects[access];
        return indices[access] == WHOLE
                ? object == null
                        || !object.getClass().getName().matches("java\\.util\\.concurrent\\.(atomic|locks|Semaphore).*")
                : indices[access] >= 0 && modes[access] == Mode.WRITE && sites[access].owner.isEmpty();
    }

    /**
     * If the last {@code least} accesses or more are one short cycle that is repeated, where its second round ends. It looks
     * no further back than {@code from}.
     */
    OptionalInt spinFrom(int from, int least, int longestCycle) {
        for (int length = 1; length <= longestCycle; length++) {
            int access = size - 1;
            while (access - length >= from
                    && sites[access].id == sites[access - length].id
                    && overlap(access, access - length)) {
                access--;
            }
            if (size - access > least && IntStream.range(size - length, size).noneMatch(this::mayBeProgress)) {
                return OptionalInt.of(access + 1 + length);
            }
        }
        return OptionalInt.empty();
    }
}
