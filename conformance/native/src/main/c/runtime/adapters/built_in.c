#include "built_in.h"

static bool has_ofobject(void) {
    void *(*objc_lookUpClass)(const char *);
    *(void **)&objc_lookUpClass = arccheck_find("objc_lookUpClass");
    return objc_lookUpClass && objc_lookUpClass("OFObject");
}

describer *built_in_describer(const char **name) {
    // The order matters: objc4 exports _objc_rootTryRetain too, and an Objective-C library may link GLib.
    const struct {
        bool matches;
        const char *name;
        describer *describe;
    } known[] = {
        {arccheck_find("objc_debug_isa_class_mask"), "objc4", objc4_describe},
        {arccheck_find("objc_delete_weak_refs"), "GNUstep libobjc2", gnustep_describe},
        {has_ofobject(), "ObjFW", objfw_describe},
        {arccheck_find("_objc_rootTryRetain"), "ObjFW runtime", objfw_runtime_describe},
        {arccheck_find("swift_weakLoadStrong"), "Swift", swift_describe},
        {arccheck_find("g_weak_ref_get"), "GObject", gobject_describe},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].matches) {
            *name = known[i].name;
            return known[i].describe;
        }
    }
    if (arccheck_find("_objc_rootAutorelease"))
        arccheck_refuse(
            "this release of ObjFW keeps part of its reference counting in OFObject. Check libobjfw instead");
    arccheck_refuse("it does not define arccheck_describe as version 1 of arccheck.h declares it, and it is not ObjFW, "
                    "libobjc2, objc4, GObject or Swift's runtime. Write an adapter for it: see docs/adapters.md");
}
