// Most objects only ever need a count, which they keep in their header word. The first weak reference or association
// inflates that word into a pointer to a record, as a JVM inflates a lock, and the object keeps the record for life.
//
// Weak slots point at the record and are linked into its list. Weak loads and atomic getters take no lock: they
// announce what they are about to touch in a hazard pointer, and whoever would let go of it waits for them.
//
// No lock and no hazard pointer is held across a release or a call to a class, since those can run any code.
//
// -DDEFECT=n plants one of the defects that DEFECTS.md lists.
#define _POSIX_C_SOURCE 200809L
#include "runtime.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#ifndef DEFECT
#define DEFECT 0
#endif
#define PLANTED(n) (DEFECT == (n))

// A thin header word and a record's count have the same layout, so inflation copies one to the other.
enum {
    FAT = 1,   // the rest of the word is the address of a record
    DYING = 2, // dealloc has begun, and a count that returns to zero means nothing
    ONE = 4,
};

enum {
    THIN_MAX = 1023,   // an object this popular is likely contended, and a record's count needs no CAS loop
    RESERVE = 64,      // records in static storage; a program that needs more at once gets them from the heap
    SPARES = 8,        // free records that a thread keeps for itself
    POOL_INLINE = 24,  // pool cells that a thread has before it needs an array
    TABLE_MIN = 4,     // buckets in a new association table
    TABLE_SHRINK = 16, // a smaller table is not worth shrinking
    SEQUENCES = 8,     // sequence locks, shared by all struct properties
};

typedef struct {
    const void *key;
    rt_object *value; // null in an empty bucket, which leaves the null key usable
    unsigned policy;
} association;

// Open addressing with linear probing. The capacity is a power of two, and some bucket is always empty.
typedef struct {
    size_t capacity, count;
    association buckets[];
} table;

struct rt_record {
    _Atomic uintptr_t refs;
    rt_object *object;

    pthread_mutex_t weak_lock; // guards the list, the links of its slots, and any change to their targets
    rt_weak *slots;

    pthread_rwlock_t table_lock;
    table *table;           // null when there are no associations
    _Atomic uint64_t stamp; // renewed by each change to the table, and never shared with another record

    uint32_t number;            // its place in the reserve, counted from 1; 0 for a record on the heap
    _Atomic uint32_t next_free; // atomic because a pop that is about to fail may still read it
};

typedef struct thread {
    _Atomic(const void *) hazard;
    struct thread *next;

    rt_record *spares[SPARES];
    size_t spare_count;

    // The last association lookup whose result needed no retain.
    struct {
        uint64_t stamp;
        const void *key;
        rt_object *value;
    } memo;

    // All of the thread's pools, as one stack. Each starts with a null cell.
    rt_object **cells;
    size_t depth, capacity;
    bool offered; // the top cell is a return value, which the caller may take back
    rt_object *inline_cells[POOL_INLINE];
} thread;

