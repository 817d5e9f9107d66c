// The interface between arccheck and a reference-counting runtime, version 1. docs/adapters.md is the guide.
//
// An adapter defines arccheck_describe. It only passes calls on, and never counts references or takes locks of its own.
// Later releases add members at the end of the struct, and an adapter that leaves them zero keeps working.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The bytes that arccheck gives a weak slot. They are aligned to 16, and hold garbage until the slot is initialized.
#define ARCCHECK_SLOT_SIZE 32

// The bytes that it gives a block literal or a __block variable, in place of a stack frame.
#define ARCCHECK_FRAME_SIZE 64

// Where the runtime's own documents differ from clang's ARC. What they leave undefined is not tried.
enum arccheck_deviation {
    ARCCHECK_ABORTS_ON_DYING_STORE = 1 << 0, // to store an object in a weak slot during its dealloc aborts
    ARCCHECK_SILENT_WEAK_STORES = 1 << 1,    // weak_init and weak_store do not say what they stored
    ARCCHECK_NO_DYING_STORES = 1 << 2,       // an object may not be stored in a weak slot during its dealloc
    ARCCHECK_NO_DYING_RETAINS = 1 << 3,      // nor retained
    ARCCHECK_NO_NIL_COUNTS = 1 << 4,         // retain and release do not take null
    ARCCHECK_NO_RACING_SLOT_WRITES = 1 << 5, // threads may load or copy one slot at once, but none may write it then
    ARCCHECK_NO_RACING_SLOT_CALLS = 1 << 6,  // only one thread at a time may use a slot
    ARCCHECK_MOVES_END_SOURCE = 1 << 7,      // weak_move leaves its source uninitialized
    ARCCHECK_SLOTS_NEED_DESTROY = 1 << 8,    // a slot needs weak_destroy even if it holds null
    ARCCHECK_NO_ATOMIC_POLICIES = 1 << 9,    // `associated` takes no reference; without pools this goes without saying
    ARCCHECK_NO_COPY_POLICIES = 1 << 10,     // `associate` cannot copy
    ARCCHECK_NO_RACING_TRY_RETAIN = 1 << 11, // try_retain and is_deallocating take no lock
};

// How an association or a property holds its value. The numbers are those of objc_AssociationPolicy.
enum arccheck_policy {
    ARCCHECK_ASSIGN = 0,
    ARCCHECK_RETAIN_NONATOMIC = 1,
    ARCCHECK_COPY_NONATOMIC = 3,
    ARCCHECK_RETAIN = 01401,
    ARCCHECK_COPY = 01403,
};

// What a class can be like. docs/traces.md says what each means.
enum arccheck_trait {
    ARCCHECK_DESTRUCTOR = 1 << 0,
    ARCCHECK_IVARS = 1 << 1,
    ARCCHECK_SUBCLASS = 1 << 2,
    ARCCHECK_RAW = 1 << 3,
    ARCCHECK_CUSTOM = 1 << 4,
    ARCCHECK_REFUSES_WEAK = 1 << 5,
    ARCCHECK_REFUSES_LOAD = 1 << 6,
    ARCCHECK_FORBIDS_ASSOCIATIONS = 1 << 7,
    // A class has one of these three at most, and then no other overrides.
    ARCCHECK_CUSTOM_RETAIN = 1 << 8,
    ARCCHECK_CUSTOM_RELEASE = 1 << 9,
    ARCCHECK_CUSTOM_AUTORELEASE = 1 << 10,
    ARCCHECK_UNINITIALIZED = 1 << 11,
};

enum arccheck_ivar { ARCCHECK_STRONG_IVAR, ARCCHECK_WEAK_IVAR, ARCCHECK_UNRETAINED_IVAR };

// What a block captures. The numbers are the flags of _Block_object_assign.
enum arccheck_field { ARCCHECK_OBJECT_FIELD = 3, ARCCHECK_BLOCK_FIELD = 7, ARCCHECK_BYREF_FIELD = 8 };

