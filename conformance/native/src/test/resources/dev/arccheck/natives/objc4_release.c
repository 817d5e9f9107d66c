// Prints the release that the objc4 adapter takes a library for.
#include "runtime/adapters/objc4.c"

static void *library;

void *arccheck_find(const char *symbol) {
    return dlsym(library, symbol);
}

int main(int count, char **arguments) {
    library = dlopen(arguments[count - 1], RTLD_NOW);
    puts(release_of_objc4() ? release_of_objc4() : "none");
}
