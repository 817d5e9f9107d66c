#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static struct range kept[MAX_KEPT];
static size_t kept_count;

static void *map(uintptr_t address, size_t size, int sharing) {
    void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fail("cannot reserve %zu MiB of address space: %s", size >> 20, strerror(errno));
#ifdef MADV_NOHUGEPAGE
    // Each forked run would have to zero or copy a whole huge page.
    madvise(memory, size, MADV_NOHUGEPAGE);
#endif
    return memory;
}

void *reserve(size_t size) {
    return reserve_at(0, size);
}

void *reserve_kept(size_t size) {
    void *memory = reserve(size);
    memory_keep(memory, size);
    return memory;
}

void *reserve_shared(size_t size) {
    return map(0, size, MAP_SHARED);
}

void *reserve_at(uintptr_t address, size_t size) {
    return map(address, size, MAP_PRIVATE);
}

void memory_keep(void *memory, size_t size) {
    if (kept_count + 1 == COUNT_OF(kept))
        fail("the driver keeps too many regions");

    kept[kept_count++] = (struct range){(uintptr_t)memory, (uintptr_t)memory + size};
}

const struct range *memory_kept(void) {
    return kept;
}
