// The runtime. -DDEFECT=n plants one of the defects of DEFECTS.md; without it the code is meant to be correct.
//
// Lock order: weak shards, by ascending address, come before a count shard. So does one association shard, or one
// property stripe. A count shard is a leaf. No lock is held across a release or a class callback.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "runtime.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef DEFECT
#define DEFECT 0
#endif

#ifdef WITNESS
void rt_witness_hook(const char *name);
#define HOOK(name) rt_witness_hook(name)
#else
#define HOOK(name) ((void)0)
#endif

#define RELAXED memory_order_relaxed
#define ACQUIRE memory_order_acquire
#define RELEASE memory_order_release
#define ACQ_REL memory_order_acq_rel

// An object's state word. While SPILLED is set, the inline count is at least 1 and the rest is in a count shard.
enum {
    INLINE_MAX = 63,
    SPILL_BATCH = 32,
    SPILLED = 1 << 6,
    DYING = 1 << 7,
    WEAKLY_REFERENCED = 1 << 8,
    HAS_ASSOCIATIONS = 1 << 9,
};

enum {
    CACHE_LINE = 64,
    SHARDS = 8,
    PROPERTY_STRIPES = 16,
    MIN_BUCKETS = 8,
    MIN_WEAK_SLOTS = 4,
    MIN_ASSOCIATIONS = 2,
    ARENA_ENTRIES = 128,
    MAGAZINE_SIZE = 8,
    PAGE_CELLS = 61,
    MAX_CACHED_PAGES = 6,
    SPINS_BEFORE_YIELD = 16,
};

// ---- Utilities ----

static _Noreturn void fatal(const char *message) {
    fprintf(stderr, "runtime: %s\n", message);
    abort();
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}

