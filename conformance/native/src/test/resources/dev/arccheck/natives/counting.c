// A runtime of counts alone, and its adapter. -DQUIRK chooses a defect, or something that breaks no rule but that a
// reset in process could get wrong.
#define _GNU_SOURCE
#include <arccheck.h>
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <threads.h>

static const enum {
    NONE,
    INCREMENTS_WITHOUT_LOCK_PREFIX,
    FORGETS_AFTER_FREEING,
    LEAKS_AT_THREE,
    LEAKS_WHEN_CONTENDED,
    LEAKS_UNTIL_FULL,
    READS_BEFORE_OBJECT,
    READS_FREED_BLOCK,
    SPINS_FOR_GOOD,
    RECURSES_FOR_GOOD,
    // These are harmless in a new process.
    HAS_KERNEL_WRITE,
    WRITES_FAR_PAST_OBJECT,
    KEEPS_DESCRIPTOR,
    KEEPS_MAPPING,
    MARKS_DEEP_STACK,
    MARKS_THREAD_STORAGE,
    FILLS_MANY_PAGES,
    INITIALIZES_ONCE,
} quirk = QUIRK;

struct object {
    atomic_long count;
};

// The addresses of the live objects, as a side table has them.
static void *registered[4096];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void set_registered(void *object, bool is_registered) {
    pthread_mutex_lock(&lock);
    void **entry = registered;
    while (*entry && *entry != object)
        entry++;
    assert(is_registered == !*entry);
    for (*entry = object; !is_registered && *entry; entry++)
        entry[0] = entry[1];
    pthread_mutex_unlock(&lock);
}

static void leak(void) {
    void *volatile lost = malloc(40);
    (void)lost;
}

static void *allocate(void) {
    static atomic_int records;
    if (quirk == LEAKS_UNTIL_FULL)
        assert(records++ < 1024), leak();
    struct object *object = malloc(sizeof *object);
    object->count = 1;
    if (quirk == FORGETS_AFTER_FREEING)
        set_registered(object, true);
    return object;
}

static int recurse(volatile int depth) {
    volatile char frame[256] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

// A mark is there already only if an earlier run has left it.
static void mark(volatile char *place) {
    assert(*place != 'm');
    *place = 'm';
}

static __attribute__((noinline)) void mark_deep_stack(void) {
    char frame[1 << 18], *volatile far_end = frame;
    mark(far_end);
}

static atomic_int initialized;

static void initialize(void) {
    initialized++;
}

// Each run of the tests takes one object to a count of 3, once. The set-up never does.
static void at_three(struct object *object) {
    static _Alignas(4096) char page[4096];
    static _Thread_local char own;
    static pthread_once_t once;
    static once_flag c11_once;
    char *volatile block;
    switch (quirk) {
    case LEAKS_AT_THREE: leak(); break;
    case READS_BEFORE_OBJECT: (void)((volatile long *)object)[-1]; break;
    case READS_FREED_BLOCK: block = malloc(100), free(block), (void)((volatile char *)block)[50]; break;
    case SPINS_FOR_GOOD:
        for (volatile unsigned i = 0;; i++)
            continue;
    case RECURSES_FOR_GOOD: recurse(0); break;
    case HAS_KERNEL_WRITE: assert(getrandom(page, 8, 0) == 8); break;
    case WRITES_FAR_PAST_OBJECT: mark((char *)object + 3200); break;
    case KEEPS_DESCRIPTOR: assert(open("/dev/null", O_RDONLY) < 20); break;
    case KEEPS_MAPPING:
        mark(mmap((void *)0x10000000, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
                  -1, 0));
        break;
    case MARKS_DEEP_STACK: mark_deep_stack(); break;
    case MARKS_THREAD_STORAGE: mark(&own); break;
    case FILLS_MANY_PAGES:
        block = malloc(1 << 24);
        for (int i = 0; i < 1 << 24; i += 4096)
            mark(block + i);
        free(block);
        break;
    case INITIALIZES_ONCE:
        pthread_once(&once, initialize), call_once(&c11_once, initialize);
        assert(initialized == 2);
        break;
    default: break;
    }
}

static void *retain(void *pointer) {
    struct object *object = pointer;
    long count = object->count;
#ifdef __x86_64__
    if (quirk == INCREMENTS_WITHOUT_LOCK_PREFIX) {
        __asm__ volatile("addq $1, %0" : "+m"(object->count));
        return object;
    }
#endif
    while (!atomic_compare_exchange_strong(&object->count, &count, count + 1))
        if (quirk == LEAKS_WHEN_CONTENDED)
            leak();
    if (count == 2 || (count > 2 && quirk == INITIALIZES_ONCE))
        at_three(object);
    return object;
}

static void release(void *pointer) {
    struct object *volatile object = pointer;
    if (--object->count > 0)
        return;
    arccheck_dealloc(object);
    free(object);
    // Another thread's new object may have this address by now.
    if (quirk == FORGETS_AFTER_FREEING)
        set_registered(object, false);
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = retain;
    adapter->release = release;
}
