// An object's header holds a narrow strong count. Everything else lives in a control block that is made on first
// need: the rest of the strong count, the weak count and the associations. Weak slots point at the control block,
// which outlives the object, so dealloc never has to find them.
//
// Lock order: a slot, property or association lock, and then a count lock. No lock is held across a release.
//
// -DDEFECT=n plants one of the defects in DEFECTS.md.
#include "runtime.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef DEFECT
#define DEFECT 0
#endif

// The header word.
enum {
    COUNT_MASK = 0x7f,     // the inline count, which is at least 1 until dealloc
    SPILLED = 1 << 7,      // the control block holds more of the count
    DEALLOCATING = 1 << 8, // set by the last release, and never cleared
    SPILL_STEP = 64,       // half the range, so that a count near the edge does not take the lock every time
};

enum {
    STRIPES = 16,
    ARENA_BLOCKS = 192, // control blocks beyond these come from malloc
    MAGAZINE_SIZE = 10,
    MAGAZINE_BATCH = MAGAZINE_SIZE / 2,
    TABLE_MIN = 4,
    TABLE_SHRINKS_FROM = 16,
    LOOKUP_CACHE_SIZE = 4,
    PAGE_CELLS = 46,
    RESERVE_PAGES = 8, // pool pages beyond these come from malloc
};

typedef struct {
    const void *key;
    rt_object *value; // null in an empty bucket, because null is a valid key
    unsigned policy;
} association;

// Open addressing with linear probing. It is never more than three quarters full.
typedef struct {
    size_t capacity; // a power of two
    size_t count;
    association buckets[];
} table;

struct rt_control {
    _Atomic size_t weak;        // one for each slot and each load in progress, and one for the object
    rt_object *object;          // under the count lock; null once the object's memory may go
    uint64_t spilled;           // under the count lock
    table *associations;        // under the association lock; null when there are none
    _Atomic uint32_t next_free; // in the free list, the number of the next block
    uint32_t number;            // its arena index plus one, or 0 if it came from malloc
};

// A getter's earlier answer, which stands for as long as its stripe's version does.
typedef struct {
    const rt_control *control;
    const void *key;
    rt_object *value;
    uint64_t version;
} lookup;

typedef struct page {
    struct page *parent;
    size_t used;
    rt_object *cells[PAGE_CELLS]; // null marks the start of a pool
} page;

typedef struct {
    page *hot;
    rt_object *returned; // logically the top cell of the pool, kept aside for a caller to take
    size_t magazine_count;
    rt_control *magazine[MAGAZINE_SIZE];
    lookup lookups[LOOKUP_CACHE_SIZE];
    page first_page;
} thread_state;

static thread_state *this_thread(void);

static _Noreturn void fatal(const char *why) {
    fprintf(stderr, "runtime: %s\n", why);
    abort();
}

static void *allocate_zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}

// Addresses are aligned and keys are often neighbours, so the low bits alone would cluster.
static size_t hash_pointer(const void *pointer) {
    return (size_t)(((uint64_t)(uintptr_t)pointer * UINT64_C(0x9e3779b97f4a7c15)) >> 40);
}

// ---- Striped locks

typedef struct {
    _Alignas(64) pthread_mutex_t mutex;
    _Atomic uint64_t version; // lets readers skip the mutex; only association and struct stripes keep it
} stripe;

#define STRIPE_1                                                                                                       \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }
#define STRIPE_4 STRIPE_1, STRIPE_1, STRIPE_1, STRIPE_1
#define STRIPE_16 STRIPE_4, STRIPE_4, STRIPE_4, STRIPE_4
_Static_assert(STRIPES == 16, "the initializers below must cover every stripe");

static stripe count_stripes[STRIPES] = {STRIPE_16};       // by control block
static stripe association_stripes[STRIPES] = {STRIPE_16}; // by control block
static stripe slot_stripes[STRIPES] = {STRIPE_16};        // by weak slot
static stripe property_stripes[STRIPES] = {STRIPE_16};    // by ivar
static stripe struct_stripes[STRIPES] = {STRIPE_16};      // by struct

