// A small ARC runtime with libobjc2's exports, or with -DOBJFW those of ObjFW's runtime. -DFAULT plants a defect,
// -DLOCK chooses how it waits, and -DHABIT adds something unusual that breaks no rule.
#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const enum {
    NONE,
    NEVER_DEALLOCS,
    LOADS_DYING,
    DEALLOCS_TWICE,
    RELEASES_UNDER_LOCK,
    LEAKS_WEAK_RECORDS,
    KEEPS_DESTROYED_SLOTS,
    KEEPS_CLEARED_SLOTS,
    KEEPS_ASSOCIATIONS,
    READS_DESTROYED_SLOTS,
    READS_BEFORE_CLASSES,
    COPY_READS_DESTINATION,
    READS_FREED_OBJECT,
    WRITES_FREED_RECORD,
    FREES_RECORD_TWICE,
    MOVE_ABORTS,
    MOVE_CRASHES,
    MOVE_EXITS,
    SKIPS_OVERRIDES,
    LOADS_WITHOUT_LOCK,
    COPIES_STRUCT_WITHOUT_LOCK,
    RETAINS_UNATOMICALLY,
    RETAINS_THROUGH_MEMCPY,
    RETAINS_THROUGH_BCOPY,
    RETAINS_THROUGH_MOVSQ,
    RETAINS_BADLY_WHEN_OVERTAKEN,
    RETAINS_BADLY_THE_HUNDREDTH_TIME,
    // These show only in a build with -fsanitize=thread.
    RELEASES_RELAXED,
    DEALLOCS_WITHOUT_ACQUIRE,
    UNLOCKS_RELAXED,
} fault = FAULT;

static const enum { MUTEX, YIELD, FUTEX, BARE_SPIN, SEMAPHORE } lock_kind = LOCK;

#ifndef HABIT
#define HABIT PLAIN
#endif

static const enum {
    PLAIN,
    ALLOCATES_BEFORE_OBJECT,
    HAS_OWN_ALLOCATOR,
    USES_WEAK_LOAD_HOOK,
    STARTS_THREAD_AT_LOAD,
    YIELDS_IN_RETAIN,
    USES_FENCES,
    RELEASES_IN_ASSEMBLY,
    COUNTS_UNDER_LOCK,
    // These are all in objc_retainAutoreleasedReturnValue, which the driver does not call while it sets up.
    LOOPS_LONG,
    RUNS_LONG,
    CHANGES_PATH,
    READS_LEFTOVERS,
    BLOCKS_SIGNALS,
    LOADS_LIBRARY,
    STARTS_THREAD,
    AWAITS_THREAD,
    FREES_ON_THREAD,
    ALLOCATES_HUGE_BLOCK,
    FILLS_HEAP,
    IS_TERMINATED,
} habit = HABIT;

typedef struct object *id;
typedef void (*IMP)(void);

typedef struct class {
    struct class *isa;
    long count; // a class is an object too
    bool has_overrides;
    struct class *superclass;
    size_t size;
    int methods;
    struct {
        const char *name;
        IMP imp;
    } method[16];
} * Class;

struct object {
    Class isa;
    atomic_long count;
};

enum { DEALLOCATING = 1 << 30 };

static Class tagged_class;

static bool is_counted(id object) {
    return object && !((uintptr_t)object & 1);
}

// The lock

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int locked;
static sem_t semaphore;

static atomic_int *runs; // shared by all of the driver's children

static void *keep_house(void *unused) {
    for (;;)
        usleep(1000);
    return unused;
}

static pthread_t start_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    return thread;
}

