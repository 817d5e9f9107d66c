// ObjFW, either through OFObject, as its users meet it, or as the bare runtime of the versions that keep the count
// there.
#include "objc.h"

static IMP (*objc_msg_lookup)(id, SEL);
static Class (*objc_lookUpClass)(const char *);
static id (*class_createInstance)(Class, size_t);
static id (*object_dispose)(id);
static id (*objc_createTaggedPointer)(int, uintptr_t);

static SEL alloc_selector, dealloc_selector;
static IMP ofobject_dealloc;
static int tag;

static id tagged(uintptr_t payload) {
    return objc_createTaggedPointer(tag, payload);
}

// A tagged class says for itself that its instances are not counted, as ObjFW's own do.
static void define_tagged_class(void) {
    int (*objc_registerTaggedPointerClass)(Class);
    void (*objc_setTaggedPointerSecret)(uintptr_t);
    REQUIRE(objc_registerTaggedPointerClass);
    REQUIRE(objc_setTaggedPointerSecret);
    REQUIRE(objc_createTaggedPointer);
    Class class = objc.objc_allocateClassPair(NULL, "ArccheckTagged", 0);
    objc_add_copying(class);
    ADD_METHOD(class, "retain", objc_self, "@@:");
    ADD_METHOD(class, "autorelease", objc_self, "@@:");
    ADD_METHOD(class, "release", objc_do_nothing, "v@:");
    ADD_METHOD(class, "allowsWeakReference", objc_yes, "B@:");
    ADD_METHOD(class, "retainWeakReference", objc_yes, "B@:");
    objc.objc_registerClassPair(class);
    // A message to a tagged pointer crashes if its class is not yet initialized. This look-up initializes it.
    objc.class_getMethodImplementation(class, objc.sel_registerName("retain"));
    // OFObject picks a random secret, which would make each process hash these pointers differently.
    objc_setTaggedPointerSecret(0);
    if ((tag = objc_registerTaggedPointerClass(class)) < 0)
        arccheck_refuse("ObjFW has no tag left for the driver's class");
    objc_msg_lookup(tagged(0), objc.sel_registerName("copy"));
}

static void describe(struct arccheck_adapter *adapter, struct objc_dialect *dialect) {
    objc_bind(adapter);
    dialect->look_up = REQUIRE(objc_msg_lookup);
    objc_define_classes(adapter, dialect);
    define_tagged_class();
    adapter->tagged = tagged;
}

static Class begin_ofobject_subclass(const char *name, size_t extra) {
    REQUIRE(objc_lookUpClass);
    Class ofobject = objc_lookUpClass("OFObject");
    alloc_selector = objc.sel_registerName("alloc");
    dealloc_selector = objc.sel_registerName("dealloc");
    ofobject_dealloc = objc.class_getMethodImplementation(ofobject, dealloc_selector);
    return objc.objc_allocateClassPair(ofobject, name, extra);
}

static id send_alloc(Class class) {
    return ((id(*)(Class, SEL))objc_msg_lookup(class, alloc_selector))(class, alloc_selector);
}

static void send_super_dealloc(id self) {
    ((void (*)(id, SEL))ofobject_dealloc)(self, dealloc_selector);
}

void objfw_describe(struct arccheck_adapter *adapter) {
    static struct objc_dialect dialect = {
        .begin_base_class = begin_ofobject_subclass, .allocate = send_alloc, .dispose = send_super_dealloc};
    describe(adapter, &dialect);
    objc_define_immortals(adapter, true);
    objc_bind_blocks(adapter);
}

// The methods answer as OFObject's do in these versions.
static Class begin_root_class(const char *name, size_t extra) {
    Class class = objc.objc_allocateClassPair(NULL, name, sizeof(Class) + extra);
    ADD_METHOD(class, "_usesRuntimeRR", objc_do_nothing, "v@:");
    ADD_METHOD(class, "retain", arccheck_require("_objc_rootRetain"), "@@:");
    ADD_METHOD(class, "release", arccheck_require("_objc_rootRelease"), "v@:");
    ADD_METHOD(class, "autorelease", arccheck_require("_objc_rootAutorelease"), "@@:");
    ADD_METHOD(class, "allowsWeakReference", objc_yes, "B@:");
    ADD_METHOD(class, "retainWeakReference", arccheck_require("_objc_rootTryRetain"), "B@:");
    return class;
}

static id create_instance(Class class) {
    return class_createInstance(class, 0);
}

static void dispose(id self) {
    object_dispose(self);
}

void objfw_runtime_describe(struct arccheck_adapter *adapter) {
    static struct objc_dialect dialect = {
        .begin_base_class = begin_root_class, .allocate = create_instance, .dispose = dispose};
    REQUIRE(class_createInstance);
    REQUIRE(object_dispose);
    describe(adapter, &dialect);
}
