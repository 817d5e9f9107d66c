// Apple's objc4, built for Linux. A release that the model knows is compared with it exactly.
#include "objc.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Class (*objc_getClass)(const char *);
static Class (*object_getClass)(id);
static Class (*object_setClass)(id, Class);
static Class (*objc_readClassPair)(Class, const void *);
static bool (*class_addIvar)(Class, const char *, size_t, uint8_t, const char *);
static id (*class_createInstance)(Class, size_t);
static id (*objc_msgSend)(id, SEL);

static struct arccheck_adapter entry;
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

static id tagged(uintptr_t payload) {
    return (id)(payload << 4 | TAG << 1 | 1);
}

static void define_tagged_class(struct arccheck_adapter *adapter) {
    if (*(uintptr_t *)arccheck_require("objc_debug_taggedpointer_mask") != 1)
        return;
    void (*_objc_registerTaggedPointerClass)(uint16_t, Class);
    REQUIRE(_objc_registerTaggedPointerClass);
    // A random one would make each process hash these pointers differently.
    *(uintptr_t *)arccheck_require("objc_debug_taggedpointer_obfuscator") = 0;
    Class class = objc.objc_allocateClassPair(root, "ArccheckTagged", 0);
    objc_add_copying(class);
    objc.objc_registerClassPair(class);
    objc.class_getMethodImplementation(class, retainCount);
    _objc_registerTaggedPointerClass(TAG, class);
    adapter->tagged = tagged;
}

static const char not_registered[] = "in the weak references table";

static enum arccheck_warning warning_in_line(const char *line) {
    return strstr(line, "overreleased while already deallocating") ? ARCCHECK_OVERRELEASE
           : strstr(line, not_registered)                          ? ARCCHECK_WEAK_NOT_REGISTERED
           : strstr(line, "objc_weak_error")                       ? ARCCHECK_WEAK_ERROR
                                                                   : ARCCHECK_NO_WARNING;
}

#ifdef __x86_64__

// The callee skips the pool only if it returns to exactly these instructions, which lead to an accepting call.
__attribute__((used)) static id (*keeping_call)(id), (*claiming_call)(id);
__attribute__((visibility("hidden"))) id arccheck_keep_result(id, id (*callee)(id)),
    arccheck_claim_result(id, id (*callee)(id));
#define CALL_SEQUENCE(name, target)                                                                                    \
    __asm__(".pushsection .text\n" #name ":\n.cfi_startproc\n push %rax\n.cfi_adjust_cfa_offset 8\n call *%rsi\n"      \
            ".byte 0x48, 0x89, 0xc7\n call 1f\n pop %rcx\n ret\n.cfi_endproc\n1: jmp *" #target "(%rip)\n.popsection")
CALL_SEQUENCE(arccheck_keep_result, keeping_call);
CALL_SEQUENCE(arccheck_claim_result, claiming_call);

static id paired_return(id object, bool callee_retains, bool caller_keeps) {
    return (caller_keeps ? arccheck_keep_result : arccheck_claim_result)(
        object, callee_retains ? entry.retain_autorelease_return_value : entry.autorelease_return_value);
}

static bool library_has_text(const char *symbol, const char *text) {
    Dl_info library;
    FILE *file = dladdr(arccheck_find(symbol), &library) ? fopen(library.dli_fname, "r") : NULL;
    if (!file)
        return false;
    char *string = NULL;
    bool found = false;
    for (size_t capacity = 0; !found && getdelim(&string, &capacity, '\0', file) > 0;)
        found = strstr(string, text);
    free(string);
    fclose(file);
    return found;
}

// The library does not say which release it is. By its exports, one from 779.1 to 787.1 is taken for the first. One
// from 950 on is taken for 951.1; it has the exports of 940.4, and differs by a message that the model expects. Any
// other is checked at the arc level.
static const char *release_of_objc4(void) {
    if (arccheck_find("_objc_supportsLazyRealization"))
        return library_has_text("objc_loadWeakRetained", not_registered) ? "951.1:x86_64" : NULL;
    return arccheck_find("objc_addLoadImageFunc") && !arccheck_find("_objc_has_weak_formation_callout") ? "779.1:x86_64"
                                                                                                        : NULL;
}

static void claim_release(struct arccheck_adapter *adapter) {
    keeping_call = adapter->retain_autoreleased_return_value;
    claiming_call = adapter->unsafe_claim_autoreleased_return_value;
    adapter->paired_return = paired_return;
    adapter->objc4 = release_of_objc4();
}

#else

static void claim_release(struct arccheck_adapter *adapter) {
    (void)adapter;
}

#endif

void objc4_describe(struct arccheck_adapter *adapter) {
    static struct objc_dialect dialect = {
        .begin_base_class = begin_base_class, .subclass = subclass, .allocate = create_instance, .look_up = look_up};
    objc_bind(adapter);
    entry = *adapter;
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
