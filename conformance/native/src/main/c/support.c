#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *set_up_step = "starting";

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(FAILED);
}

char *append_number(char *end, unsigned number) {
    if (number >= 10)
        end = append_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

static void *map(uintptr_t address, size_t size, int sharing) {
    void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fail("cannot reserve %zu MiB of address space: %s", size >> 20, strerror(errno));
    // Each child would have to zero or copy a whole huge page.
    madvise(memory, size, MADV_NOHUGEPAGE);
    return memory;
}

void *reserve(size_t size) {
    return map(0, size, MAP_PRIVATE);
}

void *reserve_at(uintptr_t address, size_t size) {
    return map(address, size, MAP_PRIVATE);
}

void *reserve_shared(size_t size) {
    return map(0, size, MAP_SHARED);
}