static uint64_t hash_pointer(const void *pointer) {
    uint64_t hash = ((uintptr_t)pointer >> 3) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

// Shards use the hash's high bits, and buckets its low ones.
static size_t stripe_of(const void *pointer, size_t stripes) {
    return (hash_pointer(pointer) >> 56) % stripes;
}

// ---- Locks ----

struct ticket_lock {
    _Atomic uint32_t next;
    _Atomic uint32_t serving;
};

static void ticket_acquire(struct ticket_lock *lock) {
    uint32_t ticket = atomic_fetch_add_explicit(&lock->next, 1, RELAXED);
    for (unsigned spins = 0; atomic_load_explicit(&lock->serving, ACQUIRE) != ticket; spins++) {
        if (spins < SPINS_BEFORE_YIELD)
            __builtin_ia32_pause();
        else
            sched_yield();
    }
}

static void ticket_release(struct ticket_lock *lock) {
    atomic_fetch_add_explicit(&lock->serving, 1, RELEASE);
}

// ---- Per-thread state ----

struct association {
    const void *key;
    void *value;
    rt_policy policy;
};

// What a table knows about one object. All three kinds of table use it, so that they can share the caches.
struct entry {
    const rt_object *object;
    union {
        size_t spilled;
        void *items;
        rt_weak **slots;
        struct association *associations;
    };
    size_t length;
    size_t capacity;
    _Atomic uint32_t next_free; // in the depot: the arena index of the next entry plus one, or 0
};

struct page {
    struct page *below;     // in a thread's stack
    struct page *next_free; // in the page cache
    size_t used;
    void *cells[PAGE_CELLS]; // null marks the start of a pool
};

struct thread_state {
    bool attached;
    struct page *top;
    size_t depth; // the cells in use, over all pages
    size_t loaded;
    struct entry *magazine[MAGAZINE_SIZE];
};

static _Thread_local struct thread_state this_thread;
static pthread_key_t exit_key;
static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;

static void on_thread_exit(void *state) {
    (void)state;
    rt_thread_detach();
}

static void create_exit_key(void) {
    if (pthread_key_create(&exit_key, on_thread_exit))
        fatal("cannot create a thread key");
}

static struct thread_state *current_thread(void) {
    struct thread_state *self = &this_thread;
    if (!self->attached) {
        pthread_once(&exit_key_once, create_exit_key);
        if (pthread_setspecific(exit_key, self))
            fatal("cannot set a thread key");
        self->attached = true;
    }
    return self;
}

// ---- Entries: a magazine for each thread, over a lock-free depot, over a fixed arena, over the heap ----

static struct entry arena[ARENA_ENTRIES];
static _Atomic uint32_t arena_used;

// The low half is the top entry's index plus one. The high half counts changes, so that a stale pop fails.
// Only arena entries go here, since a pop may read the link of an entry that another thread has just taken.
static _Atomic uint64_t depot;

static uint64_t depot_successor(uint64_t head, uint32_t top) {
    if (DEFECT == 11)
        return top;
    return ((head >> 32) + 1) << 32 | top;
}

static void depot_push(struct entry *entry) {
    uint32_t top = (uint32_t)(entry - arena) + 1;
    uint64_t head = atomic_load_explicit(&depot, RELAXED);
    do
        atomic_store_explicit(&entry->next_free, (uint32_t)head, RELAXED);
    while (!atomic_compare_exchange_weak_explicit(&depot, &head, depot_successor(head, top), RELEASE, RELAXED));
}

static struct entry *depot_pop(void) {
    uint64_t head = atomic_load_explicit(&depot, ACQUIRE);
    while ((uint32_t)head) {
        struct entry *entry = &arena[(uint32_t)head - 1];
        uint32_t next = atomic_load_explicit(&entry->next_free, RELAXED);
        HOOK("depot-pop");
        if (atomic_compare_exchange_weak_explicit(&depot, &head, depot_successor(head, next), ACQUIRE, ACQUIRE))
            return entry;
    }
    return NULL;
}

static struct entry *arena_carve(void) {
    uint32_t used = atomic_load_explicit(&arena_used, RELAXED);
    while (used < ARENA_ENTRIES)
        if (atomic_compare_exchange_weak_explicit(&arena_used, &used, used + 1, RELAXED, RELAXED))
            return &arena[used];
    return NULL;
}

static bool in_arena(const struct entry *entry) {
    return (uintptr_t)entry - (uintptr_t)arena < sizeof arena;
}

static void magazine_refill(struct thread_state *self) {
    while (self->loaded < MAGAZINE_SIZE / 2) {
        struct entry *entry = depot_pop();
        if (!entry && !(entry = arena_carve()))
            return;
        self->magazine[self->loaded++] = entry;
    }
}

static void magazine_flush(struct thread_state *self, size_t keep) {
    while (self->loaded > keep)
        depot_push(self->magazine[--self->loaded]);
}

static struct entry *entry_new(const rt_object *object) {
    struct thread_state *self = current_thread();
    if (!self->loaded)
        magazine_refill(self);
    struct entry *entry = self->loaded ? self->magazine[--self->loaded] : allocate(1, sizeof *entry);
    entry->object = object;
    entry->items = NULL;
    entry->length = 0;
    entry->capacity = 0;
    return entry;
}

static void entry_recycle(struct entry *entry) {
    if (!in_arena(entry)) {
        free(entry);
        return;
    }
    struct thread_state *self = current_thread();
    if (self->loaded == MAGAZINE_SIZE)
        magazine_flush(self, MAGAZINE_SIZE / 2);
    self->magazine[self->loaded++] = entry;
}

static void entry_recycle_with_items(struct entry *entry) {
    free(entry->items);
    entry_recycle(entry);
}

static void entry_adopt(struct entry *entry, void *items, size_t capacity, size_t item_size) {
    if (entry->length)
        memcpy(items, entry->items, entry->length * item_size);
    free(entry->items);
    entry->items = items;
    entry->capacity = capacity;
}

// Makes room for one more item.
static void entry_reserve(struct entry *entry, size_t minimum, size_t item_size) {
    if (entry->length < entry->capacity)
        return;
    size_t capacity = entry->capacity ? entry->capacity * 2 : minimum;
    entry_adopt(entry, allocate(capacity, item_size), capacity, item_size);
}

// Halves an array that has grown at least twice and is down to a quarter.
static void entry_compact(struct entry *entry, size_t minimum, size_t item_size) {
    if (entry->capacity < minimum * 4 || entry->length > entry->capacity / 4)
        return;
    size_t capacity = entry->capacity / 2;
    entry_adopt(entry, allocate(capacity, item_size), capacity, item_size);
}

// ---- Tables: linear probing with backward-shift deletion. The caller holds the shard's lock. ----

struct table {
    struct entry **buckets;
    size_t capacity; // 0 or a power of two
    size_t count;
};

static struct entry *table_find(const struct table *table, const rt_object *object) {
    if (!table->count)
        return NULL;
    size_t mask = table->capacity - 1;
    for (size_t i = hash_pointer(object) & mask; table->buckets[i]; i = (i + 1) & mask)
        if (table->buckets[i]->object == object)
            return table->buckets[i];
    return NULL;
}

static void place(struct entry **buckets, size_t capacity, struct entry *entry) {
    size_t i = hash_pointer(entry->object) & (capacity - 1);
    while (buckets[i])
        i = (i + 1) & (capacity - 1);
    buckets[i] = entry;
}

static void table_resize(struct table *table, size_t capacity) {
    struct entry **buckets = allocate(capacity, sizeof *buckets);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->buckets[i])
            place(buckets, capacity, table->buckets[i]);
    HOOK("table-resize");
    free(table->buckets);
    table->buckets = buckets;
    table->capacity = capacity;
}

