// objc4 does not say which release it is, so that is told from its exports and its messages.
#include "objc4.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__

// It is in mach-o/getsect.h, which a cross-compiler may lack.
uint8_t *getsectiondata(const void *header, const char *segment, const char *section, unsigned long *size);

// The library is in the shared cache, and has no file.
static bool has_text(const Dl_info *library, const char *text) {
    unsigned long size = 0;
    const uint8_t *strings = getsectiondata(library->dli_fbase, "__TEXT", "__cstring", &size);
    return strings && memmem(strings, size, text, strlen(text));
}

#else

static bool has_text(const Dl_info *library, const char *text) {
    FILE *file = fopen(library->dli_fname, "r");
    if (!file)
        return false;
    char *string = NULL;
    bool found = false;
    for (size_t capacity = 0; !found && getdelim(&string, &capacity, '\0', file) > 0;)
        found = strstr(string, text);
    free(string);
    fclose(file);
    return found;
}

#endif

// Only the isa of arm64e has no magic field.
static const char *architecture(void) {
#ifdef __x86_64__
    return "x86_64";
#else
    return *(uintptr_t *)arccheck_require("objc_debug_isa_magic_value") == 1 ? "arm64e" : "arm64";
#endif
}

// One from 779.1 to 787.1 is taken for the first. One from 950 on is taken for 951.1; it has the exports of 940.4, and
// differs by a message that the model expects.
const char *objc4_release(void) {
    static char release[32];
    Dl_info library;
    bool is_lazy = arccheck_find("_objc_supportsLazyRealization");
    bool is_new =
        is_lazy && dladdr(arccheck_find("objc_loadWeakRetained"), &library) && has_text(&library, OBJC4_NOT_REGISTERED);
    bool is_old = !is_lazy && arccheck_find("objc_addLoadImageFunc") &&
                  !arccheck_find("_objc_has_weak_formation_callout") && strcmp(architecture(), "arm64e") != 0;
    if (!is_new && !is_old)
        return NULL;
    snprintf(release, sizeof release, "%s:%s", is_new ? "951.1" : "779.1", architecture());
    return release;
}