enum arccheck_message {
    ARCCHECK_SENT_COPY,              // the object then retains and returns itself
    ARCCHECK_SENT_DESTRUCT,          // the destructor of `destructor` or `ivars`; a trace may make calls from it
    ARCCHECK_SENT_DESTRUCT_SUBCLASS, // the one that the trait `subclass` adds
    // The methods that a class overrides.
    ARCCHECK_SENT_RETAIN,
    ARCCHECK_SENT_RELEASE,
    ARCCHECK_SENT_AUTORELEASE,
    ARCCHECK_SENT_ALLOWS_WEAK_REFERENCE,
    ARCCHECK_SENT_RETAIN_WEAK_REFERENCE,
};

// What objc4 logs before it carries on.
enum arccheck_warning {
    ARCCHECK_NO_WARNING,
    ARCCHECK_OVERRELEASE,
    ARCCHECK_WEAK_ERROR,
    ARCCHECK_WEAK_NOT_REGISTERED,
};

// It starts zeroed. Each group after the core is optional, and is given whole, but for members that say "may be null".
// Any function may be called from several threads, and from inside arccheck_dealloc.
struct arccheck_adapter {
    // The core.
    const char *name;              // for messages and reports; may be null
    unsigned deviations;           // a set of arccheck_deviation
    void *(*allocate)(void);       // a new object, with one reference
    void *(*retain)(void *object); // returns its argument
    void (*release)(void *object);

    // Weak references. A value may be null. A store returns what it stored, which is null for a dying object.
    void *(*weak_init)(void *slot, void *value);
    void *(*weak_store)(void *slot, void *value);
    void *(*weak_load)(void *slot); // a new reference, or null
    void (*weak_destroy)(void *slot);
    void (*weak_copy)(void *new_slot, void *slot); // may be null
    void (*weak_move)(void *new_slot, void *slot); // may be null

    // Stores that give null where the two above abort.
    void *(*weak_init_or_nil)(void *slot, void *value);
    void *(*weak_store_or_nil)(void *slot, void *value);

    // Associations, or keyed data. An object's values are released after its dealloc. A null value removes one.
    void (*associate)(void *owner, const void *key, void *value, enum arccheck_policy);
    void *(*associated)(void *owner, const void *key);
    void (*remove_associations)(void *owner); // may be null

    // Counts that are too far to reach one call at a time.
    uint64_t count_limit; // the most references that one object may have; 0 for no limit
    void (*retain_many)(void *object, uint64_t times);
    void (*release_many)(void *object, uint64_t times); // never the last

    // Autorelease pools.
    void *(*pool_push)(void);
    void (*pool_pop)(void *token);
    void *(*autorelease)(void *object);
    void *(*retain_autorelease)(void *object);
    void *(*weak_load_autoreleased)(void *slot); // may be null
    void (*exit_thread)(void); // may be null; drains the calling thread's pools as its exit would, and lets it go on

    // The return-value handshake, with pools.
    void *(*autorelease_return_value)(void *object);
    void *(*retain_autorelease_return_value)(void *object);
    void *(*retain_autoreleased_return_value)(void *object);
    void *(*unsafe_claim_autoreleased_return_value)(void *object); // may be null
    // May be null. One of the first two and then one of the last two, as a compiler would call them. It is used in
    // their place where a trace pairs them, for a runtime that looks at its caller's code.
    void *(*paired_return)(void *object, bool callee_retains, bool caller_keeps);

    // Strong variables.
    void (*store_strong)(void **variable, void *value);

    // Tagged pointers.
    void *(*tagged)(uintptr_t payload);

    // Other values that ignore retain and release. Each call makes a new one.
    void *(*literal)(void);
    void *(*class_object)(void);

