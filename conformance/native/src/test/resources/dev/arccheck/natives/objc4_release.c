// Prints the release that the objc4 adapter takes a library for.
#include "runtime/adapters/objc4_release.c"

static void *library;

void *arccheck_find(const char *symbol) {
    return dlsym(library, symbol);
}

void *arccheck_require(const char *symbol) {
    return arccheck_find(symbol);
}

int main(int count, char **arguments) {
    library = dlopen(arguments[count - 1], RTLD_NOW);
    puts(objc4_release() ? objc4_release() : "none");
}
