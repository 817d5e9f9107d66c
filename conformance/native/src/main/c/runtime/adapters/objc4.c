// Apple's objc4. A release that the model knows is compared with it exactly.
#include "objc4.h"

#include <stdlib.h>
#include <string.h>

static Class (*objc_getClass)(const char *);
static Class (*object_getClass)(id);
static Class (*object_setClass)(id, Class);
static Class (*objc_readClassPair)(Class, const void *);
static bool (*class_addIvar)(Class, const char *, size_t, uint8_t, const char *);
static id (*class_createInstance)(Class, size_t);
static id (*objc_msgSend)(id, SEL);

static Class root;
static SEL retainCount, tryRetain, isDeallocating;

enum { TAG = 6, LOG2_POINTER_ALIGNMENT = 3 };

static Class begin_base_class(const char *name, size_t extra) {
    Class class = objc.objc_allocateClassPair(root, name, 0);
    class_addIvar(class, "extra", extra, LOG2_POINTER_ALIGNMENT, "?");
    return class;
}

// No public call sets these flags, so a class is laid out as a compiler does it.
static Class subclass(Class superclass, const char *name, unsigned traits) {
    enum { META = 1, HAS_CXX_STRUCTORS = 4, HAS_CXX_DTOR_ONLY = 0x100, FORBIDS_ASSOCIATED_OBJECTS = 0x400 };
    struct half {
        void *isa, *superclass, *cache, *vtable, *data;
        struct {
            uint32_t flags, start, size, reserved;
            const void *layout, *name, *methods, *protocols, *ivars, *weak_layout, *properties;
        } read_only;
    } *class = calloc(2, sizeof *class), *meta = class + 1;
    static const uint32_t image_info[2];

    // The runtime gives a raw isa to the first class of this name, and to its subclasses.
    if (traits & ARCCHECK_RAW)
        name = "OS_object";
    bool destructs = traits & (ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS | ARCCHECK_SUBCLASS);
    uint32_t flags = (destructs ? HAS_CXX_STRUCTORS | HAS_CXX_DTOR_ONLY : 0) |
                     (traits & ARCCHECK_FORBIDS_ASSOCIATIONS ? FORBIDS_ASSOCIATED_OBJECTS : 0);
    uint32_t size = (uint32_t)objc.class_getInstanceSize(superclass), class_size = offsetof(struct half, read_only);
    void *cache = arccheck_require("_objc_empty_cache");
    *class = (struct half){meta, superclass,        cache,
                           NULL, &class->read_only, {.flags = flags, .start = size, .size = size, .name = name}};
    *meta = (struct half){object_getClass(root),
                          object_getClass(superclass),
                          cache,
                          NULL,
                          &meta->read_only,
                          {.flags = META, .start = class_size, .size = class_size, .name = name}};
    objc_readClassPair((Class) class, image_info);
    // This makes the runtime realize it, and sends no +initialize.
    return objc_getClass(name);
}

static id create_instance(Class class) {
    return class_createInstance(class, 0);
}

static IMP look_up(id object, SEL selector) {
    return objc.class_getMethodImplementation(object_getClass(object), selector);
}

static void set_class(id object, void *class) {
    object_setClass(object, class);
}

static uintptr_t retain_count(id object) {
    return (uintptr_t)objc_msgSend(object, retainCount);
}

static bool try_retain(id object) {
    return (uint8_t)(uintptr_t)objc_msgSend(object, tryRetain);
}

static bool is_deallocating(id object) {
    return (uint8_t)(uintptr_t)objc_msgSend(object, isDeallocating);
}

// Only arm64 has it. There the flag is the top bit, and the tags are shuffled in each process.
static uint8_t *tag_permutation;

static id tagged(uintptr_t payload) {
    return (id)(tag_permutation ? ~(UINTPTR_MAX >> 1) | payload << 3 | TAG : payload << 4 | TAG << 1 | 1);
}

