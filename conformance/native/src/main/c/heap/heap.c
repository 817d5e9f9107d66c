#include "heap/heap.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "base/memory.h"
#include "heap/bans.h"
#include "heap/neighbours.h"
#include "protocol/history.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

// The heap is a no-access region for poison to point into, then cells, then the arena. Each of a run's first objects
// gets a cell, where it has pages to itself. All else is packed into the arena, in blocks whose sizes are powers of 2.
// No lock is needed: threads take turns, and never in here.
enum { CELL_SIZE = 1 << 16, CELLS = 64, MIN_ORDER = 4, MAX_ORDER = 32 };
#define POISON_SIZE ((size_t)2 * POISON_REACH << 16)
#define ARENA_SIZE ((size_t)8 << 30)

// No malloc can supply more than the address space, so the runtime has to expect a refusal.
#define IMPOSSIBLE_SIZE ((size_t)1 << 47)

static const char HEAP_IS_FULL[] = "the runtime allocates more than the driver's heap of 8 GiB can hold";

enum state { LIVE = 0x4c495645, FREED = 0x46524545 };

struct header {
    _Alignas(HEAP_ALIGNMENT) struct header *next_free;
    enum state state;
    uint8_t order;
    bool holds_object;
    uint16_t poison; // which one it was filled with
};

static char *base, *arena, *run_start, *top;
static enum heap_mode mode;
static bool protects;
static struct header *free_blocks[MAX_ORDER + 1], *free_cells, *poisoned;
static size_t cells_used;
static struct heap_census census;
static uint16_t last_poison;
static uint32_t scatter;
static size_t object_offset; // in its block

// A bit for each order of block, and bit 0 for cells.
static uint64_t kinds_freed, kinds_allocated_by_threads;

// The object that each thread is making, if any, and the latest blocks allocated for it.
static _Thread_local struct {
    bool in_progress;
    size_t usual_size, blocks;
    const char *neighbour;
    struct extent {
        uintptr_t begin;
        size_t size;
    } block[64];
} making;

// The loader may allocate before main begins.
static void map_heap(void) {
    base = (char *)reserve_at(HEAP_ADDRESS - POISON_SIZE, POISON_SIZE + (1 + CELLS) * CELL_SIZE + ARENA_SIZE) +
           POISON_SIZE;
    mprotect(base - POISON_SIZE, POISON_SIZE + CELL_SIZE, PROT_NONE);
    run_start = top = arena = base + (1 + CELLS) * CELL_SIZE;
    bans_set_up();
    neighbours_set_up();
}

static char *align_up(char *address, size_t alignment) {
    return (char *)(((uintptr_t)address + alignment - 1) & -alignment);
}

static size_t capacity(const struct header *block) {
    return (size_t)1 << block->order;
}

static bool is_in_cell(const struct header *block) {
    return (const char *)block < arena;
}

