// libc's own versions of the functions that the driver defines anew.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

// clang-format off
#define OVERRIDDEN(X) \
    X(pthread_create) X(pthread_key_create) X(syscall) X(sem_wait) X(sem_trywait) X(sem_post) \
    X(pthread_mutex_trylock) X(pthread_mutex_unlock) X(pthread_spin_trylock) X(pthread_spin_unlock) \
    X(pthread_rwlock_tryrdlock) X(pthread_rwlock_trywrlock) X(pthread_rwlock_unlock)
// clang-format on

#define AS_MEMBER(name) __typeof__(name) *name;
struct libc {
    OVERRIDDEN(AS_MEMBER)
};

// It finds them all on its first call, so that no child has to.
const struct libc *libc(void);
