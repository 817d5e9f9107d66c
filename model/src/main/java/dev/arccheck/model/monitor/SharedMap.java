package dev.arccheck.model.monitor;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map that shares all that it can with its copies. A search copies a state at each branch, and compares it with states that
 * differ in an entry or two. Here neither takes longer for the entries that are the same.
 */
final class SharedMap<K, V> extends AbstractMap<K, V> {
    private static final int WIDTH = 16;
    private static final @Nullable Object[] EMPTY = new Object[WIDTH];

    private record Link(Object key, Object value, @Nullable Link next) {}

    /** Two levels of arrays, and then lists. None is changed once it has been made. */
    private @Nullable Object[] root = EMPTY;

    private int size;

    private SharedMap() {}

    static <K, V> Map<K, V> copyOf(Map<K, V> map) {
        SharedMap<K, V> copy = new SharedMap<>();
        if (map instanceof SharedMap<K, V> shared) {
            copy.root = shared.root;
            copy.size = shared.size;
        } else {
            copy.putAll(map);
        }
        return copy;
    }

    private static int index(Object key) {
        return (key.hashCode() * 0x9e3779b9) >>> 24;
    }

    private @Nullable Object[] row(int row) {
        return root[row] instanceof Object[] lists ? lists : EMPTY;
    }

    private @Nullable Link list(int index) {
        return (Link) row(index / WIDTH)[index % WIDTH];
    }

    private static @Nullable Object find(@Nullable Link list, Object key) {
        for (Link link = list; link != null; link = link.next()) {
            if (link.key().equals(key)) {
                return link.value();
            }
        }
        return null;
    }

    @Override
    @SuppressWarnings("unchecked") // only put adds a link
    public @Nullable V get(Object key) {
        return (V) find(list(index(key)), key);
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V put(K key, V value) {
        return replaceLink(key, value);
    }

    @Override
    public @Nullable V remove(Object key) {
        return containsKey(key) ? replaceLink(key, null) : null;
    }

    @SuppressWarnings("unchecked") // only put adds a link
    private @Nullable V replaceLink(Object key, @Nullable V value) {
        int index = index(key);
        Object old = null;
        Link rest = null;
        for (Link link = list(index); link != null; link = link.next()) {
            if (link.key().equals(key)) {
                old = link.value();
            } else {
                rest = new Link(link.key(), link.value(), rest);
            }
        }
        @Nullable Object[] row = Arrays.copyOf(row(index / WIDTH), WIDTH);
        row[index % WIDTH] = value == null ? rest : new Link(key, value, rest);
        root = Arrays.copyOf(root, WIDTH);
        root[index / WIDTH] = row;
        size += (value == null ? 0 : 1) - (old == null ? 0 : 1);
        return (V) old;
    }

    @Override
    public int size() {
        return size;
    }

    /** The entries as they are now. This is no view. */
    @Override
    @SuppressWarnings("unchecked") // only put adds a link
    public Set<Entry<K, V>> entrySet() {
        Map<K, V> entries = new HashMap<>();
        for (int index = 0; index < WIDTH * WIDTH; index++) {
            for (Link link = list(index); link != null; link = link.next()) {
                entries.put((K) link.key(), (V) link.value());
            }
        }
        return entries.entrySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof SharedMap<?, ?> that)) {
            return super.equals(other);
        }
        for (int row = 0; row < WIDTH && size == that.size; row++) {
            for (int column = 0; column < WIDTH && root[row] != that.root[row]; column++) {
                if (!isWithin(list(row * WIDTH + column), that.list(row * WIDTH + column))) {
                    return false;
                }
            }
        }
        return size == that.size;
    }

    @SuppressWarnings("ReferenceEquality") // a list that is shared needs no closer look
    private static boolean isWithin(@Nullable Link list, @Nullable Link other) {
        for (Link link = list; link != null && list != other; link = link.next()) {
            if (!link.value().equals(find(other, link.key()))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