static uint64_t kind_of(const struct header *block) {
    return (uint64_t)1 << (is_in_cell(block) ? 0 : block->order);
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

static struct header *take_beside(int order) {
    uintptr_t like = (((uintptr_t)making.neighbour - object_offset) & -sizeof(struct header)) - sizeof(struct header);
    return neighbours_take(like, sizeof(struct header) + ((size_t)1 << order));
}

static struct header *take_block(int order, size_t alignment) {
    if (free_blocks[order] && alignment <= HEAP_ALIGNMENT)
        return pop(&free_blocks[order]);
    char *payload = align_up(top + gap() + sizeof(struct header), alignment);
    top = payload + ((size_t)1 << order);
    if (top > arena + ARENA_SIZE)
        abandon_run(HEAP_IS_FULL);
    return (struct header *)payload - 1;
}

void *heap_allocate(size_t size, size_t alignment) {
    if (!base)
        map_heap();
    if (size >= IMPOSSIBLE_SIZE || alignment >= IMPOSSIBLE_SIZE) {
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
    bool fits_cell = size <= CELL_SIZE / 2 && alignment <= HEAP_ALIGNMENT;
    bool is_object = making.in_progress && size == making.usual_size && fits_cell;
    struct header *block = !is_object ? NULL : making.neighbour ? take_beside(order) : take_cell();
    if (!block)
        block = take_block(order, alignment < HEAP_ALIGNMENT ? HEAP_ALIGNMENT : alignment);
    *block = (struct header){.state = LIVE, .order = (uint8_t)order};
    accesses_note(WRITE, block, sizeof *block + capacity(block));
    bans_set(block, sizeof *block, BAN_OUTSIDE);
    if (mode == HEAP_REUSE)
        bans_set(block + 1, capacity(block), BAN_NONE);

    census.blocks++;
    census.bytes += capacity(block);
    if (services.current_thread() != 0)
        kinds_allocated_by_threads |= kind_of(block);
    if (making.in_progress)
        making.block[making.blocks++ % COUNT_OF(making.block)] = (struct extent){(uintptr_t)(block + 1), size};
    listeners.moment(MOMENT_ALLOCATED, block + 1, capacity(block));
    return block + 1;
}

static struct header *live_header(void *memory, uintptr_t code) {
    struct header *block = (struct header *)memory - 1;
    accesses_note(READ, block, sizeof *block);
    if (block->state == LIVE)
        return block;
    listeners.moment(MOMENT_FAILED, memory, 0);
    if (block->state == FREED)
        end_run(USED_AFTER_FREE, code, "a block was freed or resized after it had been freed");
    end_run(CRASHED, code, "free or realloc was given a pointer that malloc did not return");
}

size_t heap_capacity(void *memory, uintptr_t code) {
    return capacity(live_header(memory, code));
}

static void protect(struct header *block) {
    uintptr_t first_page = (uintptr_t)block & -(uintptr_t)getpagesize();
    mprotect((void *)first_page, (uintptr_t)(block + 1) + capacity(block) - first_page, PROT_NONE);
}

static void poison(struct header *block) {
    void **words = (void **)(block + 1);
    for (size_t i = 0; i < capacity(block) / sizeof *words; i++)
        words[i] = poison_of(block);
    push(&poisoned, block);
}

void heap_free(void *memory, uintptr_t code) {
    // The block is known only by its header, which no one may change meanwhile.
    listeners.reach(&(struct touch){NULL, 0, ACTION_WRITE, code});
    struct header *block = live_header(memory, code);
    listeners.order(&(struct touch){memory, capacity(block), ACTION_WRITE, code}, ORDER_PLAIN);
    accesses_note(WRITE, block, sizeof *block + capacity(block));
    block->state = FREED;
    block->poison = ++last_poison;
    bans_set(memory, capacity(block), BAN_FREED);
    listeners.moment(MOMENT_FREED, memory, (uintptr_t)poison_of(block));
    census.blocks--;
    census.bytes -= capacity(block);
    census.objects -= block->holds_object;
    kinds_freed |= kind_of(block);

    if (mode == HEAP_REUSE) {
        accesses_note(WRITE, &top, sizeof top);
        push(is_in_cell(block) ? &free_cells : &free_blocks[block->order], block);
    } else if (protects && (is_in_cell(block) || neighbours_hold((uintptr_t)block))) {
        protect(block);
    } else {
        poison(block);
    }
}

static void begin_object(size_t usual_size, const void *neighbour) {
    making.neighbour = neighbour;
    making.in_progress = true;
    making.usual_size = usual_size;
    making.blocks = 0;
}

static size_t end_object(const void *object) {
    making.in_progress = false;
    for (size_t age = 1; age <= making.blocks && age <= COUNT_OF(making.block); age++) {
        struct extent block = making.block[(making.blocks - age) % COUNT_OF(making.block)];
        if ((uintptr_t)object - block.begin < block.size) {
            ((struct header *)block.begin - 1)->holds_object = true;
            census.objects++;
            object_offset = (uintptr_t)object - block.begin;
            return block.size;
        }
    }
    return 0;
}

static long live_objects(void) {
    return census.objects;
}

void heap_set_up(void) {
    if (!base)
        map_heap();
    services.begin_object = begin_object;
    services.end_object = end_object;
    services.live_objects = live_objects;
    services.ban = bans_set;
    services.poison = base + CELL_SIZE / 2;
}

void heap_begin(enum heap_mode new_mode, uint32_t scatter_seed, bool new_protects) {
    // What was allocated while loading depends on the library's path and the like, so start clear of it.
    run_start = top = align_up(top, 1 << 20);
    for (size_t order = 0; order < COUNT_OF(free_blocks); order++)
        free_blocks[order] = NULL;
    free_cells = NULL;
    kinds_freed = 0;
    mode = new_mode;
    scatter = scatter_seed;
    protects = new_protects;
}

struct heap_census heap_census(void) {
    return census;
}

size_t heap_footprint(void) {
    return (size_t)(top - run_start);
}

bool heap_could_have_reused(void) {
    return kinds_freed & kinds_allocated_by_threads;
}

bool heap_is_freed(uintptr_t address) {
    return ((uintptr_t)base - POISON_SIZE <= address && address < (uintptr_t)arena) || neighbours_hold(address);
}

void heap_verify(void) {
    while (poisoned) {
        struct header *block = pop(&poisoned);
        void **words = (void **)(block + 1);
        for (size_t i = 0; i < capacity(block) / sizeof *words; i++)
            if (words[i] != poison_of(block)) {
                listeners.moment(MOMENT_CORRUPTED, &words[i], 0);
                end_run(USED_AFTER_FREE, 0, "a block was written to after it had been freed");
            }
    }
}
