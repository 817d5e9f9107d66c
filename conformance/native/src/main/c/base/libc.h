// libc's own versions of the functions that the driver defines anew.
#pragma once

#include "base/support.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only the portable driver can be built without glibc"
#endif

// clang-format off
#define OVERRIDDEN(X) \
    X(pthread_create) X(pthread_key_create) X(syscall) X(sem_trywait) X(sem_post) \
    X(pthread_mutex_lock) X(pthread_mutex_trylock) X(pthread_mutex_unlock) \
    X(pthread_spin_trylock) X(pthread_spin_unlock) \
    X(pthread_rwlock_tryrdlock) X(pthread_rwlock_trywrlock) X(pthread_rwlock_unlock)
// clang-format on

#define AS_MEMBER(name) __typeof__(name) *name;
struct libc {
    OVERRIDDEN(AS_MEMBER)
};

// It finds them all on its first call, so that no run has to.
const struct libc *libc(void);

// The checked forms of memmove and memset, which the driver leaves to libc.
void *__memmove_chk(void *to, const void *from, size_t size, size_t room);
void *__memset_chk(void *to, int byte, size_t size, size_t room);

static inline void *libc_move(void *to, const void *from, size_t size) {
    return __memmove_chk(to, from, size, SIZE_MAX);
}

static inline void *libc_fill(void *to, int byte, size_t size) {
    return __memset_chk(to, byte, size, SIZE_MAX);
}
