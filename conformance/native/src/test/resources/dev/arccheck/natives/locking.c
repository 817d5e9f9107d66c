// A runtime of counts alone, kept under a lock, and its adapter. -DLOCK chooses which of libc's means it takes the lock
// by, and -DBLOCK which of its allocation functions gives each object a second block. All but LOSES_WAKE_UP are
// correct.
#define _GNU_SOURCE
#include <arccheck.h>
#include <errno.h>
#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

static const enum {
    C11_MUTEX,
    C11_TIMED_MUTEX,
    TIMED_MUTEX,
    CLOCKED_MUTEX,
    RECURSIVE_MUTEX,
    TIMED_RWLOCK,
    SPIN_LOCK,
    TIMED_SEMAPHORE,
    CONDITION,
    TIMED_CONDITION,
    C11_CONDITION,
    FUTEX,
    C11_YIELD,
    C11_SLEEP,
    CLOCK_SLEEP,
    RANDOM_BACK_OFF,
    GROWING_BACK_OFF,
    WIDE_ATOMIC,
    ANNOTATED,
    // The driver cannot see what these two order.
    PIPE,
    ASSEMBLY_FUTEX,
    LOSES_WAKE_UP,
} kind = LOCK;

#ifndef BLOCK
#define BLOCK NO_BLOCK
#endif

static const enum {
    NO_BLOCK,
    VALLOC,
    PVALLOC,
    MEMALIGN,
    POSIX_MEMALIGN,
    REALLOC_TO_ZERO,
    REALLOCARRAY,
    STRDUP
} block = BLOCK;

void __tsan_mutex_pre_lock(void *, unsigned), __tsan_mutex_post_lock(void *, unsigned, int);
int __tsan_mutex_pre_unlock(void *, unsigned);

static mtx_t c11_mutex;
static cnd_t c11_condition;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spin_lock;
static sem_t semaphore;
static atomic_int word;
static bool is_held;
static int token[2];

struct pair {
    long is_held, turns;
};
static _Atomic struct pair pair;

static const struct timespec never = {.tv_sec = 4000000000}, a_moment = {.tv_nsec = 1000};

static void futex(int operation, int value) {
#ifdef __x86_64__
    if (kind == ASSEMBLY_FUTEX) {
        long result = SYS_futex;
        __asm__ volatile("xor %%r10d, %%r10d; syscall"
                         : "+a"(result)
                         : "D"(&word), "S"(operation), "d"(value)
                         : "rcx", "r10", "r11", "memory");
        return;
    }
#endif
    syscall(SYS_futex, &word, operation, value, NULL);
}

static int exchange(int value) {
#ifdef __x86_64__
    if (kind == ASSEMBLY_FUTEX) {
        __asm__ volatile("xchg %0, %1" : "+r"(value), "+m"(word) : : "memory");
        return value;
    }
#endif
    return atomic_exchange_explicit(&word, value, kind == ANNOTATED ? memory_order_relaxed : memory_order_acq_rel);
}

static void back_off(unsigned attempt) {
    static unsigned seed;
    if (kind == C11_YIELD)
        thrd_yield();
    else if (kind == C11_SLEEP)
        thrd_sleep(&a_moment, NULL);
    else if (kind == CLOCK_SLEEP)
        clock_nanosleep(CLOCK_MONOTONIC, 0, &a_moment, NULL);
    else if (kind == FUTEX || kind == ASSEMBLY_FUTEX || kind == LOSES_WAKE_UP)
        futex(FUTEX_WAIT_PRIVATE, 1);
    else if (kind == RANDOM_BACK_OFF)
        for (volatile unsigned turns = (unsigned)rand() % 64 + (seed = seed * 69069 + 1) % 8; turns > 0; turns--)
            continue;
    else if (kind == GROWING_BACK_OFF)
        for (unsigned turns = 0; turns < 2000u << attempt % 2; turns++)
            sched_yield();
}

static void await_condition(void) {
    if (kind == C11_CONDITION)
        cnd_wait(&c11_condition, &c11_mutex);
    else if (kind == CONDITION)
        pthread_cond_wait(&condition, &mutex);
    else
        pthread_cond_timedwait(&condition, &mutex, &never);
}

static void set_held(bool held) {
    kind == C11_CONDITION ? mtx_lock(&c11_mutex) : pthread_mutex_lock(&mutex);
    while (held && is_held)
        await_condition();
    is_held = held;
    if (!held)
        kind == C11_CONDITION ? cnd_broadcast(&c11_condition) : pthread_cond_signal(&condition);
    kind == C11_CONDITION ? mtx_unlock(&c11_mutex) : pthread_mutex_unlock(&mutex);
}

