#include "libc_calls.h"

#include "accesses.h"

#include <dlfcn.h>
#include <pthread.h>

// The linker's names for the bounds of the driver's own code.
extern const char __executable_start[], etext[];

enum effect { OWN_THREAD, UPDATES, INITIALIZES_MUTEX, FILLS, COPIES, COMPARES, READS_STRING, COMPARES_STRINGS };

// Any other function may touch anything.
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
    {"ceilf", OWN_THREAD, 0, 0},
    // C++'s new and delete, which only call malloc and free.
    {"_Znwm", OWN_THREAD, 0, 0},
    {"_ZdlPv", OWN_THREAD, 0, 0},
    {"_ZdlPvm", OWN_THREAD, 0, 0},
    {"pthread_self", OWN_THREAD, 0, 0},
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

static void note_string(const char *string) {
    size_t size = 1;
    while (string[size - 1])
        size++;
    accesses_note(READ, string, size);
}

static void note_effect(const struct function *function, const void *first, const void *second, size_t size) {
    switch (function->effect) {
    case OWN_THREAD: break;
    case UPDATES: accesses_note(WRITE, first, function->size); break;
    case INITIALIZES_MUTEX:
        accesses_note(WRITE, first, function->size);
        accesses_note(READ, second, sizeof(pthread_mutexattr_t));
        break;
    case FILLS: accesses_note(WRITE, first, size); break;
    case COPIES: accesses_note(WRITE, first, size), accesses_note(READ, second, size); break;
    case COMPARES: accesses_note(READ, first, size), accesses_note(READ, second, size); break;
    case READS_STRING: note_string(first); break;
    case COMPARES_STRINGS: note_string(first), note_string(second); break;
    }
}

void libc_calls_note(uintptr_t target, const uintptr_t argument[3]) {
    for (const struct function *function = functions; function < functions + COUNT_OF(functions); function++) {
        if (function->address == target) {
            note_effect(function, (const void *)argument[0], (const void *)argument[1], argument[2]);
            return;
        }
    }
    // The driver's other functions, such as malloc and the locks, log their own.
    if (target < (uintptr_t)__executable_start || target >= (uintptr_t)etext)
        accesses_note_unknown();
}