static void *allocate_zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static size_t hash(const void *address) {
    return (size_t)((uint64_t)(uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

// ---- The reserve of records ----

static rt_record reserve[RESERVE];

// A lock-free stack. The low half is the number of the top record. The high half counts changes, so that a pop
// notices when its record has left and come back with another successor.
static _Atomic uint64_t free_records;

static uint64_t with_top(uint64_t head, uint32_t number) {
    if (PLANTED(7))
        return number;
    return ((head >> 32) + 1) << 32 | number;
}

static void push_record(rt_record *record) {
    uint64_t head = atomic_load(&free_records);
    do
        atomic_store(&record->next_free, (uint32_t)head);
    while (!atomic_compare_exchange_weak(&free_records, &head, with_top(head, record->number)));
}

static rt_record *pop_record(void) {
    uint64_t head = atomic_load(&free_records);
    while ((uint32_t)head) {
        rt_record *record = &reserve[(uint32_t)head - 1];
        uint32_t next = atomic_load(&record->next_free);
        if (atomic_compare_exchange_weak(&free_records, &head, with_top(head, next)))
            return record;
    }
    return NULL;
}

// ---- Threads and hazard pointers ----

static pthread_once_t started = PTHREAD_ONCE_INIT;
static pthread_key_t thread_key;
static pthread_rwlock_t threads_lock = PTHREAD_RWLOCK_INITIALIZER;
static thread *threads;

static void drain(thread *self, size_t depth);

static void end_thread(void *argument) {
    thread *self = argument;
    // The key has been cleared by now, but the deallocs that the drain runs must find the same pools.
    pthread_setspecific(thread_key, self);
    drain(self, 0);
    pthread_setspecific(thread_key, NULL);

    while (self->spare_count)
        push_record(self->spares[--self->spare_count]);

    if (PLANTED(18))
        pthread_rwlock_rdlock(&threads_lock);
    else
        pthread_rwlock_wrlock(&threads_lock);
    thread **link = &threads;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    pthread_rwlock_unlock(&threads_lock);
    free(self);
}

static void start(void) {
    if (pthread_key_create(&thread_key, end_thread))
        abort();
    for (uint32_t number = 1; number <= RESERVE; number++) {
        reserve[number - 1].number = number;
        atomic_init(&reserve[number - 1].next_free, number < RESERVE ? number + 1 : 0);
    }
    atomic_store(&free_records, 1);
}

static thread *current_thread(void) {
    pthread_once(&started, start);
    thread *self = pthread_getspecific(thread_key);
    if (self)
        return self;

    self = allocate_zeroed(sizeof *self);
    self->cells = self->inline_cells;
    self->capacity = POOL_INLINE;
    if (pthread_setspecific(thread_key, self))
        abort();

    pthread_rwlock_wrlock(&threads_lock);
    self->next = threads;
    threads = self;
    pthread_rwlock_unlock(&threads_lock);
    return self;
}

static void unprotect(thread *self) {
    atomic_store(&self->hazard, NULL);
}

// Waits for the threads that found `pointer` before the caller unpublished it. Each is a few instructions from done,
// and waiting, unlike a list of retired pointers, keeps deallocs prompt.
static void await_readers(const void *pointer) {
    pthread_rwlock_rdlock(&threads_lock);
    for (thread *other = threads; other; other = other->next) {
        if (atomic_load(&other->hazard) != pointer)
            continue;
        do
            sched_yield();
        while (atomic_load(&other->hazard) == pointer);
        if (PLANTED(13))
            break;
    }
    pthread_rwlock_unlock(&threads_lock);
}

// ---- Records ----

static _Atomic uint64_t last_stamp;

static void renew_stamp(rt_record *record) {
    atomic_store(&record->stamp, atomic_fetch_add(&last_stamp, 1) + 1);
}

static rt_record *new_record(void) {
    thread *self = current_thread();
    rt_record *record = self->spare_count ? self->spares[--self->spare_count] : pop_record();
    if (!record)
        record = allocate_zeroed(sizeof *record);
    if (pthread_mutex_init(&record->weak_lock, NULL) || pthread_rwlock_init(&record->table_lock, NULL))
        abort();
    record->slots = NULL;
    record->table = NULL;
    renew_stamp(record);
    return record;
}

// Only half go, so that a thread which hovers around the limit stays off the shared stack.
static void spill_spares(thread *self) {
    size_t kept = SPARES / 2;
    for (size_t i = SPARES; PLANTED(24) ? i >= kept : i > kept; i--)
        push_record(self->spares[i - 1]);
    self->spare_count = kept;
}

static void recycle_record(rt_record *record) {
    pthread_mutex_destroy(&record->weak_lock);
    pthread_rwlock_destroy(&record->table_lock);
    if (!record->number) {
        free(record);
        return;
    }
    thread *self = current_thread();
    if (self->spare_count == SPARES)
        spill_spares(self);
    self->spares[self->spare_count++] = record;
}

static rt_record *record_in(uintptr_t word) {
    return word & FAT ? (rt_record *)(word - FAT) : NULL;
}

static rt_record *record_of(rt_object *object) {
    return object ? record_in(atomic_load(&object->word)) : NULL;
}

// Gives the object's record, made now if need be, with `extra` added to its count.
static rt_record *inflate(rt_object *object, uintptr_t extra) {
    uintptr_t word = atomic_load(&object->word);
    if (!(word & FAT)) {
        rt_record *record = new_record();
        if (!PLANTED(10))
            record->object = object;
        for (bool first = true; !(word & FAT); first = false) {
            if (first || !PLANTED(3))
                atomic_store(&record->refs, (PLANTED(23) ? word & ~(uintptr_t)DYING : word) + extra);
            if (atomic_compare_exchange_strong(&object->word, &word, (uintptr_t)record | FAT)) {
                if (PLANTED(10))
                    record->object = object;
                return record;
            }
        }
        // Another thread's record won. Nobody has seen this one, so there are no readers to wait for.
        recycle_record(record);
        if (PLANTED(16))
            return record_in(word);
    }
    if (extra)
        atomic_fetch_add(&record_in(word)->refs, extra);
    return record_in(word);
}

// ---- Counts ----

static bool release_associations(rt_record *record);
static void clear_slots(rt_record *record);

rt_object *rt_alloc(const rt_class *cls) {
    rt_object *object = allocate_zeroed(cls->size);
    atomic_init(&object->word, ONE);
    object->cls = cls;
    return object;
}

static void destroy(rt_object *object) {
    if (object->cls->dealloc)
        object->cls->dealloc(object);
    for (const rt_class *cls = object->cls; cls; cls = cls->super)
        if (cls->destruct)
            cls->destruct(object);

    // Not read earlier, because dealloc may have inflated the object.
    rt_record *record = record_of(object);
    if (record) {
        // A value's dealloc may give the owner new associations.
        while (release_associations(record))
            continue;
        clear_slots(record);
        if (record->number || !PLANTED(19))
            await_readers(record);
        recycle_record(record);
    }
    free(object);
}

rt_object *rt_retain(rt_object *object) {
    if (!object)
        return NULL;
    uintptr_t word = atomic_load(&object->word);
    while (!(word & FAT)) {
        if (word / ONE == THIN_MAX) {
            inflate(object, ONE);
            return object;
        }
        if (atomic_compare_exchange_weak(&object->word, &word, word + ONE))
            return object;
    }
    atomic_fetch_add(&record_in(word)->refs, ONE);
    return object;
}

static void release_fat(rt_object *object, rt_record *record) {
    uintptr_t left = atomic_fetch_sub(&record->refs, ONE) - ONE;
    if (PLANTED(1))
        left = atomic_load(&record->refs);
    if (left)
        return;
    // Weak loads refuse a count of zero, so nothing can slip in before the mark.
    atomic_store(&record->refs, DYING);
    destroy(object);
}

void rt_release(rt_object *object) {
    if (!object)
        return;
    uintptr_t word = atomic_load(&object->word);
    while (!(word & FAT)) {
        bool last = word == ONE;
        if (atomic_compare_exchange_weak(&object->word, &word, last ? DYING : word - ONE)) {
            if (last)
                destroy(object);
            return;
        }
    }
    release_fat(object, record_in(word));
}

static bool is_live(uintptr_t refs) {
    return refs && !(refs & DYING);
}

static bool try_retain(rt_record *record) {
    uintptr_t refs = atomic_load(&record->refs);
    if (!is_live(refs))
        return false;
    while (!atomic_compare_exchange_weak(&record->refs, &refs, refs + ONE))
        if (!PLANTED(14) && !is_live(refs))
            return false;
    return true;
}

// The answer cannot go stale: the caller either holds a reference or is running the dealloc.
static bool is_dying(rt_object *object) {
    uintptr_t word = atomic_load(&object->word);
    return !is_live(word & FAT ? atomic_load(&record_in(word)->refs) : word);
}

void rt_store_strong(rt_strong *variable, rt_object *value) {
    rt_release(atomic_exchange(variable, rt_retain(value)));
}

// What an association or a property stores for `value`.
static rt_object *acquire(rt_object *value, unsigned policy) {
    if (!value || !(policy & (RT_RETAIN | RT_COPY)))
        return value;
    return policy & RT_COPY && value->cls->copy ? value->cls->copy(value) : rt_retain(value);
}

// ---- Weak references ----
//
// A slot with a target is in that record's list, and changes only under that record's lock. An empty slot has no lock:
// writers compete for it with a CAS, and the winner owns its links. Emptying a slot is thus the last touch of it.

static void link_slot(rt_record *record, rt_weak *slot) {
    slot->next = record->slots;
    slot->back = &record->slots;
    if (slot->next)
        slot->next->back = &slot->next;
    record->slots = slot;
}

static void unlink_slot(rt_weak *slot) {
    *slot->back = slot->next;
    if (slot->next)
        slot->next->back = slot->back;
}

static void clear_slots(rt_record *record) {
    pthread_mutex_lock(&record->weak_lock);
    for (rt_weak *slot = record->slots, *next; slot; slot = next) {
        next = slot->next;
        atomic_store(&slot->target, NULL);
        if (PLANTED(12))
            next = slot->next;
    }
    record->slots = NULL;
    pthread_mutex_unlock(&record->weak_lock);
}

// Gives the slot's target, which will not be recycled before `unprotect`, though its object may die.
static rt_record *protect_target(thread *self, rt_weak *slot) {
    rt_record *seen = atomic_load(&slot->target), *announced;
    do {
        announced = seen;
        atomic_store(&self->hazard, announced);
        seen = atomic_load(&slot->target);
    } while (seen != announced);
    return seen;
}

// Either may be null, and they may be the same. The order is by address, since stores go both ways.
static void lock_pair(rt_record *first, rt_record *second) {
    if (!PLANTED(2) && (uintptr_t)first > (uintptr_t)second) {
        rt_record *lower = second;
        second = first;
        first = lower;
    }
    if (first)
        pthread_mutex_lock(&first->weak_lock);
    if (second && second != first)
        pthread_mutex_lock(&second->weak_lock);
}

static void unlock_pair(rt_record *first, rt_record *second) {
    if (first)
        pthread_mutex_unlock(&first->weak_lock);
    if (second && second != first)
        pthread_mutex_unlock(&second->weak_lock);
}

// Fails if the slot no longer holds `from`. The caller has locked both records.
static bool retarget(rt_weak *slot, rt_record *from, rt_record *to) {
    if (from) {
        if (atomic_load(&slot->target) != from)
            return false;
        unlink_slot(slot);
        atomic_store(&slot->target, to);
    } else if (PLANTED(9)) {
        atomic_store(&slot->target, to);
    } else if (!atomic_compare_exchange_strong(&slot->target, &from, to)) {
        return false;
    }
    if (to)
        link_slot(to, slot);
    return true;
}

rt_object *rt_weak_store(rt_weak *slot, rt_object *value) {
    if (value && is_dying(value))
        value = NULL;
    rt_record *to = value ? inflate(value, 0) : NULL;
    thread *self = current_thread();
    bool stored;
    do {
        rt_record *from = protect_target(self, slot);
        lock_pair(from, to);
        stored = retarget(slot, from, to);
        unlock_pair(from, to);
    } while (!stored);
    unprotect(self);
    return value;
}

rt_object *rt_weak_init(rt_weak *slot, rt_object *value) {
    atomic_init(&slot->target, NULL);
    return value ? rt_weak_store(slot, value) : NULL;
}

void rt_weak_destroy(rt_weak *slot) {
    if (atomic_load(&slot->target))
        rt_weak_store(slot, NULL);
}

rt_object *rt_weak_load(rt_weak *slot) {
    thread *self = current_thread();
    rt_object *object = NULL;
    for (rt_record *record; (record = protect_target(self, slot));) {
        if (try_retain(record)) {
            object = record->object;
            break;
        }
        // The slot may have been given a live object before this one died, and then it was never empty.
        if (PLANTED(5) || atomic_load(&slot->target) == record)
            break;
    }
    unprotect(self);
    return object;
}

// Takes no reference, so it never runs a dealloc.
static void duplicate(rt_weak *to, rt_weak *from, bool move) {
    thread *self = current_thread();
    atomic_init(&to->target, NULL);
    for (rt_record *record; (record = protect_target(self, from));) {
        pthread_mutex_lock(&record->weak_lock);
        bool unchanged = (PLANTED(17) && move) || atomic_load(&from->target) == record;
        if (unchanged && move) {
            unlink_slot(from);
            atomic_store(&from->target, NULL);
        }
        if (unchanged && is_live(atomic_load(&record->refs))) {
            atomic_store(&to->target, record);
            link_slot(record, to);
        }
        pthread_mutex_unlock(&record->weak_lock);
        if (unchanged)
            break;
    }
    unprotect(self);
}

void rt_weak_copy(rt_weak *to, rt_weak *from) {
    duplicate(to, from, false);
}

void rt_weak_move(rt_weak *to, rt_weak *from) {
    duplicate(to, from, true);
}

// ---- Associations ----

static table *new_table(size_t capacity) {
    table *made = allocate_zeroed(sizeof *made + capacity * sizeof(association));
    made->capacity = capacity;
    return made;
}

static association *find(table *in, const void *key) {
    if (!in)
        return NULL;
    size_t mask = in->capacity - 1;
    for (size_t i = hash(key) & mask; in->buckets[i].value; i = (i + 1) & mask)
        if (in->buckets[i].key == key)
            return &in->buckets[i];
    return NULL;
}

// The key must be absent, and there must be room.
static void insert(table *into, association entry) {
    size_t mask = into->capacity - 1, i = hash(entry.key) & mask;
    while (into->buckets[i].value)
        i = (i + 1) & mask;
    into->buckets[i] = entry;
    into->count++;
}

// Moves later entries back into the hole, so that there are no tombstones to sweep.
static void erase(table *from, association *entry) {
    size_t mask = from->capacity - 1, hole = (size_t)(entry - from->buckets);
    for (size_t i = (hole + 1) & mask; from->buckets[i].value; i = (i + 1) & mask) {
        size_t home = hash(from->buckets[i].key) & mask;
        bool probed_hole = PLANTED(22) ? home <= hole || home > i : ((i - home) & mask) >= ((i - hole) & mask);
        if (probed_hole) {
            from->buckets[hole] = from->buckets[i];
            hole = i;
        }
    }
    from->buckets[hole] = (association){0};
    from->count--;
}

static void rehash(rt_record *record, table *into) {
    table *old = record->table;
    size_t end = old ? old->capacity : 0;
    if (PLANTED(25) && end > into->capacity)
        end = into->capacity;
    for (size_t i = 0; i < end; i++)
        if (old->buckets[i].value)
            insert(into, old->buckets[i]);
    record->table = into;
    free(old);
}

static void make_room(rt_record *record) {
    if (!record->table) {
        record->table = new_table(TABLE_MIN);
        return;
    }
    size_t capacity = record->table->capacity;
    if (record->table->count < capacity / 4 * 3)
        return;
    if (PLANTED(15))
        pthread_rwlock_unlock(&record->table_lock);
    table *larger = new_table(capacity * 2);
    if (PLANTED(15))
        pthread_rwlock_wrlock(&record->table_lock);
    rehash(record, larger);
}

static void trim_table(rt_record *record) {
    table *current = record->table;
    if (!current->count) {
        record->table = NULL;
        free(current);
    } else if (current->capacity >= TABLE_SHRINK && current->count <= current->capacity / 8) {
        rehash(record, new_table(current->capacity / 4));
    }
}

static void release_entry(association entry) {
    if (entry.policy & (RT_RETAIN | RT_COPY))
        rt_release(entry.value);
}

void rt_set_associated(rt_object *owner, const void *key, rt_object *value, unsigned policy) {
    if (!owner)
        return;
    association entry = {key, acquire(value, policy), policy}, displaced = {0};
    rt_record *record = entry.value ? inflate(owner, 0) : record_of(owner);
    if (!record)
        return;

    pthread_rwlock_wrlock(&record->table_lock);
    association *found = find(record->table, key);
    if (found)
        displaced = *found;
    if (found && entry.value) {
        *found = entry;
    } else if (found) {
        erase(record->table, found);
        trim_table(record);
    } else if (entry.value) {
        make_room(record);
        insert(record->table, entry);
    }
    renew_stamp(record);
    pthread_rwlock_unlock(&record->table_lock);
    release_entry(displaced);
}

rt_object *rt_get_associated(rt_object *owner, const void *key) {
    rt_record *record = record_of(owner);
    if (!record)
        return NULL;
    // Callers tend to ask for one key over and over, often only to learn that it is absent.
    thread *self = current_thread();
    if (self->memo.key == key && self->memo.stamp == atomic_load(&record->stamp))
        return self->memo.value;

    pthread_rwlock_rdlock(&record->table_lock);
    association *found = find(record->table, key);
    association entry = found ? *found : (association){0};
    uint64_t stamp = atomic_load(&record->stamp);
    if (entry.policy & RT_ATOMIC && !PLANTED(4))
        rt_retain(entry.value);
    pthread_rwlock_unlock(&record->table_lock);

    if (entry.policy & RT_ATOMIC)
        return rt_autorelease(PLANTED(4) ? rt_retain(entry.value) : entry.value);
    self->memo.stamp = PLANTED(11) ? atomic_load(&record->stamp) : stamp;
    self->memo.key = key;
    self->memo.value = entry.value;
    return entry.value;
}

// Says whether there were any.
static bool release_associations(rt_record *record) {
    pthread_rwlock_wrlock(&record->table_lock);
    table *taken = record->table;
    record->table = NULL;
    if (taken)
        renew_stamp(record);
    pthread_rwlock_unlock(&record->table_lock);
    if (!taken)
        return false;

    for (size_t i = 0; i < taken->capacity; i++)
        release_entry(taken->buckets[i]);
    free(taken);
    return true;
}

void rt_remove_associations(rt_object *owner) {
    rt_record *record = record_of(owner);
    if (record)
        release_associations(record);
}

// ---- Properties ----

rt_object *rt_get_property(rt_strong *property, bool atomic) {
    rt_object *seen = atomic_load(property), *announced;
    if (!atomic || !seen)
        return seen;
    thread *self = current_thread();
    do {
        announced = seen;
        atomic_store(&self->hazard, announced);
        seen = atomic_load(property);
    } while (seen != announced);
    // A plain retain will do, since a setter keeps the property's reference until the hazard is gone.
    rt_retain(seen);
    unprotect(self);
    return rt_autorelease(seen);
}

void rt_set_property(rt_strong *property, rt_object *value, unsigned policy) {
    rt_object *old;
    value = acquire(value, policy);
    if (PLANTED(6)) {
        old = atomic_load(property);
        atomic_store(property, value);
    } else {
        old = atomic_exchange(property, value);
    }
    if (old && policy & RT_ATOMIC)
        await_readers(old);
    rt_release(old);
}

// Odd while a write is in progress. Readers overlap with writers, so the bytes themselves are accessed atomically.
static _Atomic uint64_t sequences[SEQUENCES];

static uint64_t await_even(_Atomic uint64_t *sequence) {
    uint64_t value;
    while ((value = atomic_load(sequence)) & 1)
        sched_yield();
    return value;
}

void rt_get_struct(void *into, const void *property, size_t size) {
    _Atomic uint64_t *sequence = &sequences[hash(property) % SEQUENCES];
    const atomic_uchar *bytes = property;
    uint64_t before, after;
    do {
        before = await_even(sequence);
        for (size_t i = 0; i < size; i++)
            ((unsigned char *)into)[i] = atomic_load(&bytes[i]);
        after = atomic_load(sequence);
    } while (PLANTED(8) ? after / 2 != before / 2 : after != before);
}

void rt_set_struct(void *property, const void *from, size_t size) {
    _Atomic uint64_t *sequence = &sequences[hash(property) % SEQUENCES];
    atomic_uchar *bytes = property;
    uint64_t before;
    do
        before = await_even(sequence);
    while (!atomic_compare_exchange_weak(sequence, &before, before + 1));
    for (size_t i = 0; i < size; i++)
        atomic_store(&bytes[i], ((const unsigned char *)from)[i]);
    atomic_store(sequence, before + 2);
}

// ---- Autorelease pools ----

static bool *offer_of(thread *self) {
    static bool shared;
    return PLANTED(20) ? &shared : &self->offered;
}

static void resize_cells(thread *self, size_t capacity) {
    rt_object **cells = capacity == POOL_INLINE ? self->inline_cells : allocate_zeroed(capacity * sizeof *cells);
    memcpy(cells, self->cells, self->depth * sizeof *cells);
    if (self->cells != self->inline_cells)
        free(self->cells);
    self->cells = cells;
    self->capacity = capacity;
}

static void push_cell(thread *self, rt_object *object) {
    bool full = self->depth == self->capacity;
    if (full)
        resize_cells(self, self->capacity * 2);
    if (!full || !PLANTED(26))
        *offer_of(self) = false;
    self->cells[self->depth++] = object;
}

static void drain(thread *self, size_t depth) {
    // A dealloc can add cells and so move the array.
    for (rt_object **cells = self->cells; self->depth > depth;) {
        if (!PLANTED(21))
            cells = self->cells;
        *offer_of(self) = false;
        rt_release(cells[--self->depth]);
    }

    // One burst should not leave a long-lived thread with a large array.
    size_t capacity = self->capacity;
    while (capacity > POOL_INLINE && self->depth <= capacity / 4)
        capacity /= 2;
    if (capacity != self->capacity)
        resize_cells(self, capacity);
}

// The token is a depth and not an address, because the array moves.
void *rt_pool_push(void) {
    thread *self = current_thread();
    push_cell(self, NULL);
    return (void *)(uintptr_t)self->depth;
}

void rt_pool_pop(void *token) {
    drain(current_thread(), (uintptr_t)token - 1);
}

rt_object *rt_autorelease(rt_object *object) {
    if (object)
        push_cell(current_thread(), object);
    return object;
}

// The value does go into the pool, so a caller that knows nothing of the handshake needs no special care.
rt_object *rt_autorelease_return(rt_object *object) {
    if (object) {
        thread *self = current_thread();
        push_cell(self, object);
        *offer_of(self) = true;
    }
    return object;
}

static bool take_offer(rt_object *object) {
    thread *self = current_thread();
    if (!*offer_of(self) || !self->depth || self->cells[self->depth - 1] != object)
        return false;
    *offer_of(self) = false;
    self->depth--;
    return true;
}

rt_object *rt_retain_returned(rt_object *object) {
    return object && take_offer(object) ? object : rt_retain(object);
}

rt_object *rt_claim_returned(rt_object *object) {
    if (object && take_offer(object))
        rt_release(object);
    return object;
}