static struct entry *table_find_or_add(struct table *table, const rt_object *object) {
    struct entry *entry = table_find(table, object);
    if (entry)
        return entry;
    if ((table->count + 1) * 4 > table->capacity * 3)
        table_resize(table, table->capacity ? table->capacity * 2 : MIN_BUCKETS);
    entry = entry_new(object);
    place(table->buckets, table->capacity, entry);
    table->count++;
    return entry;
}

static void table_unlink(struct table *table, const struct entry *entry) {
    size_t mask = table->capacity - 1;
    size_t hole = hash_pointer(entry->object) & mask;
    for (; table->buckets[hole] != entry; hole = (hole + 1) & mask)
        if (!table->buckets[hole])
            fatal("a side table is corrupt");

    // A later entry of the run moves into the hole if the hole is on the way from its home bucket.
    for (size_t i = (hole + 1) & mask; table->buckets[i]; i = (i + 1) & mask) {
        size_t home = hash_pointer(table->buckets[i]->object) & mask;
        bool moves = DEFECT == 22 ? home <= hole : ((i - home) & mask) >= ((i - hole) & mask);
        if (moves) {
            table->buckets[hole] = table->buckets[i];
            hole = i;
        }
    }
    table->buckets[hole] = NULL;
    table->count--;
}

static void table_trim(struct table *table) {
    if (table->capacity > MIN_BUCKETS && table->count * 8 <= table->capacity)
        table_resize(table, table->capacity / 2);
}

static void table_remove(struct table *table, const struct entry *entry) {
    table_unlink(table, entry);
    table_trim(table);
}

// ---- Shards ----

struct count_shard {
    _Alignas(CACHE_LINE) struct ticket_lock lock;
    struct table table;
};

struct rw_shard {
    _Alignas(CACHE_LINE) pthread_rwlock_t lock;
    struct table table;
};

struct property_stripe {
    _Alignas(CACHE_LINE) struct ticket_lock lock;
};

#define RW_SHARD                                                                                                       \
    { .lock = PTHREAD_RWLOCK_INITIALIZER }
#define RW_SHARDS                                                                                                      \
    { RW_SHARD, RW_SHARD, RW_SHARD, RW_SHARD, RW_SHARD, RW_SHARD, RW_SHARD, RW_SHARD }
_Static_assert(SHARDS == 8, "RW_SHARDS must initialize each shard");

static struct count_shard count_shards[SHARDS];
static struct rw_shard weak_shards[SHARDS] = RW_SHARDS;
static struct rw_shard association_shards[SHARDS] = RW_SHARDS;
static struct property_stripe property_stripes[PROPERTY_STRIPES];

static struct count_shard *count_shard_of(const void *pointer) {
    return &count_shards[stripe_of(pointer, SHARDS)];
}

static struct rw_shard *weak_shard_of(const void *pointer) {
    return &weak_shards[stripe_of(pointer, SHARDS)];
}

static struct rw_shard *association_shard_of(const void *pointer) {
    return &association_shards[stripe_of(pointer, SHARDS)];
}

