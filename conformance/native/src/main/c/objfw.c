// ObjFW, either through OFObject, as its users meet it, or as the bare runtime of the versions that keep the count
// there.
#include "runtime.h"

static Class (*objc_lookUpClass)(const char *);
static IMP (*class_getMethodImplementation)(Class, SEL);
static id (*class_createInstance)(Class, size_t);
static id (*object_dispose)(id);
static bool (*_objc_rootTryRetain)(id);
static int (*objc_registerTaggedPointerClass)(Class);
static void (*objc_setTaggedPointerSecret)(uintptr_t);
static id (*objc_createTaggedPointer)(int, uintptr_t);

static SEL alloc, dealloc;
static IMP ofobject_dealloc;
static int tag;

static void do_nothing(void) {}

static bool yes(void) {
    return true;
}

static id return_self(id self) {
    return self;
}

// A tagged class says for itself that its instances are not counted, as ObjFW's own do.
static void finish_tagged_class(Class class) {
    REQUIRE(class_getMethodImplementation);
    REQUIRE(objc_registerTaggedPointerClass);
    REQUIRE(objc_setTaggedPointerSecret);
    REQUIRE(objc_createTaggedPointer);
    ADD_METHOD(class, "retain", return_self, "@@:");
    ADD_METHOD(class, "autorelease", return_self, "@@:");
    ADD_METHOD(class, "release", do_nothing, "v@:");
    ADD_METHOD(class, "allowsWeakReference", yes, "B@:");
    ADD_METHOD(class, "retainWeakReference", yes, "B@:");
    rt.objc_registerClassPair(class);
    // A message to a tagged pointer crashes if its class is not yet initialized. This look-up initializes it.
    class_getMethodImplementation(class, rt.sel_registerName("retain"));
    // OFObject picks a random secret, which would make each process hash these pointers differently.
    objc_setTaggedPointerSecret(0);
    if ((tag = objc_registerTaggedPointerClass(class)) < 0)
        fail("ObjFW has no tag left for the driver's class");
}

static id tagged(uintptr_t payload) {
    return objc_createTaggedPointer(tag, payload);
}

static bool has_ofobject(void) {
    *(void **)&objc_lookUpClass = runtime_find("objc_lookUpClass");
    return objc_lookUpClass && objc_lookUpClass("OFObject");
}

static Class begin_ofobject_subclass(const char *name, size_t extra) {
    REQUIRE(class_getMethodImplementation);
    Class ofobject = objc_lookUpClass("OFObject");
    alloc = rt.sel_registerName("alloc");
    dealloc = rt.sel_registerName("dealloc");
    ofobject_dealloc = class_getMethodImplementation(ofobject, dealloc);
    return rt.objc_allocateClassPair(ofobject, name, extra);
}

static id send_alloc(Class class) {
    return ((id(*)(Class, SEL))rt.objc_msg_lookup((id) class, alloc))(class, alloc);
}

static void send_super_dealloc(id self) {
    ((void (*)(id, SEL))ofobject_dealloc)(self, dealloc);
}

const struct adapter objfw_ofobject = {
    .name = "ObjFW",
    .recognises = has_ofobject,
    .begin_base_class = begin_ofobject_subclass,
    .allocate = send_alloc,
    .dispose = send_super_dealloc,
    .finish_tagged_class = finish_tagged_class,
    .tagged = tagged,
};

static bool counts_in_runtime(void) {
    return runtime_find("_objc_rootTryRetain") != NULL;
}

// The three methods answer as OFObject's do in these versions.
static Class begin_root_class(const char *name, size_t extra) {
    REQUIRE(class_createInstance);
    REQUIRE(object_dispose);
    REQUIRE(_objc_rootTryRetain);
    Class class = rt.objc_allocateClassPair(NULL, name, sizeof(Class) + extra);
    ADD_METHOD(class, "_usesRuntimeRR", do_nothing, "v@:");
    ADD_METHOD(class, "allowsWeakReference", yes, "B@:");
    ADD_METHOD(class, "retainWeakReference", _objc_rootTryRetain, "B@:");
    return class;
}

static id create_instance(Class class) {
    return class_createInstance(class, 0);
}

static void dispose(id self) {
    object_dispose(self);
}

const struct adapter objfw_runtime = {
    .name = "ObjFW runtime",
    .recognises = counts_in_runtime,
    .begin_base_class = begin_root_class,
    .allocate = create_instance,
    .dispose = dispose,
    .finish_tagged_class = finish_tagged_class,
    .tagged = tagged,
};