static stripe *stripe_for(stripe *stripes, const void *address) {
    return &stripes[hash_pointer(address) % STRIPES];
}

static void lock(stripe *s) {
    pthread_mutex_lock(&s->mutex);
}

static void unlock(stripe *s) {
    pthread_mutex_unlock(&s->mutex);
}

// ---- The supply of control blocks: a thread's magazine, then the shared free list, then the arena, then malloc

// Static, so that a pop which loses its race still reads valid memory.
static rt_control arena[ARENA_BLOCKS];
static _Atomic uint32_t arena_used;

// The low half is the number of the first block. The high half counts changes, to defeat ABA.
static _Atomic uint64_t free_list;

static uint64_t next_head(uint64_t head, uint32_t number) {
    uint64_t changes = DEFECT == 14 ? 0 : (head >> 32) + 1;
    return changes << 32 | number;
}

static void free_list_push(rt_control *control) {
    uint64_t head = atomic_load(&free_list);
    do
        atomic_store(&control->next_free, (uint32_t)head);
    while (!atomic_compare_exchange_weak(&free_list, &head, next_head(head, control->number)));
}

static rt_control *free_list_pop(void) {
    uint64_t head = atomic_load(&free_list);
    while ((uint32_t)head != 0) {
        rt_control *control = &arena[(uint32_t)head - 1];
        uint32_t next = atomic_load(&control->next_free);
        if (atomic_compare_exchange_weak(&free_list, &head, next_head(head, next)))
            return control;
    }
    return NULL;
}

static rt_control *arena_carve(void) {
    uint32_t used = atomic_load(&arena_used);
    while (used < ARENA_BLOCKS) {
        if (atomic_compare_exchange_weak(&arena_used, &used, used + 1)) {
            arena[used].number = used + 1;
            return &arena[used];
        }
    }
    return NULL;
}

static void magazine_refill(thread_state *thread) {
    while (thread->magazine_count < MAGAZINE_BATCH) {
        rt_control *control = free_list_pop();
        if (!control)
            return;
        thread->magazine[thread->magazine_count++] = control;
    }
}

// Gives up the older half, since the newer blocks are the ones likely to be in this core's cache.
static void magazine_trim(thread_state *thread) {
    for (size_t i = 0; i < MAGAZINE_BATCH; i++)
        free_list_push(thread->magazine[i]);
    size_t first_kept = DEFECT == 23 ? MAGAZINE_BATCH - 1 : MAGAZINE_BATCH;
    thread->magazine_count -= MAGAZINE_BATCH;
    memmove(thread->magazine, thread->magazine + first_kept, thread->magazine_count * sizeof *thread->magazine);
}

static void magazine_empty(thread_state *thread) {
    while (thread->magazine_count > 0)
        free_list_push(thread->magazine[--thread->magazine_count]);
}

static rt_control *control_allocate(void) {
    thread_state *thread = this_thread();
    if (thread->magazine_count == 0)
        magazine_refill(thread);
    if (thread->magazine_count > 0)
        return thread->magazine[--thread->magazine_count];
    rt_control *control = arena_carve();
    return control ? control : allocate_zeroed(sizeof *control);
}

static void control_free(rt_control *control) {
    if (control->number == 0) {
        free(control);
        return;
    }
    thread_state *thread = this_thread();
    if (thread->magazine_count == MAGAZINE_SIZE)
        magazine_trim(thread);
    thread->magazine[thread->magazine_count++] = control;
}

// ---- Control blocks

static rt_control *existing_control(rt_object *object) {
    return atomic_load_explicit(&object->control, memory_order_acquire);
}