static void read_lock(struct rw_shard *shard) {
    if (pthread_rwlock_rdlock(&shard->lock))
        fatal("cannot take a read lock");
}

static void write_lock(struct rw_shard *shard) {
    if (pthread_rwlock_wrlock(&shard->lock))
        fatal("cannot take a write lock");
}

static void unlock(struct rw_shard *shard) {
    pthread_rwlock_unlock(&shard->lock);
}

// ---- Counts ----

static void destroy(rt_object *object, uint32_t state);

static uint32_t load_state(rt_object *object) {
    return atomic_load_explicit(&object->state, RELAXED);
}

static uint32_t inline_count(uint32_t state) {
    return state & INLINE_MAX;
}

static uint32_t with_count(uint32_t state, uint32_t count) {
    return (state & ~(uint32_t)INLINE_MAX) | count;
}

void *rt_new(const rt_class *cls) {
    rt_object *object = allocate(1, cls->size);
    atomic_init(&object->state, 1);
    object->cls = cls;
    return object;
}

// Adds a reference to a full inline count, by moving a batch to the side table. Gives false if the state has changed.
static bool retain_by_spilling(rt_object *object, uint32_t state) {
    struct count_shard *shard = count_shard_of(object);
    uint32_t next = with_count(state, INLINE_MAX + 1 - SPILL_BATCH) | SPILLED;
    if (DEFECT != 9)
        ticket_acquire(&shard->lock);
    bool done = atomic_compare_exchange_strong_explicit(&object->state, &state, next, RELAXED, RELAXED);
    HOOK("spill");
    if (DEFECT == 9)
        ticket_acquire(&shard->lock);
    if (done)
        table_find_or_add(&shard->table, object)->spilled += SPILL_BATCH;
    ticket_release(&shard->lock);
    return done;
}

void *rt_retain(void *pointer) {
    rt_object *object = pointer;
    if (!object)
        return NULL;
    uint32_t state = load_state(object);
    for (;;) {
        if (inline_count(state) == INLINE_MAX) {
            if (retain_by_spilling(object, state))
                return object;
            state = load_state(object);
        } else if (atomic_compare_exchange_weak_explicit(&object->state, &state, state + 1, RELAXED, RELAXED)) {
            return object;
        }
    }
}

bool rt_try_retain(void *pointer) {
    rt_object *object = pointer;
    if (!object)
        return false;
    uint32_t state = load_state(object);
    if (DEFECT == 5 && (state & DYING))
        return false;
    while (DEFECT == 5 || !(state & DYING)) {
        HOOK("try-retain");
        if (DEFECT != 26 && inline_count(state) == INLINE_MAX) {
            if (retain_by_spilling(object, state))
                return true;
            state = load_state(object);
        } else if (atomic_compare_exchange_weak_explicit(&object->state, &state, state + 1, RELAXED, RELAXED)) {
            return true;
        }
    }
    return false;
}

// Drops the last inline reference, and brings a batch back from the side table. Gives false if that is no longer what
// is needed. Once the exchange has succeeded, other threads may free the object.
static bool release_by_borrowing(rt_object *object) {
    struct count_shard *shard = count_shard_of(object);
    bool done = false;
    HOOK("borrow-start");
    ticket_acquire(&shard->lock);
    uint32_t state = load_state(object);
    if ((state & SPILLED) && (DEFECT == 13 || inline_count(state) == 1)) {
        struct entry *entry = table_find(&shard->table, object);
        if (!entry)
            fatal("a spilled count is missing");
        size_t left = entry->spilled - SPILL_BATCH;
        uint32_t next = with_count(left ? state : state & ~(uint32_t)SPILLED, SPILL_BATCH);
        HOOK("borrow");
        done = atomic_compare_exchange_strong_explicit(&object->state, &state, next, RELEASE, RELAXED);
        if (done || (DEFECT == 2 && left))
            entry->spilled = left;
        if (done && !left) {
            table_remove(&shard->table, entry);
            entry_recycle(entry);
        }
    }
    ticket_release(&shard->lock);
    return done;
}