static void define_tagged_class(struct arccheck_adapter *adapter) {
    uintptr_t flag = *(uintptr_t *)arccheck_require("objc_debug_taggedpointer_mask");
    tag_permutation = flag == 1 ? NULL : arccheck_find("objc_debug_tag60_permutations");
    if (flag != 1 && !tag_permutation)
        return;
    void (*_objc_registerTaggedPointerClass)(uint16_t, Class);
    REQUIRE(_objc_registerTaggedPointerClass);
    // A random one would make each process hash these pointers differently.
    *(uintptr_t *)arccheck_require("objc_debug_taggedpointer_obfuscator") = 0;
    for (uint8_t tag = 0; tag_permutation && tag < 8; tag++)
        tag_permutation[tag] = tag;
    Class class = objc.objc_allocateClassPair(root, "ArccheckTagged", 0);
    objc_add_copying(class);
    objc.objc_registerClassPair(class);
    objc.class_getMethodImplementation(class, retainCount);
    _objc_registerTaggedPointerClass(TAG, class);
    adapter->tagged = tagged;
}

static enum arccheck_warning warning_in_line(const char *line) {
    return strstr(line, "overreleased while already deallocating") ? ARCCHECK_OVERRELEASE
           : strstr(line, OBJC4_NOT_REGISTERED)                    ? ARCCHECK_WEAK_NOT_REGISTERED
           : strstr(line, "objc_weak_error")                       ? ARCCHECK_WEAK_ERROR
                                                                   : ARCCHECK_NO_WARNING;
}

static void *(*new_class_object)(void);

static void *initialized_class_object(void) {
    Class class = new_class_object();
    look_up(class, retainCount);
    return class;
}

static void claim_release(struct arccheck_adapter *adapter) {
    objc4_bind_returns(adapter);
    adapter->objc4 = adapter->paired_return ? objc4_release() : NULL;
    // Where autorelease parks, it does so for a class only once that has been sent a message, and the model takes it to
    // have been.
    if (adapter->objc4 && adapter->marked_return) {
        new_class_object = adapter->class_object;
        adapter->class_object = initialized_class_object;
    }
}

void objc4_describe(struct arccheck_adapter *adapter) {
    static struct objc_dialect dialect = {
        .begin_base_class = begin_base_class, .subclass = subclass, .allocate = create_instance, .look_up = look_up};
    objc_bind(adapter);
    BIND(dialect.dispose, "_objc_rootDealloc");
    REQUIRE(objc_getClass);
    REQUIRE(object_getClass);
    REQUIRE(object_setClass);
    REQUIRE(objc_readClassPair);
    REQUIRE(class_addIvar);
    REQUIRE(class_createInstance);
    REQUIRE(objc_msgSend);
    if (!(root = objc_getClass("NSObject")))
        arccheck_refuse("it looks like objc4, but has no NSObject; does it initialize itself when it is loaded?");
    retainCount = objc.sel_registerName("retainCount");
    tryRetain = objc.sel_registerName("_tryRetain");
    isDeallocating = objc.sel_registerName("_isDeallocating");

    // The runtime calls those two only with a stripe locked, and no export takes that lock.
    adapter->deviations = ARCCHECK_ABORTS_ON_DYING_STORE | ARCCHECK_NO_RACING_TRY_RETAIN;
    adapter->traits = ARCCHECK_RAW | ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD | ARCCHECK_FORBIDS_ASSOCIATIONS;
    objc_define_classes(adapter, &dialect);
    objc_define_immortals(adapter, true);
    define_tagged_class(adapter);
    adapter->set_class = set_class;
    adapter->exit_thread = arccheck_destroy_thread_keys;
    adapter->slots_hold_pointers = true;
    adapter->warning_in_line = warning_in_line;
    adapter->retain_count = retain_count;
    adapter->try_retain = try_retain;
    adapter->is_deallocating = is_deallocating;
    claim_release(adapter);
}
