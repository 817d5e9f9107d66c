#include "heap.h"

#include "accesses.h"
#include "blocks.h"
#include "code.h"
#include "data_races.h"
#include "history.h"
#include "hooks.h"
#include "stacks.h"
#include "watch.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The heap is a no-access region for poison to point into, then cells, then the arena. Each of a run's first objects
// gets a cell, where it can be protected by itself. All else is packed into the arena, in blocks whose sizes are powers
// of 2. No lock is needed: threads take turns, and never in here.
enum { CELL_SIZE = 1 << 16, CELLS = 64, MIN_ORDER = 4, MAX_ORDER = 32, FIRST_ALIAS = 2, ALIASES = 20 };
#define POISON_SIZE ((size_t)2 * POISON_REACH << 16)
#define ARENA_SIZE ((size_t)8 << 30)

// No malloc can supply more than the address space, so the runtime has to expect a refusal.
#define IMPOSSIBLE_SIZE ((size_t)1 << 47)

static const char HEAP_IS_FULL[] = "the runtime allocates more than the driver's heap of 8 GiB can hold";

enum state { LIVE = 0x4c495645, FREED = 0x46524545 };

struct header {
    struct header *next_free;
    enum state state;
    uint8_t order;
    bool holds_object;
    uint16_t poison; // which one it was filled with
} __attribute__((aligned(16)));

static char *base, *arena, *run_start, *top;
static enum heap_mode mode;
static struct header *free_blocks[MAX_ORDER + 1], *free_cells, *poisoned;
static size_t cells_used;
static long live_blocks, live_objects;
static uint16_t last_poison;
static uint32_t scatter;
static size_t object_offset; // in its block

// The object that this thread is making, if any, and the latest blocks allocated for it.
static _Thread_local struct {
    bool in_progress;
    size_t usual_size, blocks;
    const char *neighbour;
    struct extent {
        uintptr_t begin;
        size_t size;
    } block[64];
} making;

static void set_up(void) {
    base = (char *)reserve_at(FIXED_ADDRESS(0) - POISON_SIZE, POISON_SIZE + (1 + CELLS) * CELL_SIZE + ARENA_SIZE) +
           POISON_SIZE;
    mprotect(base - POISON_SIZE, POISON_SIZE + CELL_SIZE, PROT_NONE);
    run_start = top = arena = base + (1 + CELLS) * CELL_SIZE;
}

static char *align_up(char *address, size_t alignment) {
    return (char *)(((uintptr_t)address + alignment - 1) & -alignment);
}

static size_t capacity(const struct header *block) {
    return (size_t)1 << block->order;
}

static struct header *pop(struct header **list) {
    struct header *block = *list;
    *list = block->next_free;
    return block;
}

static void push(struct header **list, struct header *block) {
    block->next_free = *list;
    *list = block;
}

static size_t gap(void) {
    if (!scatter)
        return 0;
    scatter = scatter * 1664525 + 1013904223;
    return (scatter >> 22) * sizeof(struct header);
}

static void *poison_of(const struct header *block) {
    return base - POISON_SIZE + (2 * (size_t)block->poison + 1) * POISON_REACH;
}

static struct header *take_cell(void) {
    if (free_cells)
        return pop(&free_cells);
    if (cells_used == CELLS)
        return NULL;
    size_t stagger = scatter ? gap() : mode == HEAP_POISON ? cells_used * 16 : 0;
    return (struct header *)(base + ++cells_used * CELL_SIZE + stagger);
}

static void *page_of(const void *address) {
    return (void *)((uintptr_t)address & -(uintptr_t)getpagesize());
}

static size_t pages_length(const struct header *block, int order) {
    return (size_t)((const char *)(block + 1) - (char *)page_of(block)) + ((size_t)1 << order);
}

static bool is_in_alias(uintptr_t address) {
    return FIXED_ADDRESS(FIRST_ALIAS) <= address && address < FIXED_ADDRESS(FIRST_ALIAS + ALIASES);
}

// Pages of its own, where the object will agree with its neighbour in the low 34 bits of its address. No known runtime
// chooses a lock by any other.
static struct header *take_beside(int order) {
    uintptr_t low = ((uintptr_t)making.neighbour - object_offset) % (FIXED_ADDRESS(1) - FIXED_ADDRESS(0));
    for (int alias = FIRST_ALIAS; alias < FIRST_ALIAS + ALIASES; alias++) {
        struct header *block = (struct header *)(FIXED_ADDRESS(alias) + (low & -sizeof *block)) - 1;
        void *pages = mmap(page_of(block), pages_length(block, order), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == page_of(block))
            return block;
        munmap(pages, pages_length(block, order));
    }
    return NULL;
}

static struct header *take_block(int order, size_t alignment) {
    if (free_blocks[order] && alignment <= sizeof(struct header))
        return pop(&free_blocks[order]);
    char *payload = align_up(top + gap() + sizeof(struct header), alignment);
    top = payload + ((size_t)1 << order);
    if (top > arena + ARENA_SIZE)
        abandon_run(HEAP_IS_FULL);
    return (struct header *)payload - 1;
}

