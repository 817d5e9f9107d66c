#include "watch/libc_calls.h"

#include "base/accesses.h"
#include "heap/bans.h"
#include "watch/code.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum effect { OWN_THREAD, UPDATES, INITIALIZES_MUTEX, FILLS, COPIES, COMPARES, READS_STRING, COMPARES_STRINGS };

static struct function {
    const char *name;
    enum effect effect;
    size_t size; // of the object that its first argument points to
    uintptr_t address;
} functions[] = {
    {"__errno_location", OWN_THREAD, 0, 0},
    {"__tls_get_addr", OWN_THREAD, 0, 0},
    {"pthread_getspecific", OWN_THREAD, 0, 0},
    {"pthread_setspecific", OWN_THREAD, 0, 0},
    {"tss_get", OWN_THREAD, 0, 0},
    {"tss_set", OWN_THREAD, 0, 0},
    {"pthread_self", OWN_THREAD, 0, 0},
    {"ceilf", OWN_THREAD, 0, 0},
    // C++'s new and delete, which only call malloc and free.
    {"_Znwm", OWN_THREAD, 0, 0},
    {"_Znam", OWN_THREAD, 0, 0},
    {"_ZdlPv", OWN_THREAD, 0, 0},
    {"_ZdaPv", OWN_THREAD, 0, 0},
    {"_ZdlPvm", OWN_THREAD, 0, 0},
    {"rand_r", UPDATES, sizeof(unsigned), 0},
    {"pthread_mutexattr_init", UPDATES, sizeof(pthread_mutexattr_t), 0},
    {"pthread_mutexattr_settype", UPDATES, sizeof(pthread_mutexattr_t), 0},
    {"pthread_mutexattr_destroy", UPDATES, sizeof(pthread_mutexattr_t), 0},
    {"pthread_mutex_init", INITIALIZES_MUTEX, sizeof(pthread_mutex_t), 0},
    {"pthread_mutex_destroy", UPDATES, sizeof(pthread_mutex_t), 0},
    {"memset", FILLS, 0, 0},
    {"memcpy", COPIES, 0, 0},
    {"memmove", COPIES, 0, 0},
    {"memcmp", COMPARES, 0, 0},
    {"strlen", READS_STRING, 0, 0},
    {"strcmp", COMPARES_STRINGS, 0, 0},
};

void libc_calls_set_up(void) {
    for (struct function *function = functions; function < functions + COUNT_OF(functions); function++)
        function->address = (uintptr_t)dlsym(RTLD_DEFAULT, function->name);
}

static void note(enum access_kind kind, const void *address, size_t size, uintptr_t code) {
    if (size > 0)
        bans_check((uintptr_t)address, code);
    accesses_note(kind, address, size);
}

static void note_effect(const struct function *function, const void *first, const void *second, size_t size,
                        uintptr_t code) {
    switch (function->effect) {
    case OWN_THREAD: break;
    case UPDATES: note(WRITE, first, function->size, code); break;
    case INITIALIZES_MUTEX:
        note(WRITE, first, function->size, code);
        note(READ, second, sizeof(pthread_mutexattr_t), code);
        break;
    case FILLS: note(WRITE, first, size, code); break;
    case COPIES: note(WRITE, first, size, code), note(READ, second, size, code); break;
    case COMPARES: note(READ, first, size, code), note(READ, second, size, code); break;
    case READS_STRING: note(READ, first, strlen(first) + 1, code); break;
    case COMPARES_STRINGS:
        note(READ, first, strlen(first) + 1, code);
        note(READ, second, strlen(second) + 1, code);
        break;
    }
}

bool libc_calls_note(uintptr_t target, const uintptr_t argument[3], uintptr_t code) {
    for (const struct function *function = functions; function < functions + COUNT_OF(functions); function++) {
        if (function->address == target) {
            note_effect(function, (const void *)argument[0], (const void *)argument[1], argument[2], code);
            return true;
        }
    }
    // The driver's other functions, such as malloc and the locks, log their own.
    return code_is_driver(target);
}
