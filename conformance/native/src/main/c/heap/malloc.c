// Each of glibc's allocation functions, as its manual defines it. These definitions come before libc's, whose other
// functions, such as strdup and reallocarray, call them.
#include "base/libc.h"
#include "heap/heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

void *malloc(size_t size) {
    return heap_allocate(size, HEAP_ALIGNMENT);
}

void free(void *memory) {
    if (memory)
        heap_free(memory, CALLER);
}

void *calloc(size_t count, size_t size) {
    size_t total;
    void *memory = malloc(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
    return memory ? libc_fill(memory, 0, total) : NULL;
}

void *realloc(void *memory, size_t size) {
    if (!memory)
        return malloc(size);
    if (size == 0) {
        heap_free(memory, CALLER);
        return NULL;
    }
    size_t old_size = heap_capacity(memory, CALLER);
    if (size <= old_size)
        return memory;
    void *moved = malloc(size);
    if (moved) {
        libc_move(moved, memory, old_size);
        heap_free(memory, CALLER);
    }
    return moved;
}

// An alignment that is no power of 2 is rounded up to one.
void *memalign(size_t alignment, size_t size) {
    size_t rounded = HEAP_ALIGNMENT;
    while (rounded < alignment && rounded <= SIZE_MAX / 2)
        rounded *= 2;
    return heap_allocate(size, rounded);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *block = memalign(alignment, size);
    if (!block)
        return ENOMEM;
    *memory = block;
    return 0;
}

void *valloc(size_t size) {
    return memalign((size_t)getpagesize(), size);
}

// A capacity is a power of 2, so from one page on it is a whole number of pages.
void *pvalloc(size_t size) {
    return valloc(size < (size_t)getpagesize() ? (size_t)getpagesize() : size);
}

size_t malloc_usable_size(void *memory) {
    return memory ? heap_capacity(memory, CALLER) : 0;
}