static void *allocate(size_t size, size_t alignment) {
    if (!base)
        set_up();
    if (size >= IMPOSSIBLE_SIZE) {
        errno = ENOMEM;
        return NULL;
    }
    if (size > (size_t)1 << MAX_ORDER)
        abandon_run(HEAP_IS_FULL);
    int order = MIN_ORDER;
    while ((size_t)1 << order < size)
        order++;

    // The order of two allocations decides their addresses.
    accesses_note(WRITE, &top, sizeof top);
    bool fits_cell = size <= CELL_SIZE / 2 && alignment <= sizeof(struct header);
    bool is_object = making.in_progress && size == making.usual_size && fits_cell;
    struct header *block = !is_object ? NULL : making.neighbour ? take_beside(order) : take_cell();
    if (!block)
        block = take_block(order, alignment);
    *block = (struct header){.state = LIVE, .order = (uint8_t)order};
    accesses_note(WRITE, block, sizeof *block + capacity(block));
    live_blocks++;
    blocks_allocated(block + 1, capacity(block));
    if (making.in_progress)
        making.block[making.blocks++ % COUNT_OF(making.block)] = (struct extent){(uintptr_t)(block + 1), size};
    return block + 1;
}

static struct header *live_header(void *memory, uintptr_t caller) {
    struct header *block = (struct header *)memory - 1;
    accesses_note(READ, block, sizeof *block);
    if (block->state == LIVE)
        return block;
    stacks_keep("failed", stacks_take());
    blocks_explain((uintptr_t)memory);
    if (block->state == FREED)
        end_run(USED_AFTER_FREE, caller, "a block was freed or resized after it had been freed");
    end_run(CRASHED, caller, "free or realloc was given a pointer that malloc did not return");
}

void free(void *memory) {
    if (!memory)
        return;
    hooks_plain(memory, 1, true, CALLER);
    struct header *block = live_header(memory, CALLER);
    if (code_is_instrumented(CALLER))
        data_races_access(memory, capacity(block), true, CALLER);
    accesses_note(WRITE, block, sizeof *block + capacity(block));
    block->state = FREED;
    block->poison = ++last_poison;
    blocks_freed(memory, poison_of(block));
    live_blocks--;
    live_objects -= block->holds_object;

    bool in_cell = (char *)block < arena;
    if (mode == HEAP_REUSE) {
        push(in_cell ? &free_cells : &free_blocks[block->order], block);
    } else if (in_cell) {
        mprotect(base + ((char *)block - base) / CELL_SIZE * CELL_SIZE, CELL_SIZE, PROT_NONE);
    } else if (is_in_alias((uintptr_t)memory)) {
        mprotect(page_of(block), pages_length(block, block->order), PROT_NONE);
    } else {
        for (void **word = memory; word < (void **)memory + capacity(block) / sizeof *word; word++)
            *word = poison_of(block);
        push(&poisoned, block);
    }
}

void *malloc(size_t size) {
    return allocate(size, sizeof(struct header));
}

void *calloc(size_t count, size_t size) {
    size_t total;
    void *memory = malloc(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
    return memory ? memset(memory, 0, total) : NULL;
}

void *realloc(void *memory, size_t size) {
    if (!memory)
        return malloc(size);
    size_t old_size = capacity(live_header(memory, CALLER));
    if (size <= old_size)
        return memory;
    void *moved = malloc(size);
    if (moved) {
        memcpy(moved, memory, old_size);
        free(memory);
    }
    return moved;
}

void *aligned_alloc(size_t alignment, size_t size) {
    return allocate(size, alignment < sizeof(struct header) ? sizeof(struct header) : alignment);
}

void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    return (*memory = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

size_t malloc_usable_size(void *memory) {
    return memory ? capacity(live_header(memory, CALLER)) : 0;
}

void heap_begin(enum heap_mode new_mode) {
    // What was allocated while loading depends on the library's path and the like, so start clear of it.
    run_start = top = align_up(top, 1 << 20);
    memset(free_blocks, 0, sizeof free_blocks);
    free_cells = NULL;
    mode = new_mode;
}

void heap_scatter(uint32_t seed) {
    scatter = seed;
}

void heap_begin_object(size_t usual_size, const void *neighbour) {
    making.neighbour = neighbour;
    making.in_progress = true;
    making.usual_size = usual_size;
    making.blocks = 0;
}

size_t heap_end_object(const void *object) {
    making.in_progress = false;
    for (size_t age = 1; age <= making.blocks && age <= COUNT_OF(making.block); age++) {
        struct extent block = making.block[(making.blocks - age) % COUNT_OF(making.block)];
        if ((uintptr_t)object - block.begin < block.size) {
            ((struct header *)block.begin - 1)->holds_object = true;
            live_objects++;
            object_offset = (uintptr_t)object - block.begin;
            return block.size;
        }
    }
    return 0;
}

long heap_live_objects(void) {
    return live_objects;
}

long heap_live_blocks(void) {
    return live_blocks;
}

size_t heap_footprint(void) {
    return (size_t)(top - run_start);
}

void *heap_poison(void) {
    return base + CELL_SIZE / 2;
}

bool heap_is_freed(uintptr_t address) {
    return ((uintptr_t)base - POISON_SIZE <= address && address < (uintptr_t)arena) || is_in_alias(address);
}

void heap_verify(void) {
    while (poisoned) {
        struct header *block = pop(&poisoned);
        void **words = (void **)(block + 1);
        for (size_t i = 0; i < capacity(block) / sizeof *words; i++)
            if (words[i] != poison_of(block)) {
                blocks_explain((uintptr_t)words);
                bool in_low_half = (uint32_t)(uintptr_t)words[i] != (uint32_t)(uintptr_t)poison_of(block);
                watch_write((char *)&words[i] + (in_low_half ? 0 : sizeof(uint32_t)));
                end_run(USED_AFTER_FREE, 0, "a block was written to after it had been freed");
            }
    }
}
