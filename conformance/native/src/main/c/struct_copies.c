// A call into libc is one step, and so could never tear a struct. These two stop half way through one.
#undef _FORTIFY_SOURCE

#include "accesses.h"
#include "libc.h"
#include "names.h"
#include "threads.h"

void *memmove(void *to, const void *from, size_t size) {
    if (!names_is_struct(to) && !names_is_struct(from))
        return libc()->memmove(to, from, size);
    size_t half = size / 2;
    libc()->memmove(to, from, half);
    threads_in_copy();
    accesses_note(WRITE, to, size);
    accesses_note(READ, from, size);
    libc()->memmove((char *)to + half, (const char *)from + half, size - half);
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}
