#include "self_test.h"

#include "classes.h"
#include "code.h"
#include "heap.h"
#include "order.h"

static int deallocs;
static bool objects_are_blocks = true;

static void count_dealloc(id object) {
    (void)object;
    deallocs++;
}

static void ignore(const char *selector, id object) {
    (void)selector, (void)object;
}

static void expect(bool holds, const char *what) {
    if (!holds)
        fail("the driver took it for %s, but its first check failed: %s", adapter->name, what);
}

// Until a class has been sent a message, ObjFW stores nil for a weak reference to one of its instances.
static void initialize_class_of(id object) {
    rt.objc_msg_lookup(object, rt.sel_registerName("copy"));
}

static void exercise(id object) {
    static id slot, other_slot;
    void *pool = rt.objc_autoreleasePoolPush();
    rt.objc_autorelease(rt.objc_retain(object));
    rt.objc_initWeak(&slot, object);
    rt.objc_copyWeak(&other_slot, &slot);
    expect(rt.objc_loadWeak(&slot) == object, "a weak reference to a new object did not load it");
    rt.objc_destroyWeak(&other_slot);
    rt.objc_destroyWeak(&slot);
    rt.objc_autoreleasePoolPop(pool);
}

static void check_class(unsigned traits) {
    // The first allocation may set the class up, and so allocate more than the object.
    id first = classes_allocate(traits);
    expect(first != NULL, "no object could be allocated");
    initialize_class_of(first);
    rt.objc_setAssociatedObject(first, &deallocs, first, 0);
    rt.objc_getAssociatedObject(first, &deallocs);
    rt.objc_release(first);

    deallocs = 0;
    long objects = heap_live_objects();
    id object = classes_allocate(traits);
    objects_are_blocks &= heap_live_objects() > objects;
    exercise(object);
    expect(deallocs == 0, "an object was deallocated while it was still owned");
    rt.objc_release(object);
    expect(deallocs == 1, "releasing a new object did not run its dealloc method once");
    expect(!objects_are_blocks || heap_live_objects() == objects, "disposing of an object did not free its memory");
}

bool self_test_can_count_objects(void) {
    return objects_are_blocks;
}

void self_test_run(void) {
    static const struct observer counter = {count_dealloc, ignore};
    observer = &counter;
    heap_begin(HEAP_REUSE);

    // libobjc2 loses what is autoreleased before the process's first push.
    rt.objc_autoreleasePoolPop(rt.objc_autoreleasePoolPush());
    for (unsigned traits = 0; traits < TRAIT_SETS; traits++)
        check_class(traits);
    initialize_class_of(adapter->tagged(0));
}

static bool orders_are_visible;

bool self_test_can_see_orders(void) {
    return orders_are_visible;
}

void self_test_watch_release(void) {
    if (!code_is_any_instrumented())
        return;
    id object = rt.objc_retain(classes_allocate(0));
    size_t before = order_writes();
    rt.objc_release(object);
    orders_are_visible = order_writes() > before;
    rt.objc_release(object);
}