void rt_release(void *pointer) {
    rt_object *object = pointer;
    if (!object)
        return;
    uint32_t state = load_state(object);
    for (;;) {
        uint32_t count = inline_count(state);
        if (!count)
            fatal("an object was released too often");
        if (count == 1 && (state & SPILLED)) {
            if (release_by_borrowing(object))
                return;
            state = load_state(object);
        } else if (count == 1 && !(state & DYING)) {
            if (atomic_compare_exchange_weak_explicit(&object->state, &state, (state - 1) | DYING, ACQ_REL, RELAXED)) {
                destroy(object, state);
                return;
            }
        } else if (atomic_compare_exchange_weak_explicit(&object->state, &state, state - 1, RELEASE, RELAXED)) {
            return;
        }
    }
}

bool rt_is_dying(void *object) {
    return object && (load_state(object) & DYING);
}

size_t rt_retain_count(void *pointer) {
    rt_object *object = pointer;
    if (!object)
        return 0;
    uint32_t state = load_state(object);
    if (!(state & SPILLED))
        return inline_count(state);

    struct count_shard *shard = count_shard_of(object);
    HOOK("count");
    ticket_acquire(&shard->lock);
    if (DEFECT != 19)
        state = load_state(object);
    struct entry *entry = table_find(&shard->table, object);
    size_t count = inline_count(state) + (entry ? entry->spilled : 0);
    ticket_release(&shard->lock);
    return count;
}

void rt_store_strong(void **variable, void *value) {
    void *old = *variable;
    if (old == value)
        return;
    *variable = rt_retain(value);
    rt_release(old);
}

// Takes the reference that a policy asks for. It may call out.
static void *acquire_value(void *value, rt_policy policy) {
    rt_object *object = value;
    if (!object || policy == RT_ASSIGN)
        return object;
    if ((policy & RT_COPY) && object->cls->copy)
        return object->cls->copy(object);
    return rt_retain(object);
}

// ---- Weak references ----
//
// A slot is guarded by the shard of the object that it holds, or by the shard of its own address while it holds null.
// An object's memory lasts until its slots are cleared, so it may be touched once a slot is seen to hold it under that
// lock.

static rt_object *slot_get(rt_weak *slot) {
    return atomic_load_explicit(&slot->referent, ACQUIRE);
}

static void slot_set(rt_weak *slot, rt_object *object) {
    atomic_store_explicit(&slot->referent, object, RELEASE);
}

// Either shard may be null, and they may be the same.
static void lock_pair(struct rw_shard *first, struct rw_shard *second) {
    if (DEFECT != 4 && first && second && first > second) {
        struct rw_shard *lower = second;
        second = first;
        first = lower;
    }
    if (first)
        write_lock(first);
    HOOK("lock-pair");
    if (second && second != first)
        write_lock(second);
}

static void unlock_pair(struct rw_shard *first, struct rw_shard *second) {
    if (second && second != first)
        unlock(second);
    if (first)
        unlock(first);
}

// Gives false, and does nothing, for a dying object.
static bool weak_register(rt_object *object, rt_weak *slot) {
    uint32_t state = load_state(object);
    if (state & DYING)
        return false;
    if (!(state & WEAKLY_REFERENCED))
        atomic_fetch_or_explicit(&object->state, WEAKLY_REFERENCED, RELAXED);

    struct entry *entry = table_find_or_add(&weak_shard_of(object)->table, object);
    entry_reserve(entry, MIN_WEAK_SLOTS, sizeof *entry->slots);
    size_t index = entry->length;
    HOOK("weak-register");
    entry->slots[index] = slot;
    entry->length = index + 1;
    return true;
}

static size_t weak_index(const struct entry *entry, const rt_weak *slot) {
    for (size_t i = 0; entry && i < entry->length; i++)
        if (entry->slots[i] == slot)
            return i;
    fatal("a weak slot is not registered");
}

static void weak_unregister(rt_object *object, rt_weak *slot) {
    struct table *table = &weak_shard_of(object)->table;
    struct entry *entry = table_find(table, object);
    size_t index = weak_index(entry, slot);
    if (!--entry->length) {
        table_remove(table, entry);
        entry_recycle_with_items(entry);
        return;
    }
    if (DEFECT == 21)
        entry_compact(entry, MIN_WEAK_SLOTS, sizeof *entry->slots);
    entry->slots[index] = entry->slots[entry->length];
    if (DEFECT != 21)
        entry_compact(entry, MIN_WEAK_SLOTS, sizeof *entry->slots);
}

