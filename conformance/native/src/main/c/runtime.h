// The library under test: its entry points, and an adapter for what differs between runtimes.
#pragma once

#include "support.h"

typedef struct objc_object *id;
typedef struct objc_class *Class;
typedef const struct objc_selector *SEL;
typedef void (*IMP)(void);

// Each is named as the library exports it, and says whether the library must have it.
// clang-format off
#define ENTRY_POINTS(X) \
    X(true, id, objc_retain, (id)) \
    X(true, void, objc_release, (id)) \
    X(true, id, objc_autorelease, (id)) \
    X(true, id, objc_retainAutorelease, (id)) \
    X(true, id, objc_autoreleaseReturnValue, (id)) \
    X(true, id, objc_retainAutoreleaseReturnValue, (id)) \
    X(true, id, objc_retainAutoreleasedReturnValue, (id)) \
    X(true, void, objc_storeStrong, (id *, id)) \
    X(true, id, objc_initWeak, (id *, id)) \
    X(true, id, objc_storeWeak, (id *, id)) \
    X(true, id, objc_loadWeak, (id *)) \
    X(true, id, objc_loadWeakRetained, (id *)) \
    X(true, void, objc_copyWeak, (id *, id *)) \
    X(true, void, objc_moveWeak, (id *, id *)) \
    X(true, void, objc_destroyWeak, (id *)) \
    X(true, void *, objc_autoreleasePoolPush, (void)) \
    X(true, void, objc_autoreleasePoolPop, (void *)) \
    X(true, void, objc_setAssociatedObject, (id, const void *, id, uintptr_t)) \
    X(true, id, objc_getAssociatedObject, (id, const void *)) \
    X(true, void, objc_removeAssociatedObjects, (id)) \
    X(true, Class, objc_allocateClassPair, (Class, const char *, size_t)) \
    X(true, void, objc_registerClassPair, (Class)) \
    X(true, bool, class_addMethod, (Class, SEL, IMP, const char *)) \
    X(true, size_t, class_getInstanceSize, (Class)) \
    X(true, SEL, sel_registerName, (const char *)) \
    X(true, IMP, objc_msg_lookup, (id, SEL)) \
    X(false, id, objc_initWeakOrNil, (id *, id)) \
    X(false, id, objc_storeWeakOrNil, (id *, id)) \
    X(false, id, objc_unsafeClaimAutoreleasedReturnValue, (id))
// clang-format on

#define AS_POINTER(required, result, name, parameters) result(*name) parameters;
extern struct entry_points { ENTRY_POINTS(AS_POINTER) } rt;

// How one runtime makes classes and objects. An adapter never counts references or tracks weak ones itself.
struct adapter {
    const char *name;
    // Whether the library is of this kind.
    bool (*recognises)(void);
    // Begins the class from which all test classes derive. Its instances end in `extra` bytes for the driver.
    Class (*begin_base_class)(const char *name, size_t extra);
    id (*allocate)(Class);
    // What a dealloc method ends with.
    void (*dispose)(id);
    // Finishes a class for tagged pointers, which has been begun as a root class.
    void (*finish_tagged_class)(Class);
    id (*tagged)(uintptr_t payload);
};

extern const struct adapter objfw_ofobject, objfw_runtime, gnustep;
extern const struct adapter *adapter;

// Loads libraries in order, the one under test last, and chooses the adapter.
void runtime_load(int count, char **paths);

// An export of the library or of one that it links, or null.
void *runtime_find(const char *name);

// Sets a function pointer to the export of the same name, or fails.
#define REQUIRE(function) (*(void **)&(function) = runtime_require(#function))
void *runtime_require(const char *name);

#define ADD_METHOD(class, name, function, types)                                                                       \
    rt.class_addMethod(class, rt.sel_registerName(name), (IMP)function, types)
