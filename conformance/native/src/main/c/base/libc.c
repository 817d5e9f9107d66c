#include "base/libc.h"

#include <dlfcn.h>

#define FIND(name) *(void **)&functions.name = dlsym(RTLD_NEXT, #name);

const struct libc *libc(void) {
    static struct libc functions;
    if (!functions.pthread_create) {
        OVERRIDDEN(FIND)
    }
    return &functions;
}
