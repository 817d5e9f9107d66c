// GNUstep's libobjc2, without Foundation.
#include "runtime.h"

static bool (*class_addIvar)(Class, const char *, size_t, uint8_t, const char *);
static id (*class_createInstance)(Class, size_t);
static id (*object_dispose)(id);
static size_t (*object_getRetainCount_np)(id);
static id (**_objc_weak_load)(id);
static bool (*objc_registerSmallObjectClass_np)(Class, uintptr_t);

static SEL retainCount;

enum { TAG = 1, TAG_BITS = 3, LOG2_POINTER_ALIGNMENT = 3 };

static bool recognises(void) {
    return runtime_find("objc_delete_weak_refs") != NULL;
}

static void do_nothing(void) {}

// It has to send a message, as NSObject's hook does: that is what puts the object back on the fast path, where the
// retain that follows can refuse an object that has begun to die.
static id unless_deallocating(id object) {
    size_t (*method)(id, SEL) = (size_t(*)(id, SEL))rt.objc_msg_lookup(object, retainCount);
    return method(object, retainCount) > 0 ? object : NULL;
}

// The methods and the hook are the glue that Foundation's NSObject provides. Each hands straight back to the runtime,
// which uses them for an object that is off its fast path, as one is for a while after its first association.
static Class begin_base_class(const char *name, size_t extra) {
    REQUIRE(class_addIvar);
    REQUIRE(class_createInstance);
    REQUIRE(object_dispose);
    REQUIRE(object_getRetainCount_np);
    REQUIRE(_objc_weak_load);
    retainCount = rt.sel_registerName("retainCount");
    *_objc_weak_load = unless_deallocating;

    Class class = rt.objc_allocateClassPair(NULL, name, 0);
    class_addIvar(class, "isa", sizeof(Class), LOG2_POINTER_ALIGNMENT, "#");
    class_addIvar(class, "extra", extra, LOG2_POINTER_ALIGNMENT, "?");
    ADD_METHOD(class, "_ARCCompliantRetainRelease", do_nothing, "v@:");
    ADD_METHOD(class, "retain", runtime_require("objc_retain_fast_np"), "@@:");
    ADD_METHOD(class, "release", runtime_require("objc_release_fast_np"), "v@:");
    ADD_METHOD(class, "retainCount", object_getRetainCount_np, "Q@:");
    return class;
}

static id allocate(Class class) {
    return class_createInstance(class, 0);
}

static void dispose(id self) {
    object_dispose(self);
}

static void finish_tagged_class(Class class) {
    REQUIRE(objc_registerSmallObjectClass_np);
    rt.objc_registerClassPair(class);
    if (!objc_registerSmallObjectClass_np(class, TAG))
        fail("libobjc2's small-object tag %d is taken", TAG);
}

static id tagged(uintptr_t payload) {
    return (id)(payload << TAG_BITS | TAG);
}

const struct adapter gnustep = {
    .name = "GNUstep libobjc2",
    .recognises = recognises,
    .begin_base_class = begin_base_class,
    .allocate = allocate,
    .dispose = dispose,
    .finish_tagged_class = finish_tagged_class,
    .tagged = tagged,
};