static rt_control *control_of(rt_object *object) {
    rt_control *control = existing_control(object);
    if (control)
        return control;

    control = control_allocate();
    atomic_store_explicit(&control->weak, 1, memory_order_relaxed);
    control->object = DEFECT == 9 ? NULL : object;
    control->spilled = 0;
    control->associations = NULL;

    rt_control *winner = NULL;
    if (DEFECT == 4) {
        atomic_store(&object->control, control);
    } else if (!atomic_compare_exchange_strong(&object->control, &winner, control)) {
        control_free(control);
        return winner;
    }
    if (DEFECT == 9)
        control->object = object;
    return control;
}

static rt_control *control_retain(rt_control *control) {
    if (control)
        atomic_fetch_add_explicit(&control->weak, 1, memory_order_relaxed);
    return control;
}

static void control_release(rt_control *control) {
    if (!control)
        return;
    size_t left = atomic_fetch_sub_explicit(&control->weak, 1, memory_order_acq_rel) - 1;
    if (DEFECT == 17)
        left = atomic_load(&control->weak);
    if (left == 0)
        control_free(control);
}

// A weak load reads the object's header under the count lock, so after this none can be looking at it.
static void control_detach(rt_control *control) {
    if (DEFECT == 6) {
        control->object = NULL;
        return;
    }
    stripe *counts = stripe_for(count_stripes, control);
    lock(counts);
    control->object = NULL;
    unlock(counts);
}

static bool control_is_detached(rt_control *control) {
    stripe *counts = stripe_for(count_stripes, control);
    lock(counts);
    bool detached = control->object == NULL;
    unlock(counts);
    return detached;
}

// ---- Strong counts

static bool drop_associations(rt_control *control, bool dying);

static unsigned inline_count(uint16_t bits) {
    return bits & COUNT_MASK;
}

static uint16_t with_count(uint16_t bits, unsigned count) {
    return (uint16_t)((bits & ~COUNT_MASK) | count);
}

// Acquires, so that whoever sees SPILLED also sees the control block.
static uint16_t load_bits(rt_object *object) {
    return atomic_load_explicit(&object->bits, memory_order_acquire);
}

static bool swap_bits(rt_object *object, uint16_t *expected, uint16_t desired) {
    return atomic_compare_exchange_strong_explicit(&object->bits, expected, desired, memory_order_acq_rel,
                                                   memory_order_acquire);
}

// The header after one more reference. If it was full, the caller owes the control block SPILL_STEP.
static uint16_t incremented(uint16_t bits) {
    if (inline_count(bits) < COUNT_MASK)
        return (uint16_t)(bits + 1);
    return with_count(bits, COUNT_MASK + 1 - SPILL_STEP) | SPILLED;
}

rt_object *rt_alloc(const rt_class *cls) {
    rt_object *object = allocate_zeroed(cls->size);
    atomic_init(&object->bits, 1);
    atomic_init(&object->control, NULL);
    object->cls = cls;
    return object;
}

static void destroy(rt_object *object) {
    if (object->cls->dealloc)
        object->cls->dealloc(object);
    for (const rt_class *cls = object->cls; cls; cls = cls->super) {
        if (cls->destruct)
            cls->destruct(object);
    }

    // Read only now, because the code above may have been the first to need a control block.
    rt_control *control = existing_control(object);
    if (control) {
        // The dealloc of a value may give this object new associations.
        while (drop_associations(control, true))
            continue;
        control_detach(control);
        control_release(control);
    }
    free(object);
}

static void retain_spilling(rt_object *object) {
    rt_control *control = control_of(object);
    stripe *counts = stripe_for(count_stripes, control);
    lock(counts);
    uint16_t bits = load_bits(object);
    while (!swap_bits(object, &bits, incremented(bits)))
        continue;
    // Releases may have made room while this thread waited for the lock.
    bool spilled = inline_count(bits) == COUNT_MASK;
    if (spilled && DEFECT != 12)
        control->spilled += SPILL_STEP;
    unlock(counts);
    if (spilled && DEFECT == 12)
        control->spilled += SPILL_STEP;
}

