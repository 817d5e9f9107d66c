// Exports objc_retain, and leaves the work to the library at the path INNER.
#include <dlfcn.h>

static void *(*inner)(void *);

__attribute__((constructor)) static void set_up(void) {
    *(void **)&inner = dlsym(dlopen(INNER, RTLD_NOW), "objc_retain");
}

void *objc_retain(void *object) {
    return inner(object);
}
