// The process's heap. Its addresses are the same in every run, it counts blocks, and it notices freed memory in use.
#pragma once

#include "base/support.h"

enum heap_mode {
    // A freed block is the next one handed out, and objects agree in their low 16 address bits. This shows what a dead
    // object leaves at its address, and what goes wrong between objects that share a stripe or a bucket.
    HEAP_REUSE,
    // Nothing is handed out twice, and a freed block is filled with poison.
    HEAP_POISON,
};

enum { HEAP_ALIGNMENT = 16 };

// Offers the heap's services. Until the first run, it reuses blocks.
void heap_set_up(void);

// Starts a run, with no free blocks. A seed other than 0 leaves gaps between the blocks. If no one checks each access,
// `protects` makes up for that in part: a poisoned heap then makes its first objects fault once they are freed.
void heap_begin(enum heap_mode, uint32_t scatter_seed, bool protects);

// The alignment is a power of 2. `code` is the place that asks.
void *heap_allocate(size_t size, size_t alignment);
void heap_free(void *memory, uintptr_t code);
size_t heap_capacity(void *memory, uintptr_t code);

struct heap_census {
    long objects, blocks;
    size_t bytes;
};
struct heap_census heap_census(void);

// Bytes handed out in this run, freed or not.
size_t heap_footprint(void);

// Whether a thread has allocated what could have had the address of a block that has been freed.
bool heap_could_have_reused(void);

// Each freed block is filled with a pointer of its own that faults, and is this far from any other.
enum { POISON_REACH = 2048 };

// Whether a fault at this address came from a freed object, or from following poison.
bool heap_is_freed(uintptr_t address);

// Ends the run if anything was written to a poisoned block.
void heap_verify(void);
