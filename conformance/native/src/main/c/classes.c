#include "classes.h"

#include "heap.h"

const struct observer *observer;

static Class classes[TRAIT_SETS];
static size_t ivars_offset;

id *classes_ivar(id object, enum ivar ivar) {
    return (id *)((char *)object + ivars_offset) + ivar;
}

static void dealloc(id self) {
    observer->dealloc(self);
    adapter->dispose(self);
}

// As for an immutable class.
static id copy(id self) {
    observer->sent("copy", self);
    return rt.objc_retain(self);
}

static void destruct(id self) {
    observer->sent("destruct", self);
}

static void destruct_ivars(id self) {
    destruct(self);
    rt.objc_destroyWeak(classes_ivar(self, IVAR_WEAK));
    rt.objc_storeStrong(classes_ivar(self, IVAR_STRONG), NULL);
}

static void destruct_subclass(id self) {
    observer->sent("destructSubclass", self);
}

static Class subclass(Class superclass, const char *name, void (*destructor)(id)) {
    Class class = rt.objc_allocateClassPair(superclass, name, 0);
    ADD_METHOD(class, ".cxx_destruct", destructor, "v@:");
    rt.objc_registerClassPair(class);
    return class;
}

void classes_define(void) {
    Class base = adapter->begin_base_class("ArccheckObject", IVAR_COUNT * sizeof(id));
    ADD_METHOD(base, "dealloc", dealloc, "v@:");
    ADD_METHOD(base, "copy", copy, "@@:");
    rt.objc_registerClassPair(base);
    ivars_offset = rt.class_getInstanceSize(base) - IVAR_COUNT * sizeof(id);

    classes[0] = base;
    classes[TRAIT_DESTRUCTOR] = subclass(base, "ArccheckDestructor", destruct);
    classes[TRAIT_IVARS] = classes[TRAIT_IVARS | TRAIT_DESTRUCTOR] = subclass(base, "ArccheckIvars", destruct_ivars);
    for (unsigned traits = 0; traits < TRAIT_SUBCLASS; traits++) {
        static char names[TRAIT_SUBCLASS][32];
        snprintf(names[traits], sizeof names[traits], "ArccheckSubclass%u", traits);
        classes[traits | TRAIT_SUBCLASS] = subclass(classes[traits], names[traits], destruct_subclass);
    }

    Class tagged = rt.objc_allocateClassPair(NULL, "ArccheckTagged", 0);
    ADD_METHOD(tagged, "copy", copy, "@@:");
    adapter->finish_tagged_class(tagged);
}

id classes_allocate(unsigned traits) {
    static size_t block_size[TRAIT_SETS];
    heap_begin_object(block_size[traits]);
    id object = adapter->allocate(classes[traits]);
    block_size[traits] = heap_end_object(object);
    return object;
}
