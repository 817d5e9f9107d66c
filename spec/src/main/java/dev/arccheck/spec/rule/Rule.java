package dev.arccheck.spec.rule;

import static dev.arccheck.spec.Level.ARC;
import static dev.arccheck.spec.Level.LAYOUT;
import static dev.arccheck.spec.Level.OBJC4;
import static dev.arccheck.spec.rule.Rule.Source.APPLE;
import static dev.arccheck.spec.rule.Rule.Source.CLANG;
import static dev.arccheck.spec.rule.Rule.Source.CLANG_IN_PART;
import static dev.arccheck.spec.rule.Rule.Source.DE_FACTO;
import static dev.arccheck.spec.rule.Rule.Source.TRACE;

import dev.arccheck.spec.Deviation;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The catalogue. Ids are stable: baselines and saved failures refer to them. */
public enum Rule {
    TRACE_EXPECTATION(
            "trace.expectation",
            ARC,
            TRACE,
            "Each => and expect in a trace holds.",
            "No other rule was broken up to this line, so check the expectation against the target's release too."),
    RUN_NO_CRASH(
            "run.no-crash",
            ARC,
            DE_FACTO,
            "A valid trace does not crash or abort the runtime.",
            "Start from the exception or signal, and the call that was in progress."),
    RUN_NO_HANG(
            "run.no-hang",
            ARC,
            DE_FACTO,
            "Every call returns.",
            "Look for a lock held across a release or other call-out, two locks taken in either order, or an exit that skips its unlock."),
    LOCK_OWNER(
            "lock.owner",
            ARC,
            DE_FACTO,
            "A lock is released only by the thread that holds it.",
            "Follow each retry of a CAS loop: does it still know whether it holds the lock?"),
    MEMORY_NO_USE_AFTER_FREE(
            "memory.no-use-after-free",
            ARC,
            DE_FACTO,
            "The runtime does not touch freed memory, a destroyed weak slot, or the bytes just before a block of memory.",
            "Something still points at the memory: a slot that was not cleared or unregistered, or a value read before its lock was taken."),
    MEMORY_NO_LEAK(
            "memory.no-leak",
            ARC,
            DE_FACTO,
            "Once every object has died, neither objects nor their bookkeeping stay allocated.",
            "Check each flag that lets dealloc skip a table: is it set whenever that table has an entry?"),
    LIFE_NOT_EARLY(
            "life.not-early",
            ARC,
            CLANG,
            "An object does not begin dealloc while a strong reference to it exists.",
            "A retain was lost or a release counted twice. Look where the count changes its representation."),
    LIFE_NOT_LATE(
            "life.not-late",
            ARC,
            CLANG,
            "An object has begun dealloc once its last strong reference is gone and no call is in progress.",
            "A release was lost, or a temporary reference was kept."),
    LIFE_ONCE(
            "life.once",
            ARC,
            DE_FACTO,
            "An object is deallocated once, even if it is retained and released inside its dealloc.",
            "The final release must leave a mark that later retains and releases respect."),
    CALL_RETURNS_ARGUMENT(
            "call.returns-argument",
            ARC,
            CLANG,
            "Retain, autorelease and the return-value calls return their argument.",
            "Check the early exits for nil, tagged and immortal values."),
    WEAK_LOAD(
            "weak.load",
            ARC,
            CLANG,
            "A weak load gives the value last stored, copied or moved into the slot, for as long as that value lives.",
            "Was the slot cleared for an object that it no longer holds, or did the copy or move go astray?"),
    WEAK_NIL_AFTER_DEALLOC(
            "weak.nil-after-dealloc",
            ARC,
            CLANG,
            "A weak load gives nil once its referent has begun dealloc.",
            "Inside dealloc, the load's retain must fail. After it, every registered slot must have been cleared."),
    WEAK_STORE(
            "weak.store",
            ARC,
            CLANG,
            "A weak store of a live object, or of nil, returns that value.",
            "Check what makes the store refuse a value."),
    WEAK_STORE_DYING(
            "weak.store-dying",
            ARC,
            CLANG_IN_PART,
            "A weak store of an object that has begun dealloc stores and returns nil, or (de facto) aborts as objc4 does, if the runtime declares that.",
            "The store must test for deallocation before it registers the slot, and return what it stored."),
    STRONG_VALUE(
            "strong.value",
            ARC,
            CLANG,
            "A strong variable, or a strong or unretained ivar, holds the value last stored in it.",
            "Check the store's shortcuts, and that each kind of ivar is stored its own way."),
    POOL_HOLDS(
            "pool.holds",
            ARC,
            CLANG_IN_PART,
            "An autoreleased object lives until its pool is popped, and (de facto) so does what an atomic association or property gives.",
            "A pop went past its boundary, a call that should retain and autorelease did not, or an accepting call took a reference that no returning call left."),
    POOL_DRAINS(
            "pool.drains",
            ARC,
            CLANG_IN_PART,
            "A pop releases everything in its pool and the pools inside it, and (de facto) what the drain itself adds.",
            "Deallocs run during the drain and can add to it: read the top of the stack afresh after each release."),
    ASSOC_VALUE(
            "assoc.value",
            ARC,
            DE_FACTO,
            "Getting an association gives the value last set for that owner and key, or nil after removal.",
            "Check the null key, removal by nil, and what a dead owner leaves at its address."),
    ASSOC_HOLDS(
            "assoc.holds",
            ARC,
            DE_FACTO,
            "A retained or copied association keeps its value alive, through the owner's dealloc method.",
            "Acquire the new value before releasing the old, and release each by its own policy."),
    ASSOC_RELEASES(
            "assoc.releases",
            ARC,
            DE_FACTO,
            "An association's value is released when it is replaced or removed, or its owner dies.",
            "Check has_assoc, and that the displaced value is released by its old policy."),
    ASSOC_COPY(
            "assoc.copy",
            ARC,
            DE_FACTO,
            "Setting an association with a copy policy sends the value copy.",
            "Both copy policies copy; test the policy's bits."),
    CLASS_DESTRUCTORS(
            "class.destructors",
            ARC,
            CLANG_IN_PART,
            "An object's ivars are destroyed after its dealloc method, (de facto) by running each destructor of its class chain once.",
            "Check has_cxx_dtor on the fast path and after a class change, and the walk up the superclasses."),
    CLASS_CUSTOM_RR(
            "class.custom-rr",
            ARC,
            CLANG,
            "Retain, release and autorelease send their message to a class that overrides it. At objc4 level every path sends what objc4 sends, the two weak messages included.",
            "One overridden method is enough to take a class off the fast path. In objc4, pools, associations and weak loads dispatch too."),
    PROPERTY_VALUE(
            "property.value",
            ARC,
            DE_FACTO,
            "A property's getter gives the value last set.",
            "Check the offset, and that a copying setter stores what copy returned."),
    PROPERTY_COPY(
            "property.copy",
            ARC,
            DE_FACTO,
            "A copying setter sends the value copy, even if the property holds that value already.",
            "Check each of the copying forms, and the shortcut for an unchanged value."),
    PROPERTY_STRUCT(
            "property.struct",
            ARC,
            DE_FACTO,
            "An atomic struct property gives the value last set, and is never read torn.",
            "Getter and setter must take the same lock, the one of the property's address."),
    BLOCK_COPY(
            "block.copy",
            ARC,
            Source.BLOCKS,
            "A block or __block variable moves from the stack to the heap once, when it or a block that captures it is copied, and at no other time.",
            "A plain retain must leave a block on the stack. A second block must follow the variable's forwarding pointer."),
    BLOCK_CAPTURE(
            "block.capture",
            ARC,
            Source.BLOCKS,
            "A copied block has what its literal captured, and blocks that capture one __block variable share it.",
            "Check what _Block_object_assign stores for each kind of field."),
    RACE_LINEARIZABLE(
            "race.linearizable",
            ARC,
            CLANG_IN_PART,
            "Concurrent weak calls and final releases, and (de facto) other count, association, atomic property and block calls, behave as if their atomic steps ran in some order that fits their calls and returns.",
            "Look at what the first thread had read before the switch, and relied on after it."),

