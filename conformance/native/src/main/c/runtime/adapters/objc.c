#include "objc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    IVARS = ARCCHECK_UNRETAINED_IVAR + 1,
    ALL_OVERRIDES = ARCCHECK_CUSTOM | ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD,
    ONE_OVERRIDE = ARCCHECK_CUSTOM_RETAIN | ARCCHECK_CUSTOM_RELEASE | ARCCHECK_CUSTOM_AUTORELEASE,
    OVERRIDES = ALL_OVERRIDES | ONE_OVERRIDE,
};

struct objc_functions objc;

static struct arccheck_adapter entry;
static const struct objc_dialect *dialect;
static Class classes[ARCCHECK_UNINITIALIZED];
static size_t ivars_offset;

void objc_do_nothing(void) {}

bool objc_yes(void) {
    return true;
}

id objc_self(id self) {
    return self;
}

void objc_bind(struct arccheck_adapter *adapter) {
#define FUNCTION(name)                                                                                                 \
    { #name, &objc.name, true }
    const struct {
        const char *symbol;
        void *pointer;
        bool required;
    } exports[] = {
        {"objc_retain", &adapter->retain, true},
        {"objc_release", &adapter->release, true},
        {"objc_storeStrong", &adapter->store_strong, true},
        {"objc_initWeak", &adapter->weak_init, true},
        {"objc_storeWeak", &adapter->weak_store, true},
        {"objc_loadWeak", &adapter->weak_load_autoreleased, true},
        {"objc_loadWeakRetained", &adapter->weak_load, true},
        {"objc_copyWeak", &adapter->weak_copy, true},
        {"objc_moveWeak", &adapter->weak_move, true},
        {"objc_destroyWeak", &adapter->weak_destroy, true},
        {"objc_initWeakOrNil", &adapter->weak_init_or_nil, false},
        {"objc_storeWeakOrNil", &adapter->weak_store_or_nil, false},
        {"objc_autoreleasePoolPush", &adapter->pool_push, true},
        {"objc_autoreleasePoolPop", &adapter->pool_pop, true},
        {"objc_autorelease", &adapter->autorelease, true},
        {"objc_retainAutorelease", &adapter->retain_autorelease, true},
        {"objc_autoreleaseReturnValue", &adapter->autorelease_return_value, true},
        {"objc_retainAutoreleaseReturnValue", &adapter->retain_autorelease_return_value, true},
        {"objc_retainAutoreleasedReturnValue", &adapter->retain_autoreleased_return_value, true},
        {"objc_unsafeClaimAutoreleasedReturnValue", &adapter->unsafe_claim_autoreleased_return_value, false},
        {"objc_setAssociatedObject", &adapter->associate, false},
        {"objc_getAssociatedObject", &adapter->associated, false},
        {"objc_removeAssociatedObjects", &adapter->remove_associations, false},
        FUNCTION(objc_allocateClassPair),
        FUNCTION(objc_registerClassPair),
        FUNCTION(class_addMethod),
        FUNCTION(class_getInstanceSize),
        FUNCTION(class_getMethodImplementation),
        FUNCTION(sel_registerName),
    };
    char reason[2048] = "it is not an ARC runtime that arccheck can drive. These symbols are missing:";
    size_t length = strlen(reason);
    for (size_t i = 0; i < sizeof exports / sizeof *exports; i++)
        if (!(*(void **)exports[i].pointer = arccheck_find(exports[i].symbol)) && exports[i].required)
            strcat(strcat(reason, " "), exports[i].symbol);
    if (reason[length])
        arccheck_refuse(reason);
    entry = *adapter;
}

static void **ivar(id object, enum arccheck_ivar which) {
    return (void **)((char *)object + ivars_offset) + which;
}

static void dealloc(id self) {
    arccheck_dealloc(self);
    dialect->dispose(self);
}

static id copy(id self) {
    arccheck_sent(ARCCHECK_SENT_COPY, self);
    return entry.retain(self);
}

void objc_add_copying(Class class) {
    ADD_METHOD(class, "copy", copy, "@@:");
    ADD_METHOD(class, "copyWithZone:", copy, "@@:^v");
}

static void destruct(id self) {
    arccheck_sent(ARCCHECK_SENT_DESTRUCT, self);
}

static void destruct_ivars(id self) {
    destruct(self);
    entry.weak_destroy(ivar(self, ARCCHECK_WEAK_IVAR));
    entry.store_strong(ivar(self, ARCCHECK_STRONG_IVAR), NULL);
}

static void destruct_subclass(id self) {
    arccheck_sent(ARCCHECK_SENT_DESTRUCT_SUBCLASS, self);
}

// Each override reports its message, and calls super.

static struct {
    id (*retain)(id, SEL), (*autorelease)(id, SEL);
    void (*release)(id, SEL);
    bool (*allowsWeakReference)(id, SEL), (*retainWeakReference)(id, SEL);
} super;

static id retain(id self, SEL selector) {
    arccheck_sent(ARCCHECK_SENT_RETAIN, self);
    return super.retain(self, selector);
}

static void release(id self, SEL selector) {
    arccheck_sent(ARCCHECK_SENT_RELEASE, self);
    super.release(self, selector);
}

static id autorelease(id self, SEL selector) {
    arccheck_sent(ARCCHECK_SENT_AUTORELEASE, self);
    return super.autorelease(self, selector);
}

static bool refuse_weak(id self) {
    arccheck_sent(ARCCHECK_SENT_ALLOWS_WEAK_REFERENCE, self);
    return false;
}

static bool allowsWeakReference(id self, SEL selector) {
    refuse_weak(self);
    return super.allowsWeakReference(self, selector);
}

static bool refuse_load(id self) {
    arccheck_sent(ARCCHECK_SENT_RETAIN_WEAK_REFERENCE, self);
    return false;
}

static bool retainWeakReference(id self, SEL selector) {
    refuse_load(self);
    return super.retainWeakReference(self, selector);
}

#define OVERRIDE(class, name, function, types)                                                                         \
    *(IMP *)&super.name = objc.class_getMethodImplementation(classes[0], objc.sel_registerName(#name)),                \
          ADD_METHOD(class, #name, (function), types)

static void add_overrides(Class class, unsigned traits) {
    if (traits & (ALL_OVERRIDES | ARCCHECK_CUSTOM_RETAIN))
        OVERRIDE(class, retain, retain, "@@:");
    if (traits & (ALL_OVERRIDES | ARCCHECK_CUSTOM_RELEASE))
        OVERRIDE(class, release, release, "v@:");
    if (traits & (ALL_OVERRIDES | ARCCHECK_CUSTOM_AUTORELEASE))
        OVERRIDE(class, autorelease, autorelease, "@@:");
    if (traits & ONE_OVERRIDE || dialect->lacks_weak_methods)
        return;
    OVERRIDE(class, allowsWeakReference, traits & ARCCHECK_REFUSES_WEAK ? (IMP)refuse_weak : (IMP)allowsWeakReference,
             "B@:");
    OVERRIDE(class, retainWeakReference, traits & ARCCHECK_REFUSES_LOAD ? (IMP)refuse_load : (IMP)retainWeakReference,
             "B@:");
}

// Until a class has been sent a message, ObjFW stores nil for a weak reference to one of its instances.
static Class initialized(Class class) {
    id object = dialect->allocate(class);
    dialect->look_up(object, objc.sel_registerName("copy"));
    entry.release(object);
    return class;
}

// The traits that the last class of a chain adds. Each other class of the chain has some of the rest.
static unsigned own_traits(unsigned traits) {
    const unsigned layers[] = {ARCCHECK_UNINITIALIZED, ARCCHECK_SUBCLASS, OVERRIDES,
                               ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS | ARCCHECK_FORBIDS_ASSOCIATIONS};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        if (traits & layers[i])
            return traits & layers[i];
    return traits;
}

static const char *new_name(void) {
    static unsigned serial;
    char *name = malloc(32);
    snprintf(name, 32, "ArccheckClass%u", ++serial);
    return name;
}

static void *define_class(unsigned traits) {
    if (traits < ARCCHECK_UNINITIALIZED && classes[traits])
        return classes[traits];
    unsigned own = own_traits(traits);
    Class superclass = define_class(traits & ~own);
    const char *name = new_name();

    Class class =
        dialect->subclass ? dialect->subclass(superclass, name, own) : objc.objc_allocateClassPair(superclass, name, 0);
    if (own & (ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS))
        ADD_METHOD(class, ".cxx_destruct", (own & ARCCHECK_IVARS ? destruct_ivars : destruct), "v@:");
    if (own & OVERRIDES)
        add_overrides(class, own);
    if (own & ARCCHECK_SUBCLASS)
        ADD_METHOD(class, ".cxx_destruct", destruct_subclass, "v@:");
    if (own & ARCCHECK_UNINITIALIZED)
        ADD_METHOD(*(Class *)class, "initialize", arccheck_initialize, "v@:");
    if (!dialect->subclass)
        objc.objc_registerClassPair(class);
    return own & ARCCHECK_UNINITIALIZED ? class : (classes[traits] = initialized(class));
}

static id allocate_instance(void *class) {
    return dialect->allocate(class);
}

static id allocate(void) {
    return dialect->allocate(classes[0]);
}

void objc_define_classes(struct arccheck_adapter *adapter, const struct objc_dialect *new_dialect) {
    dialect = new_dialect;
    Class base = dialect->begin_base_class("ArccheckObject", IVARS * sizeof(id));
    ADD_METHOD(base, "dealloc", dealloc, "v@:");
    objc_add_copying(base);
    objc.objc_registerClassPair(base);
    ivars_offset = objc.class_getInstanceSize(base) - IVARS * sizeof(id);
    classes[0] = initialized(base);

    adapter->allocate = allocate;
    adapter->traits |= ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS | ARCCHECK_SUBCLASS | ARCCHECK_CUSTOM | ONE_OVERRIDE |
                       ARCCHECK_UNINITIALIZED;
    adapter->define_class = define_class;
    adapter->allocate_instance = allocate_instance;
    adapter->ivar = ivar;
    objc_bind_properties(adapter, (ptrdiff_t)ivars_offset);
}

static Class literal_class, class_of_classes;

static uintptr_t endless_count(void) {
    return UINTPTR_MAX;
}

static bool no(void) {
    return false;
}

// As a constant string has them, and as a root class has for class objects.
static void add_immortal_methods(Class class) {
    objc_add_copying(class);
    ADD_METHOD(class, "retain", objc_self, "@@:");
    ADD_METHOD(class, "release", objc_do_nothing, "v@:");
    ADD_METHOD(class, "retainCount", endless_count, "Q@:");
    ADD_METHOD(class, "_tryRetain", objc_yes, "B@:");
    ADD_METHOD(class, "_isDeallocating", no, "B@:");
    ADD_METHOD(class, "retainWeakReference", objc_yes, "B@:");
}

static id literal(void) {
    return dialect->allocate(literal_class);
}

// It has not been sent a message.
static id class_object(void) {
    Class class = objc.objc_allocateClassPair(class_of_classes, new_name(), 0);
    objc.objc_registerClassPair(class);
    return class;
}

void objc_define_immortals(struct arccheck_adapter *adapter, bool root_serves_classes) {
    literal_class = objc.objc_allocateClassPair(classes[0], "ArccheckLiteral", 0);
    add_immortal_methods(literal_class);
    objc.objc_registerClassPair(literal_class);
    initialized(literal_class);
    adapter->literal = literal;

    class_of_classes = objc.objc_allocateClassPair(classes[0], "ArccheckValue", 0);
    (root_serves_classes ? objc_add_copying : add_immortal_methods)(*(Class *)class_of_classes);
    objc.objc_registerClassPair(class_of_classes);
    adapter->class_object = class_object;
}