rt_object *rt_retain(rt_object *object) {
    if (!object)
        return NULL;
    uint16_t bits = load_bits(object);
    while (inline_count(bits) < COUNT_MASK) {
        if (swap_bits(object, &bits, incremented(bits)))
            return object;
    }
    retain_spilling(object);
    return object;
}

// Retains the block's object unless it is dying. The caller holds the count lock.
static rt_object *try_retain_locked(rt_control *control) {
    rt_object *object = control->object;
    if (!object)
        return NULL;
    uint16_t bits = load_bits(object);
    for (unsigned attempts = 0;; attempts++) {
        if ((bits & DEALLOCATING) || (DEFECT == 19 && attempts == 2))
            return NULL;
        if (swap_bits(object, &bits, incremented(bits)))
            break;
    }
    if (inline_count(bits) == COUNT_MASK && DEFECT != 25)
        control->spilled += SPILL_STEP;
    return object;
}

static bool must_borrow(uint16_t bits) {
    return inline_count(bits) == 1 && (bits & SPILLED);
}

// Drops the last inline reference and refills the header. Returns false, having done nothing, if the header changed.
static bool release_borrowing(rt_object *object) {
    rt_control *control = existing_control(object);
    stripe *counts = stripe_for(count_stripes, control);
    lock(counts);
    uint16_t bits = load_bits(object);
    bool done = must_borrow(bits);
    if (done) {
        uint16_t refilled = with_count(bits, SPILL_STEP);
        if (control->spilled <= SPILL_STEP)
            refilled = with_count(bits & ~SPILLED, (unsigned)control->spilled);
        if (DEFECT == 7)
            atomic_store(&object->bits, refilled);
        else
            done = swap_bits(object, &bits, refilled);
        // The object may be dying by now, but its dealloc waits for this lock before it lets the block go.
        if (done)
            control->spilled -= inline_count(refilled);
    }
    unlock(counts);
    return done;
}

void rt_release(rt_object *object) {
    if (!object)
        return;
    uint16_t bits = load_bits(object);
    for (;;) {
        if (must_borrow(bits)) {
            if (release_borrowing(object))
                return;
            bits = load_bits(object);
            continue;
        }
        if (inline_count(bits) == 0)
            fatal("an object was released more often than it was retained");

        // The mark goes in with the decrement, so that a weak load sees both or neither.
        bool last = inline_count(bits) == 1 && !(bits & DEALLOCATING);
        if (swap_bits(object, &bits, (uint16_t)((bits - 1) | (last ? DEALLOCATING : 0)))) {
            if (last)
                destroy(object);
            return;
        }
    }
}

void rt_store_strong(rt_object **variable, rt_object *value) {
    rt_object *old = *variable;
    if (old == value)
        return;
    *variable = rt_retain(value);
    rt_release(old);
}

// ---- Weak references

static rt_control *slot_get(rt_weak *slot) {
    return atomic_load_explicit(&slot->control, memory_order_acquire);
}

static void slot_set(rt_weak *slot, rt_control *control) {
    atomic_store_explicit(&slot->control, control, memory_order_release);
}

// Hands the caller's weak reference to the slot, and the slot's to the caller.
static rt_control *slot_exchange(rt_weak *slot, rt_control *control) {
    stripe *slots = stripe_for(slot_stripes, slot);
    lock(slots);
    rt_control *old = slot_get(slot);
    slot_set(slot, control);
    unlock(slots);
    return old;
}

// A weak reference to what the slot holds, so that a store cannot free the block under the caller.
static rt_control *slot_pin(rt_weak *slot) {
    stripe *slots = stripe_for(slot_stripes, slot);
    lock(slots);
    rt_control *control = slot_get(slot);
    if (DEFECT != 11)
        control_retain(control);
    unlock(slots);
    if (DEFECT == 11)
        control_retain(control);
    return control;
}