    // Classes. DESTRUCTOR and SUBCLASS go together, and IVARS needs both. The three single overrides go together too.
    unsigned traits; // the set of arccheck_trait that define_class takes
    void *(*define_class)(unsigned traits);
    void *(*allocate_instance)(void *cls);
    void **(*ivar)(void *object, enum arccheck_ivar); // its storage; may be null without ARCCHECK_IVARS
    void (*set_class)(void *object, void *cls);       // may be null

    // Properties, with pools and ARCCHECK_IVARS. Their storage is the strong ivar. No policy is ARCCHECK_ASSIGN.
    void *(*get_property)(void *object, bool atomic);
    void (*set_property)(void *object, void *value, enum arccheck_policy);
    void (*set_property_optimized)(void *object, void *value, enum arccheck_policy); // may be null

    // Atomic struct properties.
    void (*get_struct)(void *into, const void *property, size_t size);
    void (*set_struct)(void *property, const void *from, size_t size);

    // Blocks. The first three lay a literal out in the frame, as a compiler would, and return the frame. Copy helpers
    // call arccheck_moved and dispose helpers arccheck_dealloc, each before anything else.
    void *(*stack_block)(void *frame, void *captured, enum arccheck_field);
    void *(*global_block)(void *frame);
    void *(*byref)(void *frame);
    void (*end_scope)(void *frame); // of a __block variable; calls arccheck_dealloc if it never left the stack
    void *(*captured)(void *block); // a __block variable is found through its forwarding pointer
    void *(*block_copy)(void *block);
    void (*block_release)(void *block);
    void *(*retain_block)(void *block);

    // For a port of objc4, to be compared with the exact model.
    const char *objc4;        // the release and architecture, as in "951.1:x86_64"
    bool slots_hold_pointers; // whether a weak slot's first word is simply its value
    // May be null. The warning that a line of the runtime's output stands for, if it cannot call arccheck_warned.
    enum arccheck_warning (*warning_in_line)(const char *line);

    // Questions about a count.
    uintptr_t (*retain_count)(void *object);
    bool (*try_retain)(void *object);
    bool (*is_deallocating)(void *object);

    // May be null. The first half of paired_return, for a runtime that looks only for a marker after the returning
    // call. What that call does is then seen apart from what the accepting call does.
    void *(*marked_return)(void *object, bool callee_retains);

    // For a runtime in which an object's memory outlives its count. The first returns the object with a new reference,
    // or null if it is dying or dead. The second may be null. It releases a dead object, and says if that was refused.
    void *(*retain_if_live)(void *object);
    bool (*refuses_release)(void *object);

    // Each may be null. They come before a racing thread's first call and after its last, with no switch inside.
    void (*thread_start)(void);
    void (*thread_end)(void);

    // May be null. It runs each dealloc that has been put off until the calling thread would ask.
    void (*collect)(void);
};

// The adapter defines this. It is called once, and may set the runtime up. The version is part of the symbol's name.
#define arccheck_describe arccheck_describe_v1
__attribute__((visibility("default"))) void arccheck_describe(struct arccheck_adapter *);

// arccheck defines the rest.

// The object has lost its last reference. Call this from its destructor, while it and what it owns are still intact.
void arccheck_dealloc(void *object);

// The +initialize of a class that was defined with ARCCHECK_UNINITIALIZED.
void arccheck_initialize(void *cls);

// A block or a __block variable has been copied from the stack to the heap.
void arccheck_moved(void *from, void *to);

void arccheck_sent(enum arccheck_message, void *object);
void arccheck_warned(enum arccheck_warning);

// Runs the destructors of the calling thread's pthread keys, as its exit would. It can serve as exit_thread.
void arccheck_destroy_thread_keys(void);

// An export of the library under test or of one that it links, for an adapter that has no header to include. If there
// is none, the first gives null and the second refuses the library.
void *arccheck_find(const char *symbol);
void *arccheck_require(const char *symbol);

// Ends the set-up with exit 2, and this reason.
__attribute__((noreturn)) void arccheck_refuse(const char *reason);

#ifdef __cplusplus
}
#endif