    ORDER_DEALLOC(
            "order.dealloc",
            ARC,
            DE_FACTO,
            "What a thread did to an object while it held a reference happens before the object's dealloc.",
            "Each decrement needs release order, on its slow paths and retries too, and the last needs acquire order before dealloc."),
    ORDER_DATA_RACE(
            "order.data-race",
            ARC,
            DE_FACTO,
            "A plain access of the runtime is ordered with each access that conflicts with it, unless the race has a form that may be on purpose.",
            "Guard both with one lock, or give the lock's two ends, or the write that publishes and the read that finds, their orders."),
    COUNT_EXACT(
            "count.exact",
            ARC,
            DE_FACTO,
            "retainCount gives the number of references. At objc4 level it is exact inside callbacks and races too, where otherwise it may be more.",
            "Add the inline and side counts under the stripe lock, with the release's bias."),
    COUNT_TRY_RETAIN(
            "count.try-retain",
            ARC,
            DE_FACTO,
            "tryRetain fails, and isDeallocating is true, exactly when the object is deallocating.",
            "A packed object keeps the mark in its isa, a raw one in its record."),
    DEAD_RETAIN(
            "dead.retain",
            ARC,
            DE_FACTO,
            "A count that has reached zero never rises: retainIfLive gives nil exactly when the object is dying or dead.",
            "Do not add first and look afterwards, since another thread can see the count before it is taken back."),
    DEAD_RELEASE(
            "dead.release",
            ARC,
            DE_FACTO,
            "The release of a dead object is refused.",
            "Test the count that the decrement found, and leave it at zero."),

