package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.TraceParser;

/** A way in which a runtime's state can grow, as steps about one member. */
enum Dimension {
    DEALLOC_DEPTH("alloc a[0]", "alloc a[i+1]; onDealloc a[i] { release a[i+1] }", "", "", "release a[0]"),
    ASSOCIATION_DEPTH(
            "alloc a[0]", "alloc a[i+1]; setAssociated a[i] k a[i+1] retain; release a[i+1]", "", "", "release a[0]"),
    IVAR_DEPTH(
            "alloc a[0] ivars",
            "alloc a[i+1] ivars; setIvar a[i] strong a[i+1]; release a[i+1]",
            "",
            "",
            "release a[0]"),
    DRAIN_DEPTH(
            "alloc a[0]",
            "alloc a[i+1]; onDealloc a[i] { push p[i]; autorelease a[i+1]; pop p[i] }",
            "",
            "",
            "release a[0]"),
    DRAIN_LENGTH(
            "push p; alloc a[0]",
            "alloc a[i+1]; onDealloc a[i] { autorelease a[i+1] }",
            "",
            "",
            "autorelease a[0]; pop p"),
    POOL_DEPTH(
            "push p[0]",
            "alloc a[i]; autorelease a[i]; push p[i+1]",
            "",
            "",
            "pop p[HALF]; alloc b; autorelease b; pop p[0]"),
    EMPTY_POOLS("push p[0]", "push p[i+1]", "", "", "alloc a; autorelease a; pop p[HALF]; pop p[0]"),
    CELLS("push p", "alloc a[i]; autorelease a[i]", "", "", "push q; alloc b; autorelease b; pop q; pop p"),
    CELLS_OF_ONE_OBJECT("push p; alloc a", "retain a; autorelease a", "", "", "release a; pop p"),
    OBJECTS("", "alloc a[i]", "release a[i]", "retain a[i]; release a[i]", ""),
    CLASSES("", "alloc a[i] uninitialized; retain a[i]", "release a[i] x2", "release a[i]", ""),
    SIDE_RECORDS(
            "alloc b", "allocBeside a[i] b; setClass a[i] raw; retain a[i]", "release a[i] x2", "release a[i]", ""),
    SLOTS("alloc a", "initWeak w[i] a", "destroyWeak w[i]", "loadWeakRetained w[i]; release a", "release a"),
    SLOTS_STORED_INTO(
            "alloc a; alloc b", "initWeak w[i] a", "storeWeak w[i] b", "copyWeak u[i] w[i]", "release a; release b"),
    REFERENTS("", "alloc a[i]; initWeak w[i] a[i]", "release a[i]", "release a[i]", ""),
    REFERENTS_IN_A_STRIPE("alloc b", "allocBeside a[i] b; initWeak w[i] a[i]", "destroyWeak w[i]", "release a[i]", ""),
    KEYS(
            "push p; alloc a",
            "alloc b[i]; setAssociated a k[i] b[i] retain; release b[i]",
            "setAssociated a k[i] nil retain",
            "getAssociated a k[i]",
            "pop p; release a"),
    OWNERS(
            "push p; alloc b",
            "alloc a[i]; setAssociated a[i] k b retain",
            "release a[i]",
            "getAssociated a[i] k",
            "pop p; release b");

    private final String first;
    private final String add;
    private final String remove;
    private final String use;
    private final String last;

    Dimension(String first, String add, String remove, String use, String last) {
        this.first = first;
        this.add = add;
        this.remove = remove;
        this.use = use;
        this.last = last;
    }

    /** What leaves a member as it is, but has the runtime find it. */
    private String visit() {
        return switch (this) {
            case OBJECTS, CLASSES, SIDE_RECORDS -> "retain a[i]; release a[i]";
            case SLOTS, SLOTS_STORED_INTO -> "storeWeak w[i] a; loadWeakRetained w[i]; release a";
            case REFERENTS, REFERENTS_IN_A_STRIPE ->
                "initWeak v a[i]; loadWeakRetained w[i]; release a[i]; destroyWeak v";
            case KEYS -> "setAssociated a k[i] b[i] retain; getAssociated a k[i]";
            case OWNERS -> "setAssociated a[i] k b retain; getAssociated a[i] k";
            case DEALLOC_DEPTH,
                    ASSOCIATION_DEPTH,
                    IVAR_DEPTH,
                    DRAIN_DEPTH,
                    DRAIN_LENGTH,
                    POOL_DEPTH,
                    EMPTY_POOLS,
                    CELLS,
                    CELLS_OF_ONE_OBJECT -> "";
        };
    }

    /**
     * Adds {@code size} members, removes those from {@code from} up to {@code to}, and uses each of the rest.
     *
     * @param visits whether an old member is visited after each that comes or goes, so that what a runtime remembers of it has
     *     to survive every resize
     */
    Trace trace(int size, int from, int to, boolean visits) {
        String visit = visits ? visit() : "";
        String ofSurvivor = to - from == size ? "" : visit.replace("[i]", "[" + (from > 0 ? 0 : size - 1) + "]");
        return TraceParser.parse(String.join(
                ";",
                first,
                each(add + ";" + visit.replace("[i]", "[0]"), 0, size),
                each(remove + ";" + ofSurvivor, from, to),
                each(use, 0, from),
                each(use, to, size),
                last.replace("HALF", Integer.toString(size / 2))));
    }

    private static String each(String steps, int from, int to) {
        return steps.replace(";", "").isEmpty() || from == to
                ? ""
                : "repeat " + (to - from) + " {" + (from == 0 ? steps : steps.replace("[i]", "[i+" + from + "]")) + "}";
    }
}
