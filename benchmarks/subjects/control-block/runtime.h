// A thread-safe reference-counting runtime with Objective-C's interface and Swift-style control blocks.
//
// Callers pass only objects that they hold a strong reference to, or that they are deallocating. Null is accepted
// wherever a value is, but not as the owner of an association.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rt_object rt_object;
typedef struct rt_control rt_control;

// A zeroing weak reference. All zero bytes are a valid one that holds null.
typedef struct {
    _Atomic(rt_control *) control;
} rt_weak;

typedef struct rt_class {
    const struct rt_class *super;
    size_t size;                     // of an instance, with its rt_object
    void (*dealloc)(rt_object *);    // of the most derived class only; may be null
    void (*destruct)(rt_object *);   // run for each class of the chain, after dealloc; may be null
    rt_object *(*copy)(rt_object *); // returns a new reference
} rt_class;

struct rt_object {
    _Atomic uint16_t bits;
    _Atomic(rt_control *) control;
    const rt_class *cls;
};

// A policy is a set of these. With none, the value is not owned. RT_COPIES and RT_ATOMIC both need RT_OWNS.
enum { RT_OWNS = 1, RT_COPIES = 2, RT_ATOMIC = 4 };

rt_object *rt_alloc(const rt_class *); // zeroed, with one reference
rt_object *rt_retain(rt_object *);
void rt_release(rt_object *);
void rt_store_strong(rt_object **variable, rt_object *);

// Threads may race on one slot between its init and its destroy. A store of a dying object stores and returns null.
rt_object *rt_weak_init(rt_weak *, rt_object *);
rt_object *rt_weak_store(rt_weak *, rt_object *);
rt_object *rt_weak_load(rt_weak *); // a new reference, or null
void rt_weak_destroy(rt_weak *);
void rt_weak_copy(rt_weak *to, rt_weak *from); // `to` is uninitialized
void rt_weak_move(rt_weak *to, rt_weak *from); // likewise, and `from` is left null

// A null value removes the key. A value that was set with RT_ATOMIC is returned retained and autoreleased.
void rt_set_associated(rt_object *owner, const void *key, rt_object *value, unsigned policy);
rt_object *rt_get_associated(rt_object *owner, const void *key);
void rt_remove_associations(rt_object *owner);

// A property always owns its value. The atomic getter returns it retained and autoreleased.
rt_object *rt_get_property(rt_object **ivar, bool atomic);
void rt_set_property(rt_object **ivar, rt_object *value, unsigned policy);
void rt_get_struct(void *into, const void *property, size_t size);
void rt_set_struct(void *property, const void *from, size_t size);

// Pools belong to a thread, whose exit drains them.
void *rt_pool_push(void);
void rt_pool_pop(void *token);
rt_object *rt_autorelease(rt_object *);

// A callee returns through the first. A caller that then uses one of the others keeps the value out of the pool.
rt_object *rt_autorelease_return(rt_object *);
rt_object *rt_retain_returned(rt_object *);
rt_object *rt_claim_returned(rt_object *); // takes no reference