// Clears a slot whose object has died, so that it stops holding the block. Returns false if a store got there first.
static bool slot_forget(rt_weak *slot, rt_control *dead) {
    stripe *slots = stripe_for(slot_stripes, slot);
    lock(slots);
    rt_control *held = slot_get(slot);
    bool unchanged = held == dead || DEFECT == 2;
    if (unchanged)
        slot_set(slot, NULL);
    unlock(slots);
    if (unchanged)
        control_release(held);
    return unchanged;
}

// The caller owns the object or is deallocating it, so the mark cannot change meanwhile.
static rt_control *weak_reference_to(rt_object *object) {
    if (!object || (load_bits(object) & DEALLOCATING))
        return NULL;
    return control_retain(control_of(object));
}

rt_object *rt_weak_init(rt_weak *slot, rt_object *value) {
    rt_control *control = weak_reference_to(value);
    slot_set(slot, control);
    return control ? value : NULL;
}

rt_object *rt_weak_store(rt_weak *slot, rt_object *value) {
    rt_control *control = weak_reference_to(value);
    rt_object *stored = control ? value : NULL;
    control_release(slot_exchange(slot, control));
    return stored;
}

rt_object *rt_weak_load(rt_weak *slot) {
    while (slot_get(slot)) {
        rt_control *control = slot_pin(slot);
        if (!control)
            break;

        stripe *counts = stripe_for(count_stripes, control);
        lock(counts);
        rt_object *object = try_retain_locked(control);
        if (DEFECT != 15)
            unlock(counts);
        // An object that died after it was replaced says nothing about the slot, which may never have been null.
        bool settled = object || slot_forget(slot, control);
        if (DEFECT == 15)
            unlock(counts);

        control_release(control);
        if (settled)
            return object;
    }
    return NULL;
}

void rt_weak_destroy(rt_weak *slot) {
    if (slot_get(slot))
        control_release(slot_exchange(slot, NULL));
}

void rt_weak_copy(rt_weak *to, rt_weak *from) {
    stripe *slots = stripe_for(slot_stripes, from);
    lock(slots);
    rt_control *control = slot_get(from);
    // Copies of a dead reference would only keep its block from being reused.
    if (control && control_is_detached(control))
        control = NULL;
    control_retain(control);
    unlock(slots);
    slot_set(to, control);
}

void rt_weak_move(rt_weak *to, rt_weak *from) {
    slot_set(to, slot_exchange(from, NULL));
}

// ---- Association tables

static table *table_new(size_t capacity) {
    table *t = allocate_zeroed(sizeof *t + capacity * sizeof(association));
    t->capacity = capacity;
    return t;
}

static size_t table_home(const table *t, const void *key) {
    return hash_pointer(key) & (t->capacity - 1);
}

// The key's bucket, or the empty one where it would go.
static association *table_probe(table *t, const void *key) {
    size_t i = table_home(t, key);
    while (t->buckets[i].value && t->buckets[i].key != key)
        i = (i + 1) & (t->capacity - 1);
    return &t->buckets[i];
}

static bool table_can_take(table *t, const void *key) {
    return (t->count + 1) * 4 <= t->capacity * 3 || table_probe(t, key)->value;
}

// Returns what it displaced.
static association table_put(table *t, association entry) {
    association *bucket = table_probe(t, entry.key);
    association old = *bucket;
    if (!old.value)
        t->count++;
    *bucket = entry;
    return old;
}

// Closes the gap by moving later entries of the run back, so that there are no tombstones.
static association table_erase(table *t, const void *key) {
    association *bucket = table_probe(t, key);
    association old = *bucket;
    if (!old.value)
        return old;

    size_t mask = t->capacity - 1;
    size_t gap = (size_t)(bucket - t->buckets);
    for (size_t i = (gap + 1) & mask; t->buckets[i].value; i = (i + 1) & mask) {
        size_t home = table_home(t, t->buckets[i].key);
        bool probes_through_gap = DEFECT == 21 ? home <= gap : ((i - home) & mask) >= ((i - gap) & mask);
        if (probes_through_gap) {
            t->buckets[gap] = t->buckets[i];
            gap = i;
        }
    }
    t->buckets[gap] = (association){0};
    t->count--;
    return old;
}

