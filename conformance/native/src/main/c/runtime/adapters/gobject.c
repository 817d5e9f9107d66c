// GLib's GObject: references, GWeakRef and keyed data. The contract is that of GObject's reference manual.
#include "built_in.h"

typedef size_t GType;

enum { G_TYPE_OBJECT = 20 << 2, G_LOG_LEVEL_CRITICAL = 1 << 3 };

struct GObjectClass {
    GType type;
    void *construct_properties, *constructor, *set_property, *get_property;
    void (*dispose)(void *);
};

struct GTypeQuery {
    GType type;
    const char *name;
    unsigned class_size, instance_size;
};

static void *(*g_object_new)(GType, const char *, ...);
static void *(*g_object_ref)(void *);
static void (*g_object_unref)(void *);
static void (*g_weak_ref_init)(void *, void *);
static void (*g_weak_ref_set)(void *, void *);
static void (*g_object_set_qdata_full)(void *, uint32_t, void *, void (*)(void *));
static void *(*g_object_get_qdata)(void *, uint32_t);

static GType type;
static void (*super_dispose)(void *);

// Dispose stands for dealloc: it is where an object lets go of what it owns, and no GWeakRef may give it out after.
static void dispose(void *self) {
    arccheck_dealloc(self);
    super_dispose(self);
}

static void initialize_class(struct GObjectClass *class) {
    super_dispose = class->dispose;
    class->dispose = dispose;
}

static void *allocate(void) {
    return g_object_new(type, NULL);
}

static void *weak_init(void *slot, void *value) {
    g_weak_ref_init(slot, value);
    return NULL;
}

static void *weak_store(void *slot, void *value) {
    g_weak_ref_set(slot, value);
    return NULL;
}

// Keyed data only compares quarks, so any number serves that GLib will not give to a string.
static uint32_t quark(const void *key) {
    return (uint32_t)(uintptr_t)key | UINT32_C(1) << 31;
}

static void associate(void *owner, const void *key, void *value, enum arccheck_policy policy) {
    bool owns = value && policy != ARCCHECK_ASSIGN;
    g_object_set_qdata_full(owner, quark(key), owns ? g_object_ref(value) : value, owns ? g_object_unref : NULL);
}

static void *associated(void *owner, const void *key) {
    return g_object_get_qdata(owner, quark(key));
}

void gobject_describe(struct arccheck_adapter *adapter) {
    int (*g_log_set_always_fatal)(int);
    void (*g_type_query)(GType, struct GTypeQuery *);
    GType (*g_type_register_static_simple)(GType, const char *, unsigned, void (*)(struct GObjectClass *), unsigned,
                                           void *, int);
    // A critical says that GLib found its own state wrong, since no trace breaks its contract.
    REQUIRE(g_log_set_always_fatal);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    struct GTypeQuery object;
    REQUIRE(g_type_query);
    g_type_query(G_TYPE_OBJECT, &object);
    REQUIRE(g_type_register_static_simple);
    type = g_type_register_static_simple(G_TYPE_OBJECT, "ArccheckObject", object.class_size, initialize_class,
                                         object.instance_size, NULL, 0);

    adapter->deviations = ARCCHECK_SILENT_WEAK_STORES | ARCCHECK_NO_DYING_STORES | ARCCHECK_NO_NIL_COUNTS |
                          ARCCHECK_SLOTS_NEED_DESTROY | ARCCHECK_NO_COPY_POLICIES;
    REQUIRE(g_object_new);
    adapter->allocate = allocate;
    adapter->retain = REQUIRE(g_object_ref);
    adapter->release = REQUIRE(g_object_unref);

    REQUIRE(g_weak_ref_init);
    REQUIRE(g_weak_ref_set);
    adapter->weak_init = weak_init;
    adapter->weak_store = weak_store;
    BIND(adapter->weak_load, "g_weak_ref_get");
    BIND(adapter->weak_destroy, "g_weak_ref_clear");

    REQUIRE(g_object_set_qdata_full);
    REQUIRE(g_object_get_qdata);
    adapter->associate = associate;
    adapter->associated = associated;
}
