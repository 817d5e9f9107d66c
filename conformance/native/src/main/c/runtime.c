#include "runtime.h"

#include <dlfcn.h>
#include <string.h>

struct entry_points rt;
const struct adapter *adapter;

static void *library;

#define AS_ENTRY(required, result, name, parameters) {#name, &rt.name, required},
static const struct entry {
    const char *name;
    void *pointer;
    bool required;
} entries[] = {ENTRY_POINTS(AS_ENTRY)};

void *runtime_find(const char *name) {
    return dlsym(library, name);
}

void *runtime_require(const char *name) {
    void *symbol = runtime_find(name);
    if (!symbol)
        fail("it looks like %s, but does not export %s", adapter->name, name);
    return symbol;
}

static void bind_entry_points(void) {
    char missing[COUNT_OF(entries) * 48] = "";
    for (const struct entry *entry = entries; entry < entries + COUNT_OF(entries); entry++)
        if (!(*(void **)entry->pointer = runtime_find(entry->name)) && entry->required)
            strcat(strcat(missing, " "), entry->name);
    if (missing[0])
        fail("it is not an ARC runtime that arccheck can drive. These symbols are missing:%s", missing);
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
