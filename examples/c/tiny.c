// It has a race, planted for docs/adapters.md to find.
#include "tiny.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

// A count stays far below zero during destruction, so that a retain and a release then cannot destroy the object again.
enum { DYING = -(1 << 30) };

struct tiny {
    atomic_long count;
    void (*destroy)(tiny *);
    tiny_weak *weak;
};

static pthread_mutex_t weak_lock = PTHREAD_MUTEX_INITIALIZER;

tiny *tiny_new(void (*destroy)(tiny *)) {
    tiny *object = malloc(sizeof *object);
    *object = (tiny){.count = 1, .destroy = destroy};
    return object;
}

tiny *tiny_retain(tiny *object) {
    if (object)
        atomic_fetch_add_explicit(&object->count, 1, memory_order_relaxed);
    return object;
}

void tiny_release(tiny *object) {
    if (!object || atomic_fetch_sub_explicit(&object->count, 1, memory_order_acq_rel) != 1)
        return;
    object->count = DYING;
    object->destroy(object);

    pthread_mutex_lock(&weak_lock);
    for (tiny_weak *weak = object->weak; weak; weak = weak->next)
        weak->object = NULL;
    pthread_mutex_unlock(&weak_lock);
    free(object);
}

void tiny_weak_set(tiny_weak *weak, tiny *object) {
    pthread_mutex_lock(&weak_lock);
    if (weak->object) {
        tiny_weak **link = &weak->object->weak;
        while (*link != weak)
            link = &(*link)->next;
        *link = weak->next;
    }
    *weak = (tiny_weak){object, object ? object->weak : NULL};
    if (object)
        object->weak = weak;
    pthread_mutex_unlock(&weak_lock);
}

static bool try_retain(tiny *object) {
    long count = object->count;
    if (count > 0)
        object->count++;
    return count > 0;
}

tiny *tiny_weak_get(tiny_weak *weak) {
    pthread_mutex_lock(&weak_lock);
    tiny *object = weak->object && try_retain(weak->object) ? weak->object : NULL;
    pthread_mutex_unlock(&weak_lock);
    return object;
}