    COUNT_OVERRELEASE(
            "count.overrelease",
            OBJC4,
            APPLE,
            "A surplus release inside dealloc is logged for a packed isa in 779.1, and is silent otherwise.",
            "Test for deallocating before marking."),
    DEALLOC_ORDER(
            "dealloc.order",
            OBJC4,
            APPLE,
            "The final release runs the dealloc method, destructors from subclass to root, ivar releases and association releases, in that order.",
            "Compare with objc_destructInstance."),
    WEAK_RAW_SLOT(
            "weak.raw-slot",
            OBJC4,
            APPLE,
            "A slot keeps its referent's address until dealloc's last stage; a move clears its source, and a destroy leaves the bits.",
            "Only stores, moves and the final clearing write a slot. 779.1 moves by copying, so a dying or refusing referent does not arrive."),
    WEAK_REFUSAL(
            "weak.refusal",
            OBJC4,
            APPLE,
            "Storing a deallocating or refusing object aborts, except through the OrNil forms, which store nil.",
            "Check which entry points pass the flag to crash."),
    WEAK_ERROR(
            "weak.error",
            OBJC4,
            APPLE,
            "A slot that was overwritten directly is reported and left alone.",
            "Clearing and unregistering both compare the slot with the entry."),
    POOL_ORDER(
            "pool.order",
            OBJC4,
            APPLE,
            "A pop, or a thread's exit, releases the most recent cell first.",
            "Check the direction of the drain, and in 951.1 that a coalesced cell moves to the top."),
    POOL_PLACEHOLDER(
            "pool.placeholder",
            OBJC4,
            APPLE,
            "A push on a thread with no page and no placeholder returns token 1, and no other push does.",
            "The first page stays allocated after its pop."),
    POOL_BAD_POP(
            "pool.bad-pop",
            OBJC4,
            APPLE,
            "Popping a token whose cell holds no boundary aborts, unless it is the first cell of the first page.",
            "Scribble over each cell as it is popped, and test the token's cell before draining."),
    RETURN_HAND_OFF(
            "return.hand-off",
            OBJC4,
            APPLE,
            "A returning call that is paired with an accepting call skips the pool, and an unpaired one does not.",
            "The thread's flag is set only when the caller accepts, and cleared by that accepting call."),
    ASSOC_FORBIDDEN(
            "assoc.forbidden",
            OBJC4,
            APPLE,
            "Setting an association on an instance of a class that forbids them aborts.",
            "The flag is inherited."),
    CLASS_INITIALIZE(
            "class.initialize",
            OBJC4,
            APPLE,
            "+initialize runs once, before the first message to an instance, weak store of one, or change to the class; in 951.1 a raw instance's first association runs it too.",
            "Drop the stripe locks, initialize, and start again."),

