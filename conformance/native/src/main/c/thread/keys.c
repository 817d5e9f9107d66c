// Lets a thread's exit be played without ending the thread.
#include "base/libc.h"

#include <arccheck.h>
#include <limits.h>

static struct key {
    pthread_key_t key;
    void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];
static size_t key_count;

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    int error = libc()->pthread_key_create(key, destructor);
    if (!error && destructor && key_count < COUNT_OF(keys))
        keys[key_count++] = (struct key){*key, destructor};
    return error;
}

void arccheck_destroy_thread_keys(void) {
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (const struct key *key = keys; key < keys + key_count; key++) {
            void *value = pthread_getspecific(key->key);
            if (value) {
                pthread_setspecific(key->key, NULL);
                key->destructor(value);
            }
        }
    }
}
