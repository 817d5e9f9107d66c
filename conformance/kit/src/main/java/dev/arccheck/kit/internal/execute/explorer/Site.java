package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.order.Order;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One place in the runtime's code that has a probe. */
final class Site {
    private static final Map<String, Integer> FIELDS = new HashMap<>();
    private static int count;
    private static volatile Site[] table = new Site[0];

    /** Stands for the kit's own code, where it logs an event of the history. */
    static final Site EVENT = add("the history", "", "", "", Mode.EVENT, Order.PLAIN);

    final int id;

    /** As in {@code Lock.unlock:42}. */
    final String where;

    /** The class that declares the method which is called here, if one is. */
    final String owner;

    /** The name of that method, or of the field that is accessed. */
    final String member;

    /** That method's descriptor. */
    final String descriptor;

    /** How a field or element is accessed. For a call, the receiver decides. */
    final Mode mode;

    final Order order;

    /** How a call here is handled, for each class of receiver. One thread runs at a time, so this needs no lock. */
    final Map<@Nullable Class<?>, JdkCall.Handling> handlings = new HashMap<>(2);

    JdkCall.@Nullable Handling lastHandling;

    /** The field of each {@code VarHandle} that has been used here. */
    private final Map<VarHandle, Integer> fields = new WeakHashMap<>(2);

    /** Whether what is called here may return a view of its receiver. An atomic, or a collection asked for an element, does not. */
    final boolean returnsViews;

    /** The same in every JVM. */
    final int stableHash;

    private Site(int id, String where, String owner, String member, String descriptor, Mode mode, Order order) {
        this.id = id;
        this.where = where;
        this.owner = owner;
        this.member = member;
        this.descriptor = descriptor;
        this.mode = mode;
        this.order = order;

        returnsViews = JdkCall.touchesArguments(owner) && !member.matches("get|put|remove|computeIfAbsent");
        stableHash = 31 * where.hashCode() + member.hashCode();
    }

    static synchronized Site add(String where, String owner, String member, String descriptor, Mode mode, Order order) {
        Site site = new Site(count++, where, owner, member, descriptor, mode, order);
        Site[] grown = site.id < table.length ? table : Arrays.copyOf(table, 2 * site.id + 64);
        grown[site.id] = site;
        table = grown;
        return site;
    }

    static Site at(int id) {
        return table[id];
    }

    /** The number of the handle's field, or -1 if it is a handle of elements. */
    int fieldOf(VarHandle handle) {
        Integer known = fields.get(handle);
        return known != null
                ? known
                : fields.computeIfAbsent(
                        handle,
                        unused -> handle.coordinateTypes().size() > 1
                                ? -1
                                : handle.describeConstable()
                                        .map(described -> field(described.constantName()))
                                        .orElse(-1));
    }

    /** A number for a field. It goes by the name alone, so that a {@code VarHandle} and a plain access agree. */
    static synchronized int field(String name) {
        return FIELDS.computeIfAbsent(name, unused -> FIELDS.size());
    }
}