// Moves every entry of `from`, which may be null, and frees it.
static void table_absorb(table *to, table *from) {
    if (!from)
        return;
    size_t end = DEFECT == 26 && to->capacity < from->capacity ? to->capacity : from->capacity;
    for (size_t i = 0; i < end; i++) {
        if (from->buckets[i].value)
            table_put(to, from->buckets[i]);
    }
    free(from);
}

// ---- Associations

// The reference that an association or a property with this policy stores.
static rt_object *acquire_value(rt_object *value, unsigned policy) {
    if (!value || !(policy & RT_OWNS))
        return value;
    return policy & RT_COPIES ? value->cls->copy(value) : rt_retain(value);
}

static void release_value(association entry) {
    if (entry.policy & RT_OWNS)
        rt_release(entry.value);
}

static void invalidate_lookups(stripe *s) {
    atomic_fetch_add(&s->version, 1);
}

// Called and returns with the lock held, but drops it to allocate: a large table takes long to clear, and other
// objects share the stripe.
static void make_room(rt_control *control, stripe *s, const void *key) {
    for (;;) {
        table *current = control->associations;
        if (current && table_can_take(current, key))
            return;
        size_t capacity = current ? current->capacity * 2 : TABLE_MIN;

        unlock(s);
        table *larger = table_new(capacity);
        lock(s);

        if (DEFECT != 8 || !current)
            current = control->associations;
        if (current && current->capacity >= capacity) {
            free(larger);
            continue;
        }
        table_absorb(larger, current);
        control->associations = larger;
    }
}

// Leaves the table half full at most, so that the next insertion does not grow it again.
static void shrink_if_sparse(rt_control *control, stripe *s) {
    table *current = control->associations;
    if (current->capacity < TABLE_SHRINKS_FROM || current->count * 8 > current->capacity)
        return;
    size_t capacity = current->capacity / 4;
    if (DEFECT == 16) {
        invalidate_lookups(s);
        unlock(s);
    }
    table *smaller = table_new(capacity);
    table_absorb(smaller, current);
    if (DEFECT == 16)
        lock(s);
    control->associations = smaller;
}

static association remove_locked(rt_control *control, stripe *s, const void *key) {
    table *current = control->associations;
    if (!current)
        return (association){0};
    association old = table_erase(current, key);
    if (current->count == 0) {
        control->associations = NULL;
        free(current);
    } else {
        shrink_if_sparse(control, s);
    }
    return old;
}

void rt_set_associated(rt_object *owner, const void *key, rt_object *value, unsigned policy) {
    // A copy runs the client's code, so it comes before the lock.
    value = acquire_value(value, policy);
    rt_control *control = value ? control_of(owner) : existing_control(owner);
    if (!control)
        return;

    stripe *s = stripe_for(association_stripes, control);
    association old;
    lock(s);
    if (value) {
        make_room(control, s, key);
        old = table_put(control->associations, (association){key, value, policy});
    } else {
        old = remove_locked(control, s, key);
    }
    if (DEFECT != 20)
        invalidate_lookups(s);
    unlock(s);
    if (DEFECT == 20)
        invalidate_lookups(s);
    release_value(old);
}

rt_object *rt_get_associated(rt_object *owner, const void *key) {
    rt_control *control = existing_control(owner);
    if (!control)
        return NULL;

    stripe *s = stripe_for(association_stripes, control);
    lookup *cached = &this_thread()->lookups[hash_pointer(key) % LOOKUP_CACHE_SIZE];
    if (cached->control == control && cached->key == key && cached->version == atomic_load(&s->version))
        return cached->value;

    lock(s);
    association found = control->associations ? *table_probe(control->associations, key) : (association){0};
    if (found.policy & RT_ATOMIC) {
        // Never cached: only the lock keeps the value alive until it is retained.
        rt_retain(found.value);
        unlock(s);
        return rt_autorelease(found.value);
    }
    uint64_t version = atomic_load(&s->version);
    unlock(s);
    if (DEFECT == 5)
        version = atomic_load(&s->version);
    *cached = (lookup){control, key, found.value, version};
    return found.value;
}

