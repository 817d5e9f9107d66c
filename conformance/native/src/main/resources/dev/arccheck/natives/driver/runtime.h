// The library under test: its entry points, and an adapter for what differs between runtimes.
#pragma once

#include "support.h"

typedef struct objc_object *id;
typedef struct objc_class *Class;
typedef const struct objc_selector *SEL;
typedef void (*IMP)(void);

// Each is named as the library exports it. Those of the last group may be missing.
extern struct entry_points {
    id (*objc_retain)(id);
    void (*objc_release)(id);
    id (*objc_autorelease)(id);
    id (*objc_retainAutorelease)(id);
    id (*objc_autoreleaseReturnValue)(id);
    id (*objc_retainAutoreleaseReturnValue)(id);
    id (*objc_retainAutoreleasedReturnValue)(id);
    void (*objc_storeStrong)(id *, id);
    id (*objc_initWeak)(id *, id);
    id (*objc_storeWeak)(id *, id);
    id (*objc_loadWeak)(id *);
    id (*objc_loadWeakRetained)(id *);
    void (*objc_copyWeak)(id *, id *);
    void (*objc_moveWeak)(id *, id *);
    void (*objc_destroyWeak)(id *);
    void *(*objc_autoreleasePoolPush)(void);
    void (*objc_autoreleasePoolPop)(void *);
    void (*objc_setAssociatedObject)(id, const void *, id, uintptr_t);
    id (*objc_getAssociatedObject)(id, const void *);
    void (*objc_removeAssociatedObjects)(id);

    Class (*objc_allocateClassPair)(Class, const char *, size_t);
    void (*objc_registerClassPair)(Class);
    bool (*class_addMethod)(Class, SEL, IMP, const char *);
    size_t (*class_getInstanceSize)(Class);
    SEL (*sel_registerName)(const char *);
    IMP (*objc_msg_lookup)(id, SEL);

    id (*objc_initWeakOrNil)(id *, id);
    id (*objc_storeWeakOrNil)(id *, id);
    id (*objc_unsafeClaimAutoreleasedReturnValue)(id);
} rt;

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