void *rt_weak_init(rt_weak *slot, void *value) {
    atomic_init(&slot->referent, NULL);
    if (!value)
        return NULL;
    struct rw_shard *shard = weak_shard_of(value);
    write_lock(shard);
    if (weak_register(value, slot))
        slot_set(slot, value);
    else
        value = NULL;
    unlock(shard);
    return value;
}

void *rt_weak_store(rt_weak *slot, void *value) {
    struct rw_shard *from, *to = value ? weak_shard_of(value) : NULL;
    rt_object *old;
    for (;;) {
        old = slot_get(slot);
        if (!old && !value)
            return NULL;
        from = old ? weak_shard_of(old) : DEFECT == 6 ? NULL : weak_shard_of(slot);
        lock_pair(from, to);
        if (slot_get(slot) == old)
            break;
        unlock_pair(from, to);
    }

    if (old) {
        weak_unregister(old, slot);
        if (DEFECT == 14)
            slot_set(slot, NULL);
    }
    if (value && !weak_register(value, slot))
        value = NULL;
    slot_set(slot, value);
    unlock_pair(from, to);
    return value;
}

void rt_weak_destroy(rt_weak *slot) {
    rt_weak_store(slot, NULL);
}

void *rt_weak_load_retained(rt_weak *slot) {
    for (rt_object *object; (object = slot_get(slot));) {
        struct rw_shard *shard = weak_shard_of(object);
        HOOK("weak-load");
        read_lock(shard);
        if (DEFECT == 1 || slot_get(slot) == object) {
            bool alive = rt_try_retain(object);
            unlock(shard);
            return alive ? object : NULL;
        }
        unlock(shard);
    }
    return NULL;
}

void rt_weak_copy(rt_weak *fresh, rt_weak *source) {
    atomic_init(&fresh->referent, NULL);
    for (rt_object *object; (object = slot_get(source));) {
        struct rw_shard *shard = weak_shard_of(object);
        if (DEFECT == 8)
            read_lock(shard);
        else
            write_lock(shard);
        bool current = slot_get(source) == object;
        if (current && weak_register(object, fresh))
            slot_set(fresh, object);
        unlock(shard);
        if (current)
            return;
    }
}

void rt_weak_move(rt_weak *fresh, rt_weak *source) {
    atomic_init(&fresh->referent, NULL);
    for (rt_object *object; (object = slot_get(source));) {
        struct rw_shard *shard = weak_shard_of(object);
        HOOK("weak-move");
        write_lock(shard);
        bool current = slot_get(source) == object;
        if (current) {
            struct entry *entry = table_find(&shard->table, object);
            size_t index = weak_index(entry, source);
            entry->slots[index] = fresh;
            slot_set(fresh, object);
            slot_set(source, NULL);
        }
        unlock(shard);
        if (current || DEFECT == 17)
            return;
    }
}

static void weak_clear(rt_object *object) {
    struct rw_shard *shard = weak_shard_of(object);
    write_lock(shard);
    struct entry *entry = table_find(&shard->table, object);
    if (!entry) {
        unlock(shard);
        return;
    }
    table_unlink(&shard->table, entry);
    if (DEFECT != 18)
        table_trim(&shard->table);
    if (DEFECT == 12)
        unlock(shard);
    HOOK("weak-clear");
    for (size_t i = 0; i < entry->length; i++)
        slot_set(entry->slots[i], NULL);
    if (DEFECT != 12)
        unlock(shard);
    entry_recycle_with_items(entry);
    if (DEFECT == 18)
        table_trim(&shard->table);
}

// ---- Autorelease pools ----

// A lock-free stack of spare pages. A taker detaches the whole stack, so it never follows a link that it does not own.
static _Atomic(struct page *) page_cache;
static _Atomic unsigned cached_pages;

static void page_cache_push(struct page *first, struct page *last) {
    struct page *head = atomic_load_explicit(&page_cache, RELAXED);
    last->next_free = head;
    HOOK("page-push");
    while (!atomic_compare_exchange_weak_explicit(&page_cache, &head, first, RELEASE, RELAXED))
        if (DEFECT != 16)
            last->next_free = head;
}

