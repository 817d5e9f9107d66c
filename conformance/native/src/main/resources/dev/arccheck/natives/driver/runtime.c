#include "runtime.h"

#include <dlfcn.h>
#include <string.h>

struct entry_points rt;
const struct adapter *adapter;

static void *library;

struct entry {
    const char *name;
    void *pointer;
};

#define ENTRY(name)                                                                                                    \
    { #name, &rt.name }

static const struct entry required[] = {
    ENTRY(objc_retain),
    ENTRY(objc_release),
    ENTRY(objc_autorelease),
    ENTRY(objc_retainAutorelease),
    ENTRY(objc_autoreleaseReturnValue),
    ENTRY(objc_retainAutoreleaseReturnValue),
    ENTRY(objc_retainAutoreleasedReturnValue),
    ENTRY(objc_storeStrong),
    ENTRY(objc_initWeak),
    ENTRY(objc_storeWeak),
    ENTRY(objc_loadWeak),
    ENTRY(objc_loadWeakRetained),
    ENTRY(objc_copyWeak),
    ENTRY(objc_moveWeak),
    ENTRY(objc_destroyWeak),
    ENTRY(objc_autoreleasePoolPush),
    ENTRY(objc_autoreleasePoolPop),
    ENTRY(objc_setAssociatedObject),
    ENTRY(objc_getAssociatedObject),
    ENTRY(objc_removeAssociatedObjects),
    ENTRY(objc_allocateClassPair),
    ENTRY(objc_registerClassPair),
    ENTRY(class_addMethod),
    ENTRY(class_getInstanceSize),
    ENTRY(sel_registerName),
    ENTRY(objc_msg_lookup),
};

static const struct entry optional[] = {
    ENTRY(objc_initWeakOrNil),
    ENTRY(objc_storeWeakOrNil),
    ENTRY(objc_unsafeClaimAutoreleasedReturnValue),
};

void *runtime_find(const char *name) {
    return dlsym(library, name);
}

void *runtime_require(const char *name) {
    void *symbol = runtime_find(name);
    if (!symbol)
        fail("it looks like %s, but does not export %s", adapter->name, name);
    return symbol;
}

static bool bind(const struct entry *entry) {
    return (*(void **)entry->pointer = runtime_find(entry->name)) != NULL;
}

static void bind_entry_points(void) {
    char missing[COUNT_OF(required) * 48] = "";
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!bind(&required[i]))
            strcat(strcat(missing, " "), required[i].name);
    if (missing[0])
        fail("it is not an ARC runtime that arccheck can drive. These symbols are missing:%s", missing);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        bind(&optional[i]);
}

static const struct adapter *choose_adapter(void) {
    static const struct adapter *const adapters[] = {&objfw_ofobject, &objfw_runtime, &gnustep};
    for (size_t i = 0; i < COUNT_OF(adapters); i++)
        if (adapters[i]->recognises())
            return adapters[i];
    if (runtime_find("_objc_rootAutorelease"))
        fail("this release of ObjFW keeps part of its reference counting in OFObject. Check libobjfw instead");
    fail("it has the ARC entry points, but arccheck cannot make objects in it. These symbols are missing: "
         "objc_delete_weak_refs (GNUstep libobjc2), _objc_rootTryRetain (ObjFW). Check another runtime through exec:");
}

void runtime_load(int count, char **paths) {
    for (int i = 0; i < count; i++) {
        // Bound now, so that no run steps through the dynamic linker.
        if (!(library = dlopen(paths[i], RTLD_NOW | RTLD_GLOBAL)))
            fail("%s", dlerror());
    }
    bind_entry_points();
    adapter = choose_adapter();
}