static void lock(void) {
    struct pair seen;
    switch (kind) {
    case C11_MUTEX: mtx_lock(&c11_mutex); break;
    case C11_TIMED_MUTEX: mtx_timedlock(&c11_mutex, &never); break;
    case TIMED_MUTEX: pthread_mutex_timedlock(&mutex, &never); break;
    case CLOCKED_MUTEX: pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &never); break;
    case RECURSIVE_MUTEX: pthread_mutex_lock(&recursive), pthread_mutex_lock(&recursive); break;
    case TIMED_RWLOCK: pthread_rwlock_timedwrlock(&rwlock, &never); break;
    case SPIN_LOCK: pthread_spin_lock(&spin_lock); break;
    case TIMED_SEMAPHORE: sem_timedwait(&semaphore, &never); break;
    case CONDITION:
    case TIMED_CONDITION:
    case C11_CONDITION: set_held(true); break;
    case WIDE_ATOMIC:
        while ((seen = pair).is_held || !atomic_compare_exchange_weak(&pair, &seen, ((struct pair){1, seen.turns + 1})))
            continue;
        break;
    case PIPE:
        while (read(token[0], &seen, 1) != 1)
            continue;
        break;
    default:
        for (unsigned attempt = 0; exchange(1); attempt++)
            back_off(attempt);
        if (kind == ANNOTATED)
            __tsan_mutex_pre_lock(&word, 0), __tsan_mutex_post_lock(&word, 0, 0);
    }
}

static void unlock(void) {
    switch (kind) {
    case C11_MUTEX:
    case C11_TIMED_MUTEX: mtx_unlock(&c11_mutex); break;
    case TIMED_MUTEX:
    case CLOCKED_MUTEX: pthread_mutex_unlock(&mutex); break;
    case RECURSIVE_MUTEX: pthread_mutex_unlock(&recursive), pthread_mutex_unlock(&recursive); break;
    case TIMED_RWLOCK: pthread_rwlock_unlock(&rwlock); break;
    case SPIN_LOCK: pthread_spin_unlock(&spin_lock); break;
    case TIMED_SEMAPHORE: sem_post(&semaphore); break;
    case CONDITION:
    case TIMED_CONDITION:
    case C11_CONDITION: set_held(false); break;
    case WIDE_ATOMIC: pair = (struct pair){0, 0}; break;
    case PIPE:
        if (write(token[1], "", 1) != 1)
            abort();
        break;
    case LOSES_WAKE_UP: futex(FUTEX_WAKE_PRIVATE, 1), exchange(0); break;
    default:
        if (kind == ANNOTATED)
            __tsan_mutex_pre_unlock(&word, 0);
        exchange(0);
        if (kind == FUTEX || kind == ASSEMBLY_FUTEX)
            futex(FUTEX_WAKE_PRIVATE, 1);
    }
}

struct object {
    long count;
    void *second;
};

static void *second_block(void) {
    void *memory = NULL;
    switch (block) {
    case NO_BLOCK: return NULL;
    case VALLOC: return memory = valloc(64), (uintptr_t)memory % (uintptr_t)getpagesize() ? abort() : (void)0, memory;
    case PVALLOC: return memset(pvalloc(64), 0, (size_t)getpagesize());
    case MEMALIGN: return memory = memalign(256, 64), (uintptr_t)memory % 256 ? abort() : (void)0, memory;
    case POSIX_MEMALIGN:
        return posix_memalign(&memory, 24, 64) != EINVAL || posix_memalign(&memory, 64, 64) ? abort() : (void)0, memory;
    case REALLOC_TO_ZERO: return realloc(malloc(64), 0);
    case REALLOCARRAY: return reallocarray(malloc(8), 100, 8);
    case STRDUP: return strdup("a name");
    }
    return NULL;
}

static void *allocate(void) {
    struct object *object = malloc(sizeof *object);
    *object = (struct object){1, second_block()};
    return object;
}

static long add(struct object *object, long change) {
    lock();
    long count = object->count += change;
    unlock();
    return count;
}

static void *retain(void *object) {
    add(object, 1);
    return object;
}

static void count_release(void) {
    // An atomic that orders nothing must not be taken for all that the runtime has.
    static atomic_long releases;
    atomic_fetch_add_explicit(&releases, 1, memory_order_relaxed);
}

static void release(void *pointer) {
    struct object *object = pointer;
    count_release();
    if (add(object, -1) == 0) {
        arccheck_dealloc(object);
        free(object->second);
        free(object);
    }
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    mtx_init(&c11_mutex, mtx_timed);
    cnd_init(&c11_condition);
    pthread_spin_init(&spin_lock, PTHREAD_PROCESS_PRIVATE);
    sem_init(&semaphore, 0, 1);
    if (kind == PIPE && pipe(token) == 0)
        unlock();
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = retain;
    adapter->release = release;
}
