#include "runtime/adapter.h"

#include "base/memory.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "runtime/adapters/built_in.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STRING(macro) SPELLED(macro)
#define SPELLED(name) #name

struct arccheck_adapter adapter;
bool adapter_is_built_in;
const struct observer *observer;

static void *library;

void *arccheck_find(const char *symbol) {
    return dlsym(library, symbol);
}

void *arccheck_require(const char *symbol) {
    void *found = arccheck_find(symbol);
    if (!found)
        fail("it looks like %s, but does not export %s", adapter.name ? adapter.name : "the adapter's runtime", symbol);
    return found;
}

void arccheck_refuse(const char *reason) {
    fail("%s", reason);
}

// An object that the adapter makes and drops while it sets up is none of the driver's.

void arccheck_dealloc(void *object) {
    if (observer)
        observer->dealloc(object);
}

void arccheck_initialize(void *class) {
    if (observer)
        observer->initialize(class);
}

void arccheck_moved(void *from, void *to) {
    if (observer)
        observer->moved(from, to);
}

void arccheck_sent(enum arccheck_message message, void *object) {
    if (observer)
        observer->sent(message, object);
}

void arccheck_warned(enum arccheck_warning warning) {
    if (observer)
        observer->warned(warning);
}

#define NEEDS(member, other)                                                                                           \
    if ((adapter.member) && !(adapter.other))                                                                          \
    fail("the adapter sets " #member ", so it must set " #other " too")

#define TOGETHER(member, other)                                                                                        \
    NEEDS(member, other);                                                                                              \
    NEEDS(other, member)

static void check_description(void) {
    if (!adapter.allocate || !adapter.retain || !adapter.release)
        fail("the adapter must set allocate, retain and release");
    if (adapter.deviations >= 2 * ARCCHECK_NO_RACING_TRY_RETAIN)
        fail("the adapter's deviations have a bit that this release of arccheck does not know");
    TOGETHER(weak_init, weak_store);
    TOGETHER(weak_init, weak_load);
    TOGETHER(weak_init, weak_destroy);
    NEEDS(weak_copy, weak_init);
    NEEDS(weak_move, weak_init);
    TOGETHER(weak_init_or_nil, weak_store_or_nil);
    NEEDS(weak_init_or_nil, weak_init);
    TOGETHER(associate, associated);
    NEEDS(remove_associations, associate);
    TOGETHER(retain_many, release_many);
    TOGETHER(pool_push, pool_pop);
    TOGETHER(pool_push, autorelease);
    TOGETHER(pool_push, retain_autorelease);
    NEEDS(weak_load_autoreleased, pool_push);
    NEEDS(weak_load_autoreleased, weak_init);
    NEEDS(exit_thread, pool_push);
    TOGETHER(autorelease_return_value, retain_autorelease_return_value);
    TOGETHER(autorelease_return_value, retain_autoreleased_return_value);
    NEEDS(autorelease_return_value, pool_push);
    NEEDS(unsafe_claim_autoreleased_return_value, autorelease_return_value);
    NEEDS(paired_return, autorelease_return_value);
    NEEDS(marked_return, paired_return);
    NEEDS(refuses_release, retain_if_live);
    TOGETHER(literal, class_object);
    TOGETHER(define_class, allocate_instance);
    NEEDS(traits, define_class);
    NEEDS(set_class, define_class);
    NEEDS(traits & ARCCHECK_IVARS, ivar);
    NEEDS(traits & ARCCHECK_IVARS, store_strong);
    NEEDS(traits & ARCCHECK_IVARS, weak_init);
    TOGETHER(get_property, set_property);
    NEEDS(get_property, traits & ARCCHECK_IVARS);
    NEEDS(get_property, pool_push);
    NEEDS(set_property_optimized, set_property);
    TOGETHER(get_struct, set_struct);
    TOGETHER(stack_block, global_block);
    TOGETHER(stack_block, byref);
    TOGETHER(stack_block, end_scope);
    TOGETHER(stack_block, captured);
    TOGETHER(stack_block, block_copy);
    TOGETHER(stack_block, block_release);
    TOGETHER(stack_block, retain_block);
    NEEDS(slots_hold_pointers, weak_init);
    TOGETHER(retain_count, try_retain);
    TOGETHER(retain_count, is_deallocating);
    if (adapter.objc4) {
        NEEDS(autorelease_return_value, paired_return);
        NEEDS(pool_push, exit_thread);
    }
}

void adapter_load(int count, char **paths) {
    // GLib before 2.76 would keep its blocks in an allocator of its own, out of the heap's sight.
    setenv("G_SLICE", "always-malloc", true);
    set_up_step = "loading the library";
    for (int i = 0; i < count; i++) {
        // Bound now, so that no run steps through the dynamic linker.
        if (!(library = dlopen(paths[i], RTLD_NOW | RTLD_GLOBAL)))
            fail("%s", dlerror());
    }

    // An adapter that was built with a later header has a longer struct.
    struct arccheck_adapter *described = reserve(1 << 16);
    describer *describe;
    *(void **)&describe = arccheck_find(STRING(arccheck_describe));
    adapter_is_built_in = !describe;
    if (adapter_is_built_in)
        describe = built_in_describer(&adapter.name);
    described->name = adapter.name;
    set_up_step = "describing the runtime";
    describe(described);
    adapter = *described;
    if (!adapter.name || !adapter.name[0] || strpbrk(adapter.name, "\r\n"))
        adapter.name = "the adapter's runtime";

    check_description();
}

static bool has_traits(unsigned traits) {
    return (adapter.traits & traits) == traits;
}

void adapter_print_greeting(const char *more) {
    unsigned deviations = adapter.deviations;
    const struct {
        const char *word;
        bool holds;
    } claims[] = {
        {"weak", adapter.weak_init},
        {"weak-or-nil", adapter.weak_init_or_nil},
        {"raw-slots", adapter.slots_hold_pointers},
        {"autoreleased-loads", adapter.weak_load_autoreleased},
        {"pools", adapter.pool_push},
        {"thread-exit", adapter.exit_thread},
        {"return-values", adapter.autorelease_return_value},
        {"unsafe-claims", adapter.unsafe_claim_autoreleased_return_value},
        {"strong-variables", adapter.store_strong},
        {"associations", adapter.associate},
        {"counts", adapter.retain_count},
        {"dead-objects", adapter.retain_if_live},
        {"surplus-releases", adapter.refuses_release},
        {"collect", adapter.collect},
        {"presets", adapter.retain_many},
        {"tagged", adapter.tagged},
        {"immortals", adapter.literal},
        {"destructors", has_traits(ARCCHECK_DESTRUCTOR | ARCCHECK_SUBCLASS)},
        {"destructor-steps", has_traits(ARCCHECK_DESTRUCTOR | ARCCHECK_SUBCLASS)},
        {"ivars", has_traits(ARCCHECK_IVARS)},
        {"raw-isa", has_traits(ARCCHECK_RAW)},
        {"custom-rr",
         has_traits(ARCCHECK_CUSTOM | (adapter.objc4 ? ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD : 0))},
        {"single-overrides", has_traits(SINGLE_OVERRIDES)},
        {"properties", adapter.get_property},
        {"optimized-setters", adapter.set_property_optimized},
        {"atomic-structs", adapter.get_struct},
        {"blocks", adapter.stack_block},
        {"forbidding-classes", has_traits(ARCCHECK_FORBIDS_ASSOCIATIONS)},
        {"initialize", has_traits(ARCCHECK_UNINITIALIZED)},
        {"class-changes", adapter.set_class},

        {"built-in-adapter", adapter_is_built_in},

        {"aborts-on-dying-store", deviations & ARCCHECK_ABORTS_ON_DYING_STORE},
        {"silent-weak-stores", deviations & ARCCHECK_SILENT_WEAK_STORES},
        {"no-dying-stores", deviations & ARCCHECK_NO_DYING_STORES},
        {"no-dying-retains", deviations & ARCCHECK_NO_DYING_RETAINS},
        {"no-nil-counts", deviations & ARCCHECK_NO_NIL_COUNTS},
        {"no-racing-slot-writes", deviations & ARCCHECK_NO_RACING_SLOT_WRITES},
        {"no-racing-slot-calls", deviations & ARCCHECK_NO_RACING_SLOT_CALLS},
        {"no-weak-copies", adapter.weak_init && !adapter.weak_copy},
        {"no-weak-moves", adapter.weak_init && !adapter.weak_move},
        {"moves-end-source", deviations & ARCCHECK_MOVES_END_SOURCE},
        {"slots-need-destroy", deviations & ARCCHECK_SLOTS_NEED_DESTROY},
        {"no-atomic-policies", deviations & ARCCHECK_NO_ATOMIC_POLICIES},
        {"no-copy-policies", deviations & ARCCHECK_NO_COPY_POLICIES},
        {"no-remove-all", adapter.associate && !adapter.remove_associations},
        {"no-racing-try-retain", deviations & ARCCHECK_NO_RACING_TRY_RETAIN},
    };
    channel_print("arccheck 1\nname %s\ncapabilities", adapter.name);
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        if (claims[i].holds)
            channel_print(" %s", claims[i].word);
    if (adapter.count_limit && adapter.count_limit < INT64_MAX)
        channel_print(" count-limit=%" PRIu64, adapter.count_limit);
    if (adapter.objc4)
        channel_print(" objc4=%s", adapter.objc4);
    channel_print("%s\n", more);
    channel_flush();
}
