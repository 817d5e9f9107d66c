// GNUstep's libobjc2, without Foundation.
#include "objc.h"

static IMP (*objc_msg_lookup)(id, SEL);
static bool (*class_addIvar)(Class, const char *, size_t, uint8_t, const char *);
static id (*class_createInstance)(Class, size_t);
static id (*object_dispose)(id);
static id (**_objc_weak_load)(id);
static bool (*objc_registerSmallObjectClass_np)(Class, uintptr_t);

static SEL retainCount;

enum { TAG = 1, TAG_BITS = 3, LOG2_POINTER_ALIGNMENT = 3 };

// It has to send a message, as NSObject's hook does: that is what puts the object back on the fast path, where the
// retain that follows can refuse an object that has begun to die.
static id unless_deallocating(id object) {
    size_t (*method)(id, SEL) = (size_t(*)(id, SEL))objc_msg_lookup(object, retainCount);
    return method(object, retainCount) > 0 ? object : NULL;
}

// A release that has no function for it leaves Foundation to read the count, less one, from the word before the object.
static size_t count_before(id object) {
    intptr_t extra = ((const intptr_t *)object)[-1];
    return extra < 0 ? 0 : (size_t)extra + 1;
}

static void *find_or(const char *symbol, void *otherwise) {
    return arccheck_find(symbol) ? arccheck_find(symbol) : otherwise;
}

// The methods and the hook are the glue that Foundation's NSObject provides. Each hands straight back to the runtime,
// which uses them for an object that is off its fast path, as one is from its first association to its next message.
static Class begin_base_class(const char *name, size_t extra) {
    retainCount = objc.sel_registerName("retainCount");
    *_objc_weak_load = unless_deallocating;

    Class class = objc.objc_allocateClassPair(NULL, name, 0);
    class_addIvar(class, "isa", sizeof(Class), LOG2_POINTER_ALIGNMENT, "#");
    class_addIvar(class, "extra", extra, LOG2_POINTER_ALIGNMENT, "?");
    ADD_METHOD(class, "_ARCCompliantRetainRelease", objc_do_nothing, "v@:");
    ADD_METHOD(class, "retain", find_or("objc_retain_fast_np", arccheck_find("objc_retain")), "@@:");
    ADD_METHOD(class, "release", find_or("objc_release_fast_np", arccheck_find("objc_release")), "v@:");
    ADD_METHOD(class, "autorelease", arccheck_find("objc_autorelease"), "@@:");
    ADD_METHOD(class, "retainCount", find_or("object_getRetainCount_np", count_before), "Q@:");
    return class;
}

static id create_instance(Class class) {
    return class_createInstance(class, 0);
}

static void dispose(id self) {
    object_dispose(self);
}

static id tagged(uintptr_t payload) {
    return (id)(payload << TAG_BITS | TAG);
}

static void define_tagged_class(void) {
    Class class = objc.objc_allocateClassPair(NULL, "ArccheckTagged", 0);
    objc_add_copying(class);
    objc.objc_registerClassPair(class);
    if (!objc_registerSmallObjectClass_np(class, TAG))
        arccheck_refuse("libobjc2's first small-object tag is taken");
    objc_msg_lookup(tagged(0), objc.sel_registerName("copy"));
}

// Up to 1.8 the runtime insists on Foundation's pool class, and uses its own pools if that class has this method.
static void define_pool_class(void) {
    Class class = objc.objc_allocateClassPair(NULL, "NSAutoreleasePool", 0);
    if (class) {
        ADD_METHOD(class, "_ARCCompatibleAutoreleasePool", objc_do_nothing, "v@:");
        objc.objc_registerClassPair(class);
    }
}

// Foundation gives the block classes these methods.
static void define_block_classes(struct arccheck_adapter *adapter) {
    bool (*objc_create_block_classes_as_subclasses_of)(Class);
    REQUIRE(objc_create_block_classes_as_subclasses_of);
    Class class = objc.objc_allocateClassPair(NULL, "ArccheckBlock", 0);
    ADD_METHOD(class, "copy", adapter->block_copy, "@@:");
    ADD_METHOD(class, "retain", adapter->block_copy, "@@:");
    ADD_METHOD(class, "release", adapter->block_release, "v@:");
    objc.objc_registerClassPair(class);
    objc_create_block_classes_as_subclasses_of(class);
    // Foundation makes that call in a +load, after which the loader resolves the new classes. So does this question.
    Class (*class_getSuperclass)(Class);
    REQUIRE(class_getSuperclass);
    const char *const made[] = {"_NSConcreteStackBlock", "_NSConcreteGlobalBlock", "_NSConcreteMallocBlock"};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++)
        if (arccheck_find(made[i]))
            class_getSuperclass(arccheck_find(made[i]));
}

void gnustep_describe(struct arccheck_adapter *adapter) {
    static struct objc_dialect dialect = {.begin_base_class = begin_base_class,
                                          .allocate = create_instance,
                                          .dispose = dispose,
                                          .lacks_weak_methods = true};
    objc_bind(adapter);
    dialect.look_up = REQUIRE(objc_msg_lookup);
    REQUIRE(class_addIvar);
    REQUIRE(class_createInstance);
    REQUIRE(object_dispose);
    REQUIRE(_objc_weak_load);
    REQUIRE(objc_registerSmallObjectClass_np);

    if (!arccheck_find("object_getRetainCount_np"))
        define_pool_class();
    // libobjc2 loses what is autoreleased before the process's first push.
    adapter->pool_pop(adapter->pool_push());
    objc_define_classes(adapter, &dialect);
    // Without this function, an override has no way to reach the count.
    if (!arccheck_find("objc_retain_fast_np"))
        adapter->traits &= ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS | ARCCHECK_SUBCLASS | ARCCHECK_UNINITIALIZED;
    objc_define_immortals(adapter, false);
    objc_bind_blocks(adapter);
    if (adapter->stack_block)
        define_block_classes(adapter);
    define_tagged_class();
    adapter->tagged = tagged;
}