static struct page *page_new(void) {
    struct page *page = atomic_exchange_explicit(&page_cache, NULL, ACQUIRE);
    if (!page)
        return allocate(1, sizeof *page);
    atomic_fetch_sub_explicit(&cached_pages, 1, RELAXED);
    if (page->next_free) {
        struct page *last = page->next_free;
        while (last->next_free)
            last = last->next_free;
        page_cache_push(page->next_free, last);
    }
    return page;
}

static void page_recycle(struct page *page) {
    if (atomic_fetch_add_explicit(&cached_pages, 1, RELAXED) < MAX_CACHED_PAGES) {
        page_cache_push(page, page);
        return;
    }
    atomic_fetch_sub_explicit(&cached_pages, 1, RELAXED);
    free(page);
}

static void cell_push(struct thread_state *self, void *object) {
    if (!self->top || self->top->used == PAGE_CELLS) {
        struct page *page = page_new();
        page->below = self->top;
        page->used = 0;
        self->top = page;
    }
    self->top->cells[self->top->used++] = object;
    self->depth++;
}

// An empty page is given up only when the one below it is needed, so a thread keeps its first page.
static void *cell_pop(struct thread_state *self) {
    if (!self->top->used) {
        struct page *empty = self->top;
        self->top = empty->below;
        page_recycle(empty);
    }
    self->depth--;
    return self->top->cells[--self->top->used];
}

// Each release can run a dealloc, which can push, pop and autorelease.
static void drain(struct thread_state *self, size_t floor) {
    size_t pending = self->depth - floor;
    while (DEFECT == 23 ? pending-- > 0 : self->depth > floor)
        rt_release(cell_pop(self));
}

// The token is the depth just above the pool's marker.
void *rt_pool_push(void) {
    struct thread_state *self = current_thread();
    cell_push(self, NULL);
    return (void *)(uintptr_t)self->depth;
}

void rt_pool_pop(void *token) {
    struct thread_state *self = current_thread();
    size_t depth = (uintptr_t)token;
    if (!depth || depth > self->depth)
        fatal("a pool was popped that is not in place");
    drain(self, depth - 1);
}

void *rt_autorelease(void *object) {
    if (object)
        cell_push(current_thread(), object);
    return object;
}

void rt_thread_detach(void) {
    struct thread_state *self = &this_thread;
    if (!self->attached)
        return;
    drain(self, 0);
    while (self->top) {
        struct page *page = self->top;
        self->top = page->below;
        page_recycle(page);
    }
    self->depth = 0;
    magazine_flush(self, 0);
    pthread_setspecific(exit_key, NULL);
    self->attached = false;
}

// ---- Associations ----

static struct association *association_find(const struct entry *entry, const void *key) {
    for (size_t i = 0; entry && i < entry->length; i++)
        if (entry->associations[i].key == key)
            return &entry->associations[i];
    return NULL;
}

static void association_release(struct association association) {
    if (association.policy != RT_ASSIGN)
        rt_release(association.value);
}

static void mark_associated(rt_object *owner) {
    uint32_t state = load_state(owner);
    if (state & HAS_ASSOCIATIONS)
        return;
    HOOK("mark-associated");
    if (DEFECT == 7)
        atomic_store_explicit(&owner->state, state | HAS_ASSOCIATIONS, RELAXED);
    else
        atomic_fetch_or_explicit(&owner->state, HAS_ASSOCIATIONS, RELAXED);
}

static void association_append(struct rw_shard *shard, rt_object *owner, struct association association) {
    struct entry *entry = table_find_or_add(&shard->table, owner);
    if (DEFECT == 15 && entry->length && entry->length == entry->capacity) {
        size_t capacity = entry->capacity * 2;
        unlock(shard);
        void *items = allocate(capacity, sizeof association);
        HOOK("association-append");
        write_lock(shard);
        entry_adopt(entry, items, capacity, sizeof association);
    }
    HOOK("association-append");
    entry_reserve(entry, MIN_ASSOCIATIONS, sizeof association);
    entry->associations[entry->length++] = association;
}

