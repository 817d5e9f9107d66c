// The arccheck adapter. The runtime follows clang's ARC, so it declares no deviation.
#include "runtime.h"
#include <arccheck.h>

_Static_assert(sizeof(rt_weak) == sizeof(void *), "a weak ivar is one word");

enum { TRAITS = ARCCHECK_DESTRUCTOR | ARCCHECK_IVARS | ARCCHECK_SUBCLASS };

struct instance {
    rt_object header;
    void *strong;
    rt_weak weak;
    void *unretained;
};

static rt_class classes[TRAITS + 1]; // by set of traits

static void dealloc(void *object) {
    arccheck_dealloc(object);
}
static void *copy(void *object) {
    arccheck_sent(ARCCHECK_SENT_COPY, object);
    return rt_retain(object);
}
static void destruct(void *object) {
    arccheck_sent(ARCCHECK_SENT_DESTRUCT, object);
}
static void destruct_ivars(void *object) {
    struct instance *instance = object;
    destruct(object);
    rt_store_strong(&instance->strong, NULL);
    rt_weak_destroy(&instance->weak);
}
static void destruct_subclass(void *object) {
    arccheck_sent(ARCCHECK_SENT_DESTRUCT_SUBCLASS, object);
}

static void set_up_classes(void) {
    for (unsigned traits = 0; traits <= TRAITS; traits++) {
        rt_class *cls = &classes[traits];
        cls->size = traits & ARCCHECK_IVARS ? sizeof(struct instance) : sizeof(rt_object);
        cls->dealloc = dealloc;
        cls->copy = copy;
        if (traits & ARCCHECK_SUBCLASS) {
            cls->super = &classes[traits & ~ARCCHECK_SUBCLASS];
            cls->destruct = destruct_subclass;
        } else if (traits & ARCCHECK_IVARS) {
            cls->destruct = destruct_ivars;
        } else if (traits & ARCCHECK_DESTRUCTOR) {
            cls->destruct = destruct;
        }
    }
}

static void *allocate(void) {
    return rt_new(&classes[0]);
}
static void *define_class(unsigned traits) {
    return &classes[traits & TRAITS];
}
static void *allocate_instance(void *cls) {
    return rt_new(cls);
}
static void **ivar(void *object, enum arccheck_ivar which) {
    struct instance *instance = object;
    switch (which) {
    case ARCCHECK_STRONG_IVAR: return &instance->strong;
    case ARCCHECK_WEAK_IVAR: return (void **)&instance->weak;
    default: return &instance->unretained;
    }
}

static void *weak_init(void *slot, void *value) {
    return rt_weak_init(slot, value);
}
static void *weak_store(void *slot, void *value) {
    return rt_weak_store(slot, value);
}
static void *weak_load(void *slot) {
    return rt_weak_load_retained(slot);
}
static void weak_destroy(void *slot) {
    rt_weak_destroy(slot);
}
static void weak_copy(void *new_slot, void *slot) {
    rt_weak_copy(new_slot, slot);
}
static void weak_move(void *new_slot, void *slot) {
    rt_weak_move(new_slot, slot);
}

static void *retain_autorelease(void *object) {
    return rt_autorelease(rt_retain(object));
}
static void *weak_load_autoreleased(void *slot) {
    return rt_autorelease(rt_weak_load_retained(slot));
}

static rt_policy translate(enum arccheck_policy policy) {
    switch (policy) {
    case ARCCHECK_RETAIN_NONATOMIC: return RT_RETAIN;
    case ARCCHECK_COPY_NONATOMIC: return RT_COPY;
    case ARCCHECK_RETAIN: return RT_RETAIN | RT_ATOMIC;
    case ARCCHECK_COPY: return RT_COPY | RT_ATOMIC;
    default: return RT_ASSIGN;
    }
}
static void associate(void *owner, const void *key, void *value, enum arccheck_policy policy) {
    rt_associate(owner, key, value, translate(policy));
}
static void *get_property(void *object, bool atomic) {
    return rt_get_property(ivar(object, ARCCHECK_STRONG_IVAR), atomic);
}
static void set_property(void *object, void *value, enum arccheck_policy policy) {
    rt_set_property(ivar(object, ARCCHECK_STRONG_IVAR), value, translate(policy));
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    set_up_classes();
    adapter->name = "sharded";
    adapter->allocate = allocate;
    adapter->retain = rt_retain;
    adapter->release = rt_release;

    adapter->weak_init = weak_init;
    adapter->weak_store = weak_store;
    adapter->weak_load = weak_load;
    adapter->weak_destroy = weak_destroy;
    adapter->weak_copy = weak_copy;
    adapter->weak_move = weak_move;

    adapter->associate = associate;
    adapter->associated = rt_associated;
    adapter->remove_associations = rt_remove_associations;

    adapter->pool_push = rt_pool_push;
    adapter->pool_pop = rt_pool_pop;
    adapter->autorelease = rt_autorelease;
    adapter->retain_autorelease = retain_autorelease;
    adapter->weak_load_autoreleased = weak_load_autoreleased;
    adapter->exit_thread = rt_thread_detach;

    adapter->store_strong = rt_store_strong;

    adapter->traits = TRAITS;
    adapter->define_class = define_class;
    adapter->allocate_instance = allocate_instance;
    adapter->ivar = ivar;
    adapter->get_property = get_property;
    adapter->set_property = set_property;

    adapter->retain_count = rt_retain_count;
    adapter->try_retain = rt_try_retain;
    adapter->is_deallocating = rt_is_dying;
}