    COUNT_INLINE(
            "count.inline",
            LAYOUT,
            APPLE,
            "While extra_rc has room, retain and release change only extra_rc.",
            "779.1 stores the count less one, 951.1 the count."),
    COUNT_TRANSCRIPTION(
            "count.transcription",
            LAYOUT,
            APPLE,
            "A retain that overflows extra_rc leaves RC_HALF inline, adds RC_HALF to the side table and sets has_sidetable_rc.",
            "The retain itself is one of the two halves."),
    COUNT_BORROW(
            "count.borrow",
            LAYOUT,
            APPLE,
            "A release that finds extra_rc empty takes RC_HALF from the side table and leaves RC_HALF - 1 inline.",
            "The decrement is part of the borrow. Only 951.1 clears has_sidetable_rc when the record empties."),
    COUNT_RAW(
            "count.raw",
            LAYOUT,
            APPLE,
            "A raw-isa object keeps its count and flags in its side-table record, which pins at 2^61.",
            "One count is 4 in the record; the two low bits are flags and must survive arithmetic."),
    ISA_FLAGS(
            "isa.flags",
            LAYOUT,
            APPLE,
            "weakly_referenced and has_assoc are set on first use and never cleared; has_cxx_dtor follows the class.",
            "Each CAS must carry the other fields over."),
    CLASS_CHANGE(
            "class.change",
            LAYOUT,
            APPLE,
            "A class change keeps the count and flags, moving them to the side table if the isa becomes raw; raw stays raw.",
            "Compare with sidetable_moveExtraRC_nolock, with extra_rc at 0 and inside dealloc."),
    WEAK_ENTRY(
            "weak.entry",
            LAYOUT,
            APPLE,
            "An object's weak entry holds exactly its registered slots: 4 inline, then a set of 8 that doubles when three quarters full.",
            "Check the move out of line, and that a lookup probes past empty buckets up to max_hash_displacement."),
    WEAK_TABLE(
            "weak.table",
            LAYOUT,
            APPLE,
            "A stripe's weak table doubles when three quarters full, and a large one shrinks to an eighth when a sixteenth full.",
            "Growth is tested before an insert, shrinking after a removal."),
    POOL_PAGES(
            "pool.pages",
            LAYOUT,
            APPLE,
            "Cells fill pages in order, and a pop keeps one empty child page only if its own page is at least half full.",
            "Boundaries take a cell, the placeholder's included."),
    POOL_COALESCING(
            "pool.coalescing",
            LAYOUT,
            APPLE,
            "In 951.1 an autorelease joins a cell for the same object among the top 4 of the hot page, and moves it to the top.",
            "The search stops at a boundary, and skips the page's first cell and any cell that is full.");

    /** Where a rule comes from. */
    public enum Source {
        CLANG("clang's ARC document"),
        /** The statement marks as de facto each part that the document does not state. */
        CLANG_IN_PART("clang's ARC document, in part"),
        BLOCKS("clang's ARC and Blocks documents"),
        DE_FACTO("de facto"),
        APPLE("objc4"),
        TRACE("the trace");

        private final String label;

