package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.order.Order;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One place in the runtime's code that has a probe. */
final class Site {
    /** How a call finds its method. */
    enum Linkage {
        /** By the class of its receiver. */
        VIRTUAL,
        /** Whatever the receiver: a static method, a constructor, or a call through {@code super}. */
        DIRECT,
        /** It is a native method of the runtime's. */
        NATIVE
    }

    private static int count;
    private static volatile Site[] table = new Site[0];

    /** Stands for the kit's own code, where it logs an event of the history. */
    static final Site EVENT = add("the history", "", "", "", Mode.EVENT, Order.PLAIN);

    final int id;

    /** As in {@code Lock.unlock:42}. */
    final String where;

    /** The same, as a word of a schedule. */
    final String place;

    /** The class that declares the method which is called here, if one is. */
    final String owner;

    /** The name of that method, or of the field that is accessed. */
    final String member;

    /** That method's descriptor. */
    final String descriptor;

    final Linkage linkage;

    /** Whether the method takes a timeout. It would really wait, for a thread that is stopped. */
    final boolean isTimed;

    /** Whether it takes a function, which may make accesses in the middle of the call. */
    final boolean takesFunction;

    /** Whether the call is a load whose result can be replaced. */
    final boolean isLoad;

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

    private Site(
            int id,
            String where,
            String owner,
            String member,
            String descriptor,
            Linkage linkage,
            Mode mode,
            Order order) {
        this.id = id;
        this.where = where;
        place = where.replaceAll("[^\\w.:$<>]", "_");
        this.owner = owner;
        this.member = member;
        this.descriptor = descriptor;
        this.linkage = linkage;
        this.mode = mode;
        this.order = order;

        isLoad = AtomicValues.isLoad(owner, member, descriptor);
        isTimed = descriptor.contains("/TimeUnit;)");
        takesFunction = descriptor.contains("java/util/function/");
        returnsViews = JdkCall.touchesArguments(owner) && !member.matches("get|put|remove|computeIfAbsent");
    }

    static Site add(String where, String owner, String member, String descriptor, Mode mode, Order order) {
        return register(id -> new Site(id, where, owner, member, descriptor, Linkage.DIRECT, mode, order));
    }

    static Site addCall(String where, String owner, String method, String descriptor, Linkage linkage) {
        return register(id -> new Site(id, where, owner, method, descriptor, linkage, Mode.WRITE, Order.PLAIN));
    }

    private static synchronized Site register(IntFunction<Site> withId) {
        Site site = withId.apply(count++);
        Site[] grown = site.id < table.length ? table : Arrays.copyOf(table, 2 * site.id + 64);
        grown[site.id] = site;
        table = grown;
        return site;
    }

    static Site at(int id) {
        return table[id];
    }

    /** The number of the handle's field, or {@link Fields#NONE}. */
    int fieldOf(VarHandle handle) {
        Integer known = fields.get(handle);
        return known != null ? known : fields.computeIfAbsent(handle, unused -> Fields.of(handle, where));
    }
}
