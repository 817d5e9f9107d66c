// Random calls on real threads. Usage: stress SECONDS SEED. Build it with a sanitizer.
#define _POSIX_C_SOURCE 200809L
#undef NDEBUG
#include "runtime.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, HELD = 8, SLOTS = 16, PROPERTIES = 4, KEYS = 4, POOLS = 40, STEPS = 100, ALIVE = 0xa11fe };

struct node {
    rt_object header;
    int magic;
    long id; // an object only owns younger ones, so there are no cycles
    rt_weak peer;
};

static atomic_long created, destroyed;
static rt_weak slots[SLOTS];
static void *properties[PROPERTIES];
static char keys[KEYS];
static _Thread_local unsigned seed;

static unsigned pick(unsigned n) {
    return (unsigned)rand_r(&seed) / 16 % n;
}

static struct node *checked(struct node *node) {
    assert(!node || (node->magic == ALIVE && !rt_is_dying(node)));
    return node;
}

static void dealloc(void *object) {
    struct node *node = object;
    assert(node->magic == ALIVE && rt_is_dying(node) && !rt_try_retain(node));
    node->magic = 0;
    rt_release(rt_retain(node));
    rt_autorelease(checked(rt_weak_load_retained(&node->peer)));
    assert(!rt_weak_store(&node->peer, node));
    rt_weak_destroy(&node->peer);
    destroyed++;
}

static const rt_class node_class = {.size = sizeof(struct node), .dealloc = dealloc};

static struct node *node_new(void) {
    struct node *node = rt_new(&node_class);
    node->magic = ALIVE;
    node->id = created++;
    return node;
}

static void hold(void **variable, void *owned) {
    rt_store_strong(variable, checked(owned));
    rt_release(owned);
}

static void step(void **held) {
    void **mine = &held[pick(HELD)];
    struct node *a = checked(*mine), *b = checked(held[pick(HELD)]);
    rt_weak *slot = &slots[pick(SLOTS)], local;
    void **property = &properties[pick(PROPERTIES)];
    const void *key = &keys[pick(KEYS)];
    rt_policy policy = RT_ATOMIC | (pick(4) ? RT_RETAIN : RT_COPY);
    unsigned op = pick(16);
    switch (op) {
    case 0: hold(mine, node_new()); break;
    case 1: hold(mine, NULL); break;
    case 2: assert(rt_weak_store(slot, a) == a); break;
    case 3:
    case 4: hold(mine, rt_weak_load_retained(slot)); break;
    case 5:
    case 6:
        (op == 5 ? rt_weak_copy : rt_weak_move)(&local, slot);
        hold(mine, rt_weak_load_retained(&local));
        rt_weak_destroy(&local);
        break;
    case 7:
        assert(rt_weak_init(&local, a) == a && rt_autorelease(rt_weak_load_retained(&local)) == a);
        rt_weak_destroy(&local);
        break;
    case 8: rt_set_property(property, a, policy); break;
    case 9: rt_store_strong(mine, checked(rt_get_property(property, true))); break;
    case 10: assert(rt_autorelease(rt_retain(a)) == a); break;
    }
    if (!a)
        return;
    switch (op) {
    case 11: rt_associate(a, key, b && b->id > a->id ? b : NULL, policy); break;
    case 12: rt_associate(a, key, rt_autorelease(node_new()), policy); break;
    case 13: pick(8) ? (void)checked(rt_associated(a, key)) : rt_remove_associations(a); break;
    case 14: assert(rt_weak_store(&a->peer, b) == b); break;
    case 15: { // enough references to use the side table
        unsigned n = pick(4) ? pick(8) : pick(200);
        for (unsigned i = 0; i < n; i++)
            assert(rt_retain(a) == a);
        assert(rt_retain_count(a) > n);
        while (n--)
            rt_release(a);
    }
    }
}

static void *work(void *argument) {
    seed = (unsigned)(uintptr_t)argument;
    void *held[HELD] = {0};
    for (int i = 0; i < POOLS; i++) {
        void *pool = rt_pool_push();
        for (unsigned n = pick(STEPS * 5); n; n--)
            step(held);
        rt_pool_pop(pool);
    }
    for (int i = 0; i < HELD; i++)
        rt_autorelease(held[i]); // left for the thread's exit
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return fprintf(stderr, "usage: stress SECONDS SEED\n"), 2;
    double seconds = atof(argv[1]);
    seed = (unsigned)strtoul(argv[2], NULL, 0);
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do {
        alarm(30); // a round that hangs is a failure
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            assert(!pthread_create(&threads[i], NULL, work, (void *)(uintptr_t)rand_r(&seed)));
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        for (int i = 0; i < PROPERTIES; i++)
            rt_set_property(&properties[i], NULL, RT_RETAIN | RT_ATOMIC);
        rt_thread_detach();
        assert(created == destroyed);
        for (int i = 0; i < SLOTS; i++)
            assert(!rt_weak_load_retained(&slots[i]));
        clock_gettime(CLOCK_MONOTONIC, &now);
    } while (now.tv_sec - start.tv_sec + (now.tv_nsec - start.tv_nsec) / 1e9 < seconds);
    printf("ok: %ld objects\n", (long)created);
    return 0;
}