static void association_erase(struct rw_shard *shard, struct entry *entry, struct association *association) {
    *association = entry->associations[--entry->length];
    if (entry->length) {
        entry_compact(entry, MIN_ASSOCIATIONS, sizeof *association);
        return;
    }
    table_remove(&shard->table, entry);
    entry_recycle_with_items(entry);
}

void rt_associate(void *owner, const void *key, void *value, rt_policy policy) {
    struct association fresh = {key, acquire_value(value, policy), policy};
    struct association old = {key, NULL, RT_ASSIGN};
    if (fresh.value)
        mark_associated(owner);

    struct rw_shard *shard = association_shard_of(owner);
    write_lock(shard);
    struct entry *entry = table_find(&shard->table, owner);
    struct association *found = association_find(entry, key);
    if (found) {
        old = *found;
        if (fresh.value)
            *found = fresh;
        else
            association_erase(shard, entry, found);
    } else if (fresh.value) {
        association_append(shard, owner, fresh);
    }
    unlock(shard);
    association_release(old);
}

void *rt_associated(void *owner, const void *key) {
    if (!(load_state(owner) & HAS_ASSOCIATIONS))
        return NULL;
    struct rw_shard *shard = association_shard_of(owner);
    read_lock(shard);
    struct association *found = association_find(table_find(&shard->table, owner), key);
    void *value = found ? found->value : NULL;
    bool atomic = found && (found->policy & RT_ATOMIC);
    if (DEFECT == 3)
        unlock(shard);
    HOOK("association-get");
    if (atomic)
        rt_retain(value);
    if (DEFECT != 3)
        unlock(shard);
    return atomic ? rt_autorelease(value) : value;
}

// Gives false if there were none. That is the usual end of a dealloc, so it is found without the write lock.
static bool release_associations(rt_object *owner) {
    struct rw_shard *shard = association_shard_of(owner);
    read_lock(shard);
    struct entry *entry = table_find(&shard->table, owner);
    unlock(shard);
    if (!entry)
        return false;

    HOOK("association-upgrade");
    write_lock(shard);
    if (DEFECT != 20)
        entry = table_find(&shard->table, owner);
    if (entry)
        table_remove(&shard->table, entry);
    unlock(shard);
    if (!entry)
        return false;

    for (size_t i = 0; i < entry->length; i++)
        association_release(entry->associations[i]);
    entry_recycle_with_items(entry);
    return true;
}

void rt_remove_associations(void *owner) {
    if (load_state(owner) & HAS_ASSOCIATIONS)
        release_associations(owner);
}

// ---- Properties ----

static struct ticket_lock *property_lock_of(void **storage) {
    return &property_stripes[stripe_of(storage, PROPERTY_STRIPES)].lock;
}

void *rt_get_property(void **storage, bool atomic) {
    if (!atomic)
        return *storage;
    struct ticket_lock *lock = property_lock_of(storage);
    ticket_acquire(lock);
    void *value = rt_retain(*storage);
    ticket_release(lock);
    return rt_autorelease(value);
}

void rt_set_property(void **storage, void *value, rt_policy policy) {
    value = acquire_value(value, policy | RT_RETAIN);
    if (!(policy & RT_ATOMIC)) {
        void *old = *storage;
        *storage = value;
        rt_release(old);
        return;
    }

    struct ticket_lock *lock = property_lock_of(storage);
    void *old = DEFECT == 10 ? *storage : NULL;
    HOOK("property-set");
    ticket_acquire(lock);
    if (DEFECT != 10)
        old = *storage;
    *storage = value;
    if (DEFECT == 25)
        rt_release(old);
    ticket_release(lock);
    if (DEFECT != 25)
        rt_release(old);
}

// ---- Dealloc ----

// `state` is what the last release found.
static void destroy(rt_object *object, uint32_t state) {
    if (object->cls->dealloc)
        object->cls->dealloc(object);
    for (const rt_class *cls = object->cls; cls; cls = cls->super)
        if (cls->destruct)
            cls->destruct(object);

    // The callbacks may have added associations, and so may the dealloc of each value.
    if (DEFECT != 24)
        state = load_state(object);
    if (state & HAS_ASSOCIATIONS)
        while (release_associations(object))
            continue;
    if (state & WEAKLY_REFERENCED)
        weak_clear(object);
    free(object);
}
