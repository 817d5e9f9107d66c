// The calls that synthesized accessors make.
#include "objc.h"

typedef void optimized_setter(id, SEL, id, ptrdiff_t);
typedef void struct_copier(void *, const void *, ptrdiff_t, bool atomic, bool has_strong);

static id (*objc_getProperty)(id, SEL, ptrdiff_t, bool atomic);
static void (*objc_setProperty)(id, SEL, ptrdiff_t, id, bool atomic, signed char copy);
static optimized_setter *optimized[2][2]; // by whether it is atomic, and whether it copies
static struct_copier *struct_getter, *struct_setter;
static ptrdiff_t property_offset;

static bool is_atomic(enum arccheck_policy policy) {
    return policy == ARCCHECK_RETAIN || policy == ARCCHECK_COPY;
}

static bool is_copying(enum arccheck_policy policy) {
    return policy == ARCCHECK_COPY || policy == ARCCHECK_COPY_NONATOMIC;
}

static id get_property(id object, bool atomic) {
    return objc_getProperty(object, NULL, property_offset, atomic);
}

static void set_property(id object, id value, enum arccheck_policy policy) {
    objc_setProperty(object, NULL, property_offset, value, is_atomic(policy), is_copying(policy));
}

static void set_property_optimized(id object, id value, enum arccheck_policy policy) {
    optimized[is_atomic(policy)][is_copying(policy)](object, NULL, value, property_offset);
}

static void get_struct(void *into, const void *property, size_t size) {
    struct_getter(into, property, (ptrdiff_t)size, true, false);
}

static void set_struct(void *property, const void *from, size_t size) {
    struct_setter(property, from, (ptrdiff_t)size, true, false);
}

void objc_bind_properties(struct arccheck_adapter *adapter, ptrdiff_t offset) {
    property_offset = offset;
    if (arccheck_find("objc_getProperty")) {
        REQUIRE(objc_getProperty);
        REQUIRE(objc_setProperty);
        adapter->get_property = get_property;
        adapter->set_property = set_property;
    }
    if (arccheck_find("objc_setProperty_atomic")) {
        BIND(optimized[false][false], "objc_setProperty_nonatomic");
        BIND(optimized[false][true], "objc_setProperty_nonatomic_copy");
        BIND(optimized[true][false], "objc_setProperty_atomic");
        BIND(optimized[true][true], "objc_setProperty_atomic_copy");
        adapter->set_property_optimized = set_property_optimized;
    }
    // Apple's runtime has one function for both directions, and the others have two.
    bool has_one = arccheck_find("objc_copyStruct");
    if (has_one || arccheck_find("objc_getPropertyStruct")) {
        BIND(struct_getter, has_one ? "objc_copyStruct" : "objc_getPropertyStruct");
        BIND(struct_setter, has_one ? "objc_copyStruct" : "objc_setPropertyStruct");
        adapter->get_struct = get_struct;
        adapter->set_struct = set_struct;
    }
}
