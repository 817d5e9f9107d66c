// A thread-safe reference-counting runtime in the style of Objective-C's.
//
// A caller passes only objects that it holds a strong reference to, or one whose dealloc it is running. Null is
// accepted wherever an object is. Threads may race on weak slots, and on properties and associations that are atomic.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rt_object rt_object;
typedef struct rt_record rt_record;

typedef struct rt_class {
    const struct rt_class *super;
    size_t size;                     // of an instance, header included
    void (*dealloc)(rt_object *);    // only the object's own class is asked; may be null
    void (*destruct)(rt_object *);   // runs after dealloc, for each class from the object's to the root; may be null
    rt_object *(*copy)(rt_object *); // returns a new reference; null for an immutable class, whose copy is a retain
} rt_class;

// The start of every object. The members are the runtime's.
struct rt_object {
    _Atomic uintptr_t word;
    const rt_class *cls;
};

// A zeroing weak reference. It must stay at its address until it is destroyed or set to null.
typedef struct rt_weak {
    _Atomic(rt_record *) target;
    struct rt_weak *next, **back;
} rt_weak;

// A strong variable, or the storage of a property. It starts as null.
typedef _Atomic(rt_object *) rt_strong;

// A policy is RT_ASSIGN, or one of RT_RETAIN and RT_COPY with or without RT_ATOMIC.
enum { RT_ASSIGN = 0, RT_RETAIN = 1, RT_COPY = 2, RT_ATOMIC = 4 };

// A new object is zeroed and has one reference. Running out of memory aborts, here and elsewhere.
rt_object *rt_alloc(const rt_class *cls);
rt_object *rt_retain(rt_object *object);
void rt_release(rt_object *object);
void rt_store_strong(rt_strong *variable, rt_object *value);

// The first two return what they stored, which is null for an object in its dealloc.
rt_object *rt_weak_init(rt_weak *slot, rt_object *value);
rt_object *rt_weak_store(rt_weak *slot, rt_object *value);
rt_object *rt_weak_load(rt_weak *slot);        // a new reference, or null
void rt_weak_copy(rt_weak *to, rt_weak *from); // initializes `to`
void rt_weak_move(rt_weak *to, rt_weak *from); // initializes `to`, and leaves null in `from`
void rt_weak_destroy(rt_weak *slot);

// Any key will do, null included. A null value removes the association. The getter autoreleases an atomic value.
void rt_set_associated(rt_object *owner, const void *key, rt_object *value, unsigned policy);
rt_object *rt_get_associated(rt_object *owner, const void *key);
void rt_remove_associations(rt_object *owner);

// A property owns its value, so its policy is never RT_ASSIGN. The atomic getter autoreleases.
rt_object *rt_get_property(rt_strong *property, bool atomic);
void rt_set_property(rt_strong *property, rt_object *value, unsigned policy);

// Atomic properties of plain data.
void rt_get_struct(void *into, const void *property, size_t size);
void rt_set_struct(void *property, const void *from, size_t size);

// Pools belong to a thread. A pop ends the pools inside it too, and a thread's exit ends all of them.
void *rt_pool_push(void);
void rt_pool_pop(void *token);
rt_object *rt_autorelease(rt_object *object);

// A callee returns through the first. Its caller keeps the result with the second, or declines it with the third.
rt_object *rt_autorelease_return(rt_object *object);
rt_object *rt_retain_returned(rt_object *object);
rt_object *rt_claim_returned(rt_object *object);