// Returns whether there were any.
static bool drop_associations(rt_control *control, bool dying) {
    stripe *s = stripe_for(association_stripes, control);
    bool locks = DEFECT != 13 || dying;
    if (locks)
        lock(s);
    table *dropped = control->associations;
    control->associations = NULL;
    // Needed for a dying owner too, because another object will get its control block.
    if (dropped && (DEFECT != 24 || !dying))
        invalidate_lookups(s);
    if (locks)
        unlock(s);

    if (!dropped)
        return false;
    for (size_t i = 0; i < dropped->capacity; i++)
        release_value(dropped->buckets[i]);
    free(dropped);
    return true;
}

void rt_remove_associations(rt_object *owner) {
    rt_control *control = existing_control(owner);
    if (control)
        drop_associations(control, false);
}

// ---- Properties

rt_object *rt_get_property(rt_object **ivar, bool atomic) {
    if (!atomic)
        return *ivar;
    stripe *s = stripe_for(property_stripes, ivar);
    lock(s);
    rt_object *value = *ivar;
    if (DEFECT != 1)
        rt_retain(value);
    unlock(s);
    if (DEFECT == 1)
        rt_retain(value);
    return rt_autorelease(value);
}

void rt_set_property(rt_object **ivar, rt_object *value, unsigned policy) {
    value = acquire_value(value, policy | RT_OWNS);
    stripe *s = stripe_for(property_stripes, ivar);
    bool locks = (policy & RT_ATOMIC) && !(DEFECT == 10 && (policy & RT_COPIES));
    if (locks)
        lock(s);
    rt_object *old = *ivar;
    *ivar = value;
    if (locks)
        unlock(s);
    rt_release(old);
}

// A struct is guarded by a sequence lock: its stripe's version is odd during a write. The bytes are accessed
// atomically, because a reader may overlap a writer before it finds that out.
static void read_bytes(void *into, const void *property, size_t size) {
    const _Atomic unsigned char *bytes = property;
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)into)[i] = atomic_load_explicit(&bytes[i], memory_order_acquire);
}

static void write_bytes(void *property, const void *from, size_t size) {
    _Atomic unsigned char *bytes = property;
    for (size_t i = 0; i < size; i++)
        atomic_store_explicit(&bytes[i], ((const unsigned char *)from)[i], memory_order_release);
}

void rt_get_struct(void *into, const void *property, size_t size) {
    stripe *s = stripe_for(struct_stripes, property);
    uint64_t before = atomic_load(&s->version);
    if (before % 2 == 0) {
        read_bytes(into, property, size);
        uint64_t after = atomic_load(&s->version);
        if (DEFECT == 18 ? after / 2 == before / 2 : after == before)
            return;
    }
    // Waiting on the mutex is better than spinning on a writer that may have been preempted.
    lock(s);
    read_bytes(into, property, size);
    unlock(s);
}

void rt_set_struct(void *property, const void *from, size_t size) {
    stripe *s = stripe_for(struct_stripes, property);
    lock(s);
    atomic_fetch_add(&s->version, 1);
    write_bytes(property, from, size);
    atomic_fetch_add(&s->version, 1);
    unlock(s);
}

// ---- Pool pages

// Shared by all threads, so that a pool which hovers around the end of a page does not call malloc each time.
static page reserve[RESERVE_PAGES];
static _Atomic unsigned reserve_taken; // a bit for each

static page *page_allocate(void) {
    for (unsigned i = 0; i < RESERVE_PAGES; i++) {
        unsigned bit = 1u << i;
        if (atomic_load(&reserve_taken) & bit)
            continue;
        unsigned taken = atomic_fetch_or(&reserve_taken, bit);
        if (!(taken & bit) || DEFECT == 3)
            return &reserve[i];
    }
    return allocate_zeroed(sizeof(page));
}

