#include "self_test.h"

#include "classes.h"
#include "code.h"
#include "heap.h"
#include "order.h"

static int deallocs;
static id last_dealloc, last_moved;
static bool objects_are_blocks = true, orders_are_visible;

static void count_dealloc(id object) {
    deallocs++;
    last_dealloc = object;
}

static void note_move(id from, id to) {
    (void)from;
    last_moved = to;
}

static void ignore_class(void *class) {
    (void)class;
}

static void ignore_message(enum arccheck_message message, id object) {
    (void)message, (void)object;
}

static void ignore_warning(enum arccheck_warning warning) {
    (void)warning;
}

static void expect(bool holds, const char *what) {
    if (!holds)
        fail("%s failed a first check, which is far likelier a slip in its adapter than a defect: %s", adapter.name,
             what);
}

static void *with_garbage(void **slot) {
    for (size_t i = 0; i < ARCCHECK_SLOT_SIZE / sizeof *slot; i++)
        slot[i] = heap_poison();
    return slot;
}

static void check_weak(id object) {
    static _Alignas(16) void *slot[ARCCHECK_SLOT_SIZE / sizeof(void *)], *other_slot[COUNT_OF(slot)];
    set_up_step = "using a weak reference";
    bool is_silent = adapter.deviations & ARCCHECK_SILENT_WEAK_STORES;
    expect(adapter.weak_init(with_garbage(slot), object) == object || is_silent,
           "weak_init did not return its value. If the runtime's does not, declare ARCCHECK_SILENT_WEAK_STORES");
    if (adapter.weak_copy) {
        adapter.weak_copy(with_garbage(other_slot), slot);
        adapter.weak_destroy(other_slot);
    }
    expect(adapter.weak_load(slot) == object, "a weak reference to a new object did not load it");
    adapter.release(object);
    expect(deallocs == 0, "weak_load did not give a new reference");
    if (adapter.weak_load_autoreleased)
        adapter.weak_load_autoreleased(slot);
    adapter.weak_destroy(slot);

    set_up_step = "storing null in a weak slot";
    adapter.weak_init(with_garbage(slot), NULL);
    set_up_step = "using a weak reference";
    expect(adapter.weak_store(slot, object) == object || is_silent,
           "weak_store did not return its value. If the runtime's does not, declare ARCCHECK_SILENT_WEAK_STORES");
    adapter.weak_destroy(slot);
}

static void exercise(id object) {
    set_up_step = "retaining and releasing a new object";
    expect(adapter.retain(object) == object, "retain did not return its argument");
    adapter.release(object);
    expect(deallocs == 0, "an object was deallocated while it was still owned");

    set_up_step = "using a pool";
    void *pool = adapter.pool_push ? adapter.pool_push() : NULL;
    if (adapter.pool_push)
        adapter.autorelease(adapter.retain(object));
    if (adapter.weak_init)
        check_weak(object);
    if (adapter.pool_push)
        adapter.pool_pop(pool);
}

static void check_class(unsigned traits) {
    // The first allocation may set the class up, and so allocate more than the object.
    set_up_step = "allocating an object";
    id first = classes_allocate(traits, NULL, NULL);
    expect(first != NULL, "no object could be allocated");
    if (adapter.associate && !(traits & ARCCHECK_FORBIDS_ASSOCIATIONS)) {
        set_up_step = "using an association";
        adapter.associate(first, &deallocs, first, ARCCHECK_ASSIGN);
        expect(adapter.associated(first, &deallocs) == first, "an association did not give its value back");
    }
    set_up_step = "releasing an object's last reference";
    adapter.release(first);

    deallocs = 0;
    long objects = heap_live_objects();
    id object = classes_allocate(traits, NULL, NULL);
    objects_are_blocks &= heap_live_objects() > objects;
    if (!(traits & (ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD)))
        exercise(object);
    expect(deallocs == 0, "an object was deallocated while it was still owned");
    set_up_step = "releasing an object's last reference";
    adapter.release(object);
    expect(deallocs == 1,
           "releasing a new object did not run its dealloc method once, with a call of arccheck_dealloc");
    expect(last_dealloc == object, "arccheck_dealloc was given another pointer than the one that allocate returned");
    expect(!objects_are_blocks || heap_live_objects() == objects, "disposing of an object did not free its memory");
}

static void check_property(void) {
    set_up_step = "using a property";
    id owner = classes_allocate(ARCCHECK_IVARS, NULL, NULL), value = classes_allocate(0, NULL, NULL);
    void *pool = adapter.pool_push();
    adapter.set_property(owner, value, ARCCHECK_RETAIN);
    expect(*adapter.ivar(owner, ARCCHECK_STRONG_IVAR) == value, "set_property did not store into the strong ivar");
    expect(adapter.get_property(owner, true) == value, "get_property did not give the strong ivar's value");
    adapter.pool_pop(pool);
    adapter.release(value);
    adapter.release(owner);
}

static void check_block(void) {
    set_up_step = "copying a block";
    static _Alignas(16) char frame[ARCCHECK_FRAME_SIZE];
    id block = adapter.block_copy(adapter.stack_block(frame, NULL, ARCCHECK_OBJECT_FIELD));
    expect(block && block == last_moved, "a block's copy helper did not call arccheck_moved");
    adapter.block_release(block);
    expect(block == last_dealloc, "a block's dispose helper did not call arccheck_dealloc");
}

bool self_test_can_count_objects(void) {
    return objects_are_blocks;
}

void self_test_run(void) {
    static const struct observer counter = {count_dealloc, ignore_class, ignore_message, ignore_warning, note_move};
    observer = &counter;
    heap_begin(HEAP_REUSE);

    for (unsigned traits = 0; traits < TRAIT_SETS; traits++)
        if (classes_exist(traits))
            check_class(traits);
    if (adapter.get_property)
        check_property();
    if (adapter.stack_block)
        check_block();
    if (!(adapter.deviations & ARCCHECK_NO_NIL_COUNTS)) {
        set_up_step =
            "retaining and releasing null. If the runtime does not allow that, declare ARCCHECK_NO_NIL_COUNTS";
        adapter.release(adapter.retain(NULL));
    }
    // A run starts with no pool page.
    set_up_step = "ending a thread";
    if (adapter.exit_thread)
        adapter.exit_thread();
}

bool self_test_can_see_orders(void) {
    return orders_are_visible;
}

void self_test_watch_release(void) {
    if (!code_is_any_instrumented())
        return;
    id object = adapter.retain(classes_allocate(0, NULL, NULL));
    size_t before = order_writes();
    adapter.release(object);
    orders_are_visible = order_writes() > before;
    adapter.release(object);
}
