package dev.arccheck.kit.internal.generate.race;

/**
 * What one thread does in a scenario. The object that they share is {@code a}; {@link Scenario} makes the other names.
 * A name that ends in {@code $} is the action's own.
 */
enum ThreadAction {
    RETAIN("retain a"),
    RELEASE("release a"),
    /** Three steps span the whole inline range of a 2-bit count. */
    RETAIN_BURST("retain a x3"),
    RELEASE_BURST("release a x3"),
    TRY_RETAIN("tryRetain a"),
    READ_COUNT("retainCount a"),
    MAKE_RAW("setClass a raw"),
    KEEP_PACKED("setClass a destructor"),

    LOAD("loadWeakRetained w"),
    STORE_OTHER("storeWeak w b"),
    STORE_NIL("storeWeak w nil"),
    STORE_SAME("storeWeak w a"),
    STORE_CROSSING("storeWeak v a"),
    STORE_ROUND_TRIP("storeWeak w b; storeWeak w nil; loadWeakRetained w"),
    COPY("copyWeak u$ w"),
    MOVE("moveWeak u$ w"),
    REGISTER("initWeak u$ a"),
    UNREGISTER("destroyWeak x"),
    /** A new object may take the address of the old. */
    RELEASE_AND_REUSE("release a; alloc n$; initWeak u$ n$"),

    DRAIN("push p$; autorelease a; pop p$"),
    BORROW_IN_POOL("push p$; retainAutorelease a; pop p$"),
    LOAD_IN_POOL("push p$; loadWeak w; pop p$"),
    HAND_OFF("push p$; autoreleaseReturnValue a; retainAutoreleasedReturnValue a; pop p$"),
    LEAVE_TO_THREAD_EXIT("autorelease a"),

    ASSOCIATE("setAssociated a k b retain"),
    ASSOCIATE_OTHER_KEY("setAssociated a j b retain"),
    DISSOCIATE("setAssociated a k nil retain"),
    GET_ASSOCIATED("push p$; getAssociated a k; pop p$"),
    REMOVE_ALL("removeAssociated a"),
    ASSOCIATE_ROUND_TRIP("setAssociated a j b assign; removeAssociated a; getAssociated a j"),

    LOAD_IVAR("getIvar o weak"),
    STORE_IVAR("setIvar o weak b"),
    RELEASE_OWNER("release o"),

    GET_PROPERTY("push p$; getProperty o retain; pop p$"),
    SET_PROPERTY("setProperty o b retain"),
    CLEAR_PROPERTY("setPropertyOptimized o nil retain"),
    COPY_INTO_PROPERTY("setProperty o b copy"),
    COPY_INTO_PROPERTY_OPTIMIZED("setPropertyOptimized o b copy"),
    GET_STRUCT("getStruct s"),
    SET_STRUCT("setStruct s b"),
    CLEAR_STRUCT("setStruct s nil"),

    COPY_BLOCK("blockCopy c"),
    RELEASE_BLOCK("blockRelease c"),
    RELEASE_OTHER_BLOCK("release d"),
    LOAD_BLOCK("loadWeakRetained t"),

    /** All but one of the references that the race starts with. */
    RELEASE_THE_REST("release a x%"),
    /** Every one of them, so that the count passes each boundary below its start while the other thread is paused. */
    RELEASE_ALL("release a x#");

    private final String steps;

    ThreadAction(String steps) {
        this.steps = steps;
    }

    /** The steps, with names of their own that end in {@code serial}. */
    String steps(int serial, long count) {
        return steps.replace("$", Integer.toString(serial))
                .replace("%", Long.toString(Math.max(1, count - 1)))
                .replace("#", Long.toString(count));
    }
}
