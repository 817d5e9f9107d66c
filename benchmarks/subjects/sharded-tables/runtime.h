// A thread-safe reference-counting runtime, with zeroing weak references, pools, associations and properties.
//
// A value may be null wherever one is passed, but an owner may not. Class callbacks run with no lock held, and may call
// anything here. An object is dying from its last release. It may still be retained then, if that is balanced before
// its memory goes.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rt_class {
    const struct rt_class *super;
    size_t size;                    // of an instance, which starts with an rt_object
    void (*dealloc)(void *object);  // may be null; only that of the object's own class is called
    void (*destruct)(void *object); // may be null; called after dealloc for each class, from subclass to root
    void *(*copy)(void *object);    // gives a new reference; if it is null, a copy is a retain
} rt_class;

typedef struct rt_object {
    _Atomic uint32_t state;
    const rt_class *cls;
} rt_object;

// A zeroed slot is initialized and holds null. A slot that holds null needs no rt_weak_destroy.
typedef struct rt_weak {
    _Atomic(rt_object *) referent;
} rt_weak;

typedef enum rt_policy {
    RT_ASSIGN = 0,
    RT_RETAIN = 1 << 0,
    RT_COPY = 1 << 1,
    RT_ATOMIC = 1 << 2, // with one of the two above: the getter retains and autoreleases
} rt_policy;

// Counts. A new object is zeroed, and has one reference.
void *rt_new(const rt_class *cls);
void *rt_retain(void *object);
void rt_release(void *object);
bool rt_try_retain(void *object);
bool rt_is_dying(void *object);
size_t rt_retain_count(void *object);
void rt_store_strong(void **variable, void *value);

// Weak references. Threads may load, store, copy and move from one slot at once. A dying value is stored as null.
void *rt_weak_init(rt_weak *slot, void *value);
void *rt_weak_store(rt_weak *slot, void *value);
void *rt_weak_load_retained(rt_weak *slot);
void rt_weak_copy(rt_weak *fresh, rt_weak *source);
void rt_weak_move(rt_weak *fresh, rt_weak *source); // leaves null in the source
void rt_weak_destroy(rt_weak *slot);

// Autorelease pools. What is autoreleased outside any pool is released when the thread ends.
void *rt_pool_push(void);
void rt_pool_pop(void *token);
void *rt_autorelease(void *object);

// Drains the calling thread's pools and gives up its caches. A thread's exit does this. The thread may go on.
void rt_thread_detach(void);

// Associations. Any key will do, null included. A null value removes one.
void rt_associate(void *owner, const void *key, void *value, rt_policy policy);
void *rt_associated(void *owner, const void *key);
void rt_remove_associations(void *owner);

// Properties, which always own their value. Only atomic calls may race.
void *rt_get_property(void **storage, bool atomic);
void rt_set_property(void **storage, void *value, rt_policy policy);