static void page_free(page *p) {
    uintptr_t offset = (uintptr_t)p - (uintptr_t)reserve;
    if (offset < sizeof reserve)
        atomic_fetch_and(&reserve_taken, ~(1u << offset / sizeof *p));
    else
        free(p);
}

// ---- Autorelease pools

static rt_object **add_cell(thread_state *thread, rt_object *object) {
    if (thread->hot->used == PAGE_CELLS) {
        page *child = page_allocate();
        child->parent = thread->hot;
        child->used = 0;
        thread->hot = child;
    }
    rt_object **cell = &thread->hot->cells[thread->hot->used++];
    *cell = object;
    return cell;
}

// Removes the top cell, which stays readable until the next call. Returns null if there is none.
static rt_object **take_cell(thread_state *thread) {
    while (thread->hot->used == 0) {
        page *empty = thread->hot;
        if (!empty->parent)
            return NULL;
        thread->hot = empty->parent;
        page_free(empty);
    }
    return &thread->hot->cells[--thread->hot->used];
}

// A return value that no caller took becomes an ordinary cell, before anything goes above it or is drained.
static void settle_returned(thread_state *thread) {
    if (thread->returned) {
        add_cell(thread, thread->returned);
        thread->returned = NULL;
    }
}

// Releases down to the boundary, or everything if that is null. A dealloc may add cells, so nothing is cached.
static void drain(thread_state *thread, rt_object **boundary) {
    for (;;) {
        settle_returned(thread);
        rt_object **cell = take_cell(thread);
        if (!cell || cell == boundary)
            return;
        rt_release(*cell);
    }
}

void *rt_pool_push(void) {
    thread_state *thread = this_thread();
    settle_returned(thread);
    rt_object **top = thread->hot->cells + thread->hot->used;
    rt_object **boundary = add_cell(thread, NULL);
    return DEFECT == 22 ? top : boundary;
}

void rt_pool_pop(void *token) {
    drain(this_thread(), token);
}

rt_object *rt_autorelease(rt_object *object) {
    if (object) {
        thread_state *thread = this_thread();
        settle_returned(thread);
        add_cell(thread, object);
    }
    return object;
}

// ---- The return-value handshake

rt_object *rt_autorelease_return(rt_object *object) {
    if (object) {
        thread_state *thread = this_thread();
        settle_returned(thread);
        thread->returned = object;
    }
    return object;
}

// Takes over the callee's reference, if it left one to this object.
static bool take_returned(rt_object *object) {
    thread_state *thread = this_thread();
    if (thread->returned != object)
        return false;
    thread->returned = NULL;
    return true;
}

rt_object *rt_retain_returned(rt_object *object) {
    if (object && !take_returned(object))
        rt_retain(object);
    return object;
}

rt_object *rt_claim_returned(rt_object *object) {
    if (object && take_returned(object))
        rt_release(object);
    return object;
}

// ---- Threads

static pthread_key_t thread_key;
static pthread_once_t thread_key_once = PTHREAD_ONCE_INIT;

static void thread_exit(void *state) {
    thread_state *thread = state;
    // The key has been cleared, but the deallocs that the drain causes must still find this state.
    pthread_setspecific(thread_key, thread);
    drain(thread, NULL);
    magazine_empty(thread);
    pthread_setspecific(thread_key, NULL);
    free(thread);
}

static void create_thread_key(void) {
    if (pthread_key_create(&thread_key, thread_exit) != 0)
        fatal("no thread key is left");
}

static thread_state *this_thread(void) {
    pthread_once(&thread_key_once, create_thread_key);
    thread_state *thread = pthread_getspecific(thread_key);
    if (!thread) {
        thread = allocate_zeroed(sizeof *thread);
        thread->hot = &thread->first_page;
        if (pthread_setspecific(thread_key, thread) != 0)
            fatal("out of memory");
    }
    return thread;
}