__attribute__((constructor)) static void set_up(void) {
    runs = mmap(NULL, sizeof *runs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (habit == STARTS_THREAD_AT_LOAD)
        start_thread(keep_house, NULL);
    sem_init(&semaphore, 0, 1);
    puts("a runtime may print what it likes");
    fflush(stdout);
}

static void lock(void) {
    if (lock_kind == MUTEX)
        pthread_mutex_lock(&mutex);
    else if (lock_kind == SEMAPHORE)
        sem_wait(&semaphore);
    else
        while (atomic_exchange_explicit(&locked, 1, memory_order_acquire))
            if (lock_kind == YIELD)
                sched_yield();
            else if (lock_kind == FUTEX)
                syscall(SYS_futex, &locked, FUTEX_WAIT_PRIVATE, 1, NULL);
}

static void unlock(void) {
    if (lock_kind == MUTEX)
        pthread_mutex_unlock(&mutex);
    else if (lock_kind == SEMAPHORE)
        sem_post(&semaphore);
    else
        atomic_store_explicit(&locked, 0, fault == UNLOCKS_RELAXED ? memory_order_relaxed : memory_order_release);
    if (lock_kind == FUTEX)
        syscall(SYS_futex, &locked, FUTEX_WAKE_PRIVATE, 1);
}

// Classes

Class objc_allocateClassPair(Class superclass, const char *name, size_t extra) {
    (void)name;
    Class class = calloc(2, sizeof *class);
    class[0] = (struct class){.isa = class + 1, .count = 1, .superclass = superclass};
    class[1] = (struct class){.has_overrides = true, .superclass = superclass ? superclass->isa : NULL};
    class->has_overrides = superclass && superclass->has_overrides;
    class->size = (superclass ? superclass->size : sizeof(struct object)) + extra;
    return class;
}

void objc_registerClassPair(Class class) {
    (void)class;
}

bool class_addMethod(Class class, const char *name, IMP imp) {
    class->has_overrides |= class->superclass && (!strcmp(name, "retain") || strstr(name, "release"));
    class->method[class->methods].name = name;
    class->method[class->methods++].imp = imp;
    return true;
}

size_t class_getInstanceSize(Class class) {
    return class->size;
}

const char *sel_registerName(const char *name) {
    return name;
}

static IMP own_method(Class class, const char *name) {
    for (int i = 0; i < class->methods; i++)
        if (strcmp(class->method[i].name, name) == 0)
            return class->method[i].imp;
    return NULL;
}

static IMP method_of(Class class, const char *name) {
    while (class && !own_method(class, name))
        class = class->superclass;
    return class ? own_method(class, name) : NULL;
}

// libobjc2 1.9 crashes if it is asked for a method that the class lacks.
IMP class_getMethodImplementation(Class class, const char *name) {
    if (!method_of(class, name))
        abort();
    return method_of(class, name);
}

static _Thread_local bool sent_message;

IMP objc_msg_lookup(id object, const char *name) {
    if (habit == USES_WEAK_LOAD_HOOK)
        sent_message = true;
    return method_of(is_counted(object) ? object->isa : tagged_class, name);
}

// Counts

// The driver knows what memcpy touches, and not what the other two do.
static void copy_count(void *to, const void *from) {
    volatile size_t size = sizeof(long);
    void (*volatile unknown_function)(const void *, void *, size_t) = bcopy;
    if (fault == RETAINS_THROUGH_MEMCPY)
        memcpy(to, from, size);
    else if (fault == RETAINS_THROUGH_BCOPY)
        unknown_function(from, to, size);
#ifdef __x86_64__
    else
        __asm__ volatile("movsq" : "+D"(to), "+S"(from) : : "memory");
#endif
}

static bool has_overrides(id object) {
    return fault != SKIPS_OVERRIDES && is_counted(object) && object->isa->has_overrides;
}

static id send(id object, const char *name) {
    IMP method = objc_msg_lookup(object, name);
    return method ? ((id(*)(id))method)(object) : object;
}

#ifdef SECOND_SEGMENT
__attribute__((section("far"), noinline))
#endif
static id
root_retain(id object) {
    static atomic_int retaining;
    if (habit == YIELDS_IN_RETAIN)
        sched_yield();
    if (!is_counted(object))
        return object;
    if (fault == RETAINS_BADLY_THE_HUNDREDTH_TIME) {
        // The same instructions write back a stale count, which only one turn of the loop takes from this object.
        static _Thread_local atomic_long other;
        for (volatile int turn = 1; turn <= 100; turn++) {
            atomic_long *volatile count = turn == 100 ? &object->count : &other;
            *count = *count + 1;
        }
    } else if (fault == RETAINS_UNATOMICALLY) {
        object->count = object->count + 1;
    } else if (fault == RETAINS_THROUGH_MEMCPY || fault == RETAINS_THROUGH_BCOPY || fault == RETAINS_THROUGH_MOVSQ) {
        long count;
        copy_count(&count, &object->count);
        count++;
        copy_count(&object->count, &count);
    } else if (fault == RETAINS_BADLY_WHEN_OVERTAKEN) {
        // Right unless two calls overlap with neither inside the other, which takes two preemptions.
        int others = retaining++;
        object->count += --retaining == others;
    } else {
        object->count++;
    }
    return object;
}

id objc_retain(id object) {
    if (fault == READS_BEFORE_CLASSES && is_counted(object) && object->isa == (Class)object + 1)
        (void)((volatile long *)object)[-1];
    return has_overrides(object) ? send(object, "retain") : root_retain(object);
}

static bool try_retain(id object) {
    long count = object->count;
    while (count > 0 && (count < DEALLOCATING || fault == LOADS_DYING))
        if (atomic_compare_exchange_strong(&object->count, &count, count + 1))
            return true;
    return false;
}

static long add_in_order(id object, long change, memory_order order) {
    return atomic_fetch_add_explicit(&object->count, change, order) + change;
}

static long decrement(id object) {
    long count = -1;
    if (habit == USES_FENCES) {
        atomic_thread_fence(memory_order_release);
        if ((count = add_in_order(object, -1, memory_order_relaxed)) == 0)
            atomic_thread_fence(memory_order_acquire);
    } else if (habit == COUNTS_UNDER_LOCK) {
        lock();
        count = add_in_order(object, -1, memory_order_relaxed);
        unlock();
#ifdef __x86_64__
    } else if (habit == RELEASES_IN_ASSEMBLY) {
        __asm__ volatile("lock xaddq %0, %1" : "+r"(count), "+m"(object->count) : : "memory");
        count--;
#endif
    } else {
        count = add_in_order(object, -1,
                             fault == RELEASES_RELAXED           ? memory_order_acquire
                             : fault == DEALLOCS_WITHOUT_ACQUIRE ? memory_order_release
                                                                 : memory_order_acq_rel);
    }
    return count;
}

static void root_release(id object) {
    if (!is_counted(object) || decrement(object) > 0 || fault == NEVER_DEALLOCS)
        return;
    if (fault != DEALLOCS_TWICE)
        object->count = DEALLOCATING;
    ((void (*)(id))objc_msg_lookup(object, "dealloc"))(object);
}

void objc_release(id object) {
    if (has_overrides(object))
        send(object, "release");
    else
        root_release(object);
}

void objc_storeStrong(id *variable, id value) {
    id old = *variable;
    *variable = objc_retain(value);
    objc_release(old);
}

// Pools

static _Thread_local id *pool;
static _Thread_local uintptr_t pooled, pool_capacity;

void *objc_autoreleasePoolPush(void) {
    return (void *)pooled;
}

void objc_autoreleasePoolPop(void *token) {
    while (pooled > (uintptr_t)token)
        objc_release(pool[--pooled]);
}

static id root_autorelease(id object) {
    if (pooled == pool_capacity)
        pool = realloc(pool, (pool_capacity = 2 * pool_capacity + 1) * sizeof *pool);
    return pool[pooled++] = object;
}

// A root class's method may be this very function, so the override's call of it must not come back.
id objc_autorelease(id object) {
    static _Thread_local bool in_override;
    if (!has_overrides(object) || in_override)
        return root_autorelease(object);
    in_override = true;
    send(object, "autorelease");
    in_override = false;
    return object;
}

id objc_retainAutorelease(id object) {
    return objc_autorelease(objc_retain(object));
}

#define ALIAS(name, other) __typeof__(other) name __attribute__((alias(#other)))
ALIAS(objc_autoreleaseReturnValue, objc_autorelease);
ALIAS(objc_retainAutoreleaseReturnValue, objc_retainAutorelease);

static void *free_block(void *block) {
    free(block);
    return NULL;
}

static void indulge_habit(id object) {
    static atomic_int shared;
    sigset_t all, before;
    sigfillset(&all);
    switch (habit) {
    case LOOPS_LONG:
        for (int i = 0; i < 101000; i++)
            shared += i + 1;
        break;
    case RUNS_LONG:
        for (int i = 0; i < 5 << 20; i++)
            (void)((volatile char *)runs)[i % 4096];
        break;
    case CHANGES_PATH:
        // Each run does less than the one before.
        for (int i = ++*runs; i < 20; i++)
            objc_release(objc_retain(object));
        break;
#ifdef __x86_64__
    case READS_LEFTOVERS: {
        // As a compare-and-swap does with the padding of its expected value.
        uintptr_t leftover = 0;
        for (long depth = -256; depth > -1024; depth -= 8)
            __asm__ volatile("or (%%rsp,%1), %0" : "+r"(leftover) : "r"(depth));
        if (leftover)
            objc_release(objc_retain(object));
        break;
    }
#endif
    case BLOCKS_SIGNALS: pthread_sigmask(SIG_BLOCK, &all, &before), pthread_sigmask(SIG_SETMASK, &before, NULL); break;
    case LOADS_LIBRARY: dlopen("libresolv.so.2", RTLD_NOW); break;
    case STARTS_THREAD: start_thread(keep_house, NULL); break;
    case AWAITS_THREAD: pthread_join(start_thread(free_block, NULL), NULL); break;
    case FREES_ON_THREAD: pthread_detach(start_thread(free_block, malloc(1))); break;
    case ALLOCATES_HUGE_BLOCK:
    case FILLS_HEAP:
        for (int i = 0; i < 10; i++) {
            char *volatile block = malloc((size_t)(habit == FILLS_HEAP ? 1 : 5) << 30);
            *block = 0;
        }
        break;
    case IS_TERMINATED: raise(SIGTERM); break;
    default: break;
    }
}

id objc_retainAutoreleasedReturnValue(id object) {
    if (habit >= LOOPS_LONG)
        indulge_habit(object);
    return objc_retain(object);
}

// Weak slots and associations are records in two lists.

struct record {
    struct record *next;
    id owner;
    const void *key; // or slot
    id value;
    uintptr_t policy;
};

static struct record *weak_records, *associations;

static void add(struct record **list, struct record record) {
    record.next = *list;
    *(*list = malloc(sizeof record)) = record;
}

// Unlinks a record of this owner: the one with this key, or if `any`, the first.
static struct record *take(struct record **list, id owner, const void *key, bool any) {
    while (*list && !((*list)->owner == owner && (any || (*list)->key == key)))
        list = &(*list)->next;
    struct record *record = *list;
    if (record)
        *list = record->next;
    return record;
}

static void free_weak_record(struct record *volatile record) {
    // No leak: a cache that keeps the first thousand.
    static int cached;
    if (!record || fault == LEAKS_WEAK_RECORDS || (fault == NONE && cached++ < 1000))
        return;
    free(record);
}

static id store_weak(id *slot, id value) {
    if (value || fault != KEEPS_CLEARED_SLOTS)
        free_weak_record(take(&weak_records, *slot, slot, false));
    if (is_counted(value) && (value->count <= 0 || value->count >= DEALLOCATING))
        value = NULL;
    if (is_counted(value))
        add(&weak_records, (struct record){.owner = value, .key = slot});
    return *slot = value;
}

id objc_storeWeak(id *slot, id value) {
    lock();
    value = store_weak(slot, value);
    unlock();
    return value;
}

static id *volatile last_destroyed;

id objc_initWeak(id *slot, id value) {
    if (last_destroyed)
        (void)*(volatile id *)last_destroyed;
    *slot = NULL;
    return objc_storeWeak(slot, value);
}

void objc_destroyWeak(id *slot) {
    if (fault == READS_DESTROYED_SLOTS)
        last_destroyed = slot;
    if (fault != KEEPS_DESTROYED_SLOTS)
        objc_storeWeak(slot, NULL);
}

id (*_objc_weak_load)(id);

// As in libobjc2 after an object's first association, the retain checks the count only once a message has been sent.
static bool retain_through_hook(id object) {
    sent_message = false;
    return _objc_weak_load(object) && (sent_message ? try_retain(object) : objc_retain(object) != NULL);
}

id objc_loadWeakRetained(id *slot) {
    if (fault != LOADS_WITHOUT_LOCK)
        lock();
    id value = *slot;
    if (is_counted(value) && !(habit == USES_WEAK_LOAD_HOOK ? retain_through_hook(value) : try_retain(value)))
        value = NULL;
    if (fault != LOADS_WITHOUT_LOCK)
        unlock();
    return value;
}

id objc_loadWeak(id *slot) {
    return objc_autorelease(objc_loadWeakRetained(slot));
}

void objc_copyWeak(id *destination, id *source) {
    if (fault == COPY_READS_DESTINATION && *destination)
        (void)((volatile struct object *)*destination)->isa;
    *destination = NULL;
    lock();
    store_weak(destination, *source);
    unlock();
}

void objc_moveWeak(id *destination, id *source) {
    if (fault == MOVE_ABORTS) {
        fputs("cannot move\n", stderr);
        abort();
    }
    if (fault == MOVE_EXITS)
        exit(0);
    if (fault == MOVE_CRASHES)
        *(volatile int *)weak_records->policy = 0;
    objc_copyWeak(destination, source);
}

static void drop_association(struct record *volatile record) {
    if (!record)
        return;
    id value = record->policy ? record->value : NULL;
    free(record);
    if (value && fault == WRITES_FREED_RECORD)
        record->policy = 0;
    if (value && fault == FREES_RECORD_TWICE)
        free(record);
    objc_release(value);
}

void objc_setAssociatedObject(id owner, const void *key, id value, uintptr_t policy) {
    if (value && policy)
        value = policy & 2 ? ((id(*)(id))objc_msg_lookup(value, "copy"))(value) : objc_retain(value);
    lock();
    struct record *old = take(&associations, owner, key, false);
    if (value)
        add(&associations, (struct record){NULL, owner, key, value, policy});
    if (fault != RELEASES_UNDER_LOCK)
        unlock();
    drop_association(old);
    if (fault == RELEASES_UNDER_LOCK)
        unlock();
}

id objc_getAssociatedObject(id owner, const void *key) {
    id value = NULL;
    lock();
    for (struct record *record = associations; record; record = record->next)
        if (record->owner == owner && record->key == key)
            value = record->policy & 01400 ? objc_retainAutorelease(record->value) : record->value;
    unlock();
    return value;
}

void objc_removeAssociatedObjects(id owner) {
    struct record *removed = NULL;
    lock();
    for (struct record *record; (record = take(&associations, owner, NULL, true)); removed = record)
        record->next = removed;
    unlock();
    while (removed) {
        struct record *record = removed;
        removed = record->next;
        drop_association(record);
    }
}

void objc_copyStruct(void *to, const void *from, ptrdiff_t size) {
    if (fault != COPIES_STRUCT_WITHOUT_LOCK)
        lock();
    memcpy(to, from, (size_t)size);
    if (fault != COPIES_STRUCT_WITHOUT_LOCK)
        unlock();
}

// Objects

static id take_from_slab(void) {
    enum { OBJECTS = 32, SIZE = 128 };
    static _Thread_local char *slab;
    static _Thread_local int used;
    if (used++ % OBJECTS == 0)
        slab = calloc(OBJECTS, SIZE);
    return (id)(slab + (used - 1) % OBJECTS * SIZE);
}

id class_createInstance(Class class) {
    // A log of the latest allocation.
    static void *_Atomic note;
    if (habit == ALLOCATES_BEFORE_OBJECT)
        free(atomic_exchange(&note, malloc(1)));
    id object = habit == HAS_OWN_ALLOCATOR ? take_from_slab() : calloc(1, class->size);
    object->isa = class;
    object->count = 1;
    return object;
}

id object_dispose(id volatile object) {
    for (Class class = object->isa; class; class = class->superclass)
        if (own_method(class, ".cxx_destruct"))
            ((void (*)(id))own_method(class, ".cxx_destruct"))(object);
    if (fault != KEEPS_ASSOCIATIONS)
        objc_removeAssociatedObjects(object);

    bool was_referenced = false;
    lock();
    for (struct record *record; (record = take(&weak_records, object, NULL, true)); was_referenced = true) {
        *(id *)record->key = NULL;
        free_weak_record(record);
    }
    unlock();
    if (habit != HAS_OWN_ALLOCATOR)
        free(object);
    return fault == READS_FREED_OBJECT && was_referenced && object->count ? object : NULL;
}

#ifdef OBJFW

id _objc_rootRetain(id object) {
    return root_retain(object);
}

void _objc_rootRelease(id object) {
    root_release(object);
}

id _objc_rootAutorelease(id object) {
    return root_autorelease(object);
}

bool _objc_rootTryRetain(id object) {
    return try_retain(object);
}

int objc_registerTaggedPointerClass(Class class) {
    tagged_class = class;
    return 0;
}

void objc_setTaggedPointerSecret(void) {}

id objc_createTaggedPointer(int tag, uintptr_t payload) {
    return (id)(payload << 4 | (uintptr_t)tag << 1 | 1);
}

#else

id objc_retain_fast_np(id object) {
    return root_retain(object);
}

void objc_release_fast_np(id object) {
    root_release(object);
}

void objc_delete_weak_refs(void) {}

size_t object_getRetainCount_np(id object) {
    return object->count < DEALLOCATING ? (size_t)object->count : 0;
}

bool class_addIvar(Class class, const char *name, size_t size) {
    (void)name;
    class->size += size;
    return true;
}

bool objc_registerSmallObjectClass_np(Class class) {
    tagged_class = class;
    return true;
}

#endif