        Source(String label) {
            this.label = label;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    private final String id;
    private final Level level;
    private final Source source;
    private final String statement;
    private final String hint;

    Rule(String id, Level level, Source source, String statement, String hint) {
        this.id = id;
        this.level = level;
        this.source = source;
        this.statement = statement;
        this.hint = hint;
    }

    public static Optional<Rule> withId(String id) {
        return Stream.of(values()).filter(rule -> rule.id.equalsIgnoreCase(id)).findFirst();
    }

    public String id() {
        return id;
    }

    public Level level() {
        return level;
    }

    public Source source() {
        return source;
    }

    public String statement() {
        return statement;
    }

    /** The capability that the rule is about, if it is not about the core. */
    public Optional<Capability> capability() {
        return Optional.ofNullable(
                switch (this) {
                    case WEAK_LOAD,
                            WEAK_NIL_AFTER_DEALLOC,
                            WEAK_STORE,
                            WEAK_STORE_DYING,
                            WEAK_REFUSAL,
                            WEAK_ENTRY,
                            WEAK_TABLE -> Capability.WEAK;
                    case WEAK_RAW_SLOT, WEAK_ERROR -> Capability.RAW_SLOTS;
                    case POOL_HOLDS,
                            POOL_DRAINS,
                            POOL_ORDER,
                            POOL_PLACEHOLDER,
                            POOL_BAD_POP,
                            POOL_PAGES,
                            POOL_COALESCING -> Capability.POOLS;
                    case ASSOC_VALUE, ASSOC_HOLDS, ASSOC_RELEASES, ASSOC_COPY -> Capability.ASSOCIATIONS;
                    case COUNT_EXACT, COUNT_TRY_RETAIN -> Capability.COUNTS;
                    case DEAD_RETAIN -> Capability.DEAD_OBJECTS;
                    case DEAD_RELEASE -> Capability.SURPLUS_RELEASES;
                    case RACE_LINEARIZABLE, LOCK_OWNER -> Capability.THREADS;
                    case ORDER_DEALLOC, ORDER_DATA_RACE -> Capability.MEMORY_ORDER;
                    case MEMORY_NO_LEAK -> Capability.HEAP_ACCOUNTING;
                    case STRONG_VALUE -> Capability.STRONG_VARIABLES;
                    case RETURN_HAND_OFF -> Capability.RETURN_VALUES;
                    case ASSOC_FORBIDDEN -> Capability.FORBIDDING_CLASSES;
                    case CLASS_DESTRUCTORS -> Capability.DESTRUCTORS;
                    case CLASS_CUSTOM_RR -> Capability.CUSTOM_RR;
                    case PROPERTY_VALUE, PROPERTY_COPY -> Capability.PROPERTIES;
                    case PROPERTY_STRUCT -> Capability.ATOMIC_STRUCTS;
                    case BLOCK_COPY, BLOCK_CAPTURE -> Capability.BLOCKS;
                    case CLASS_INITIALIZE -> Capability.INITIALIZE;
                    case CLASS_CHANGE -> Capability.CLASS_CHANGES;
                    case COUNT_RAW -> Capability.RAW_ISA;
                    case TRACE_EXPECTATION,
                            RUN_NO_CRASH,
                            RUN_NO_HANG,
                            MEMORY_NO_USE_AFTER_FREE,
                            LIFE_NOT_EARLY,
                            LIFE_NOT_LATE,
                            LIFE_ONCE,
                            CALL_RETURNS_ARGUMENT,
                            COUNT_OVERRELEASE,
                            DEALLOC_ORDER,
                            COUNT_INLINE,
                            COUNT_TRANSCRIPTION,
                            COUNT_BORROW,
                            ISA_FLAGS -> null;
                });
    }

    /** The deviations, any of which leaves the rule nothing to say. */
    public Set<Deviation> voidedBy() {
        return switch (this) {
            case WEAK_STORE -> Set.of(Deviation.SILENT_WEAK_STORES);
            case WEAK_STORE_DYING -> Set.of(Deviation.SILENT_WEAK_STORES, Deviation.NO_DYING_STORES);
            case ASSOC_COPY -> Set.of(Deviation.NO_COPY_POLICIES);
            default -> Set.of();
        };
    }

    /** Where to look when the rule breaks. */
    public String hint() {
        return hint;
    }

    @Override
    public String toString() {
        return id;
    }
}
