// The process's malloc. Its addresses are the same in every run, it counts blocks, and it notices freed memory in use.
#pragma once

#include "support.h"

enum heap_mode {
    // A freed block is the next one handed out, and objects agree in their low 16 address bits. This shows what a dead
    // object leaves at its address, and what goes wrong between objects that share a stripe or a bucket.
    HEAP_REUSE,
    // Nothing is handed out twice. A freed object faults on any access, and other blocks are filled with poison.
    HEAP_POISON,
};

// Starts a run, with no free blocks. Until the first one, the heap reuses.
void heap_begin(enum heap_mode);

// Leaves gaps between the blocks of this run, which differ with the seed. 0 leaves none.
void heap_scatter(uint32_t seed);

// The calling thread is about to have the runtime make an object, which may allocate other blocks too. Those of
// `usual_size` bytes are placed as objects are, or if there is a neighbour, so that they share its locks.
void heap_begin_object(size_t usual_size, const void *neighbour);

// Counts the block that holds the object, and returns its size, or 0 if it is none that the thread has just allocated.
size_t heap_end_object(const void *object);

long heap_live_objects(void);
long heap_live_blocks(void);

// Bytes handed out in this run, freed or not.
size_t heap_footprint(void);

// A word that no valid pointer equals, and that faults when followed. Each freed block is filled with one of its own,
// which is this far from any other.
void *heap_poison(void);
enum { POISON_REACH = 2048 };

// Whether a fault at this address came from a freed object, or from following poison.
bool heap_is_freed(uintptr_t address);

// Ends the run if anything was written to a poisoned block.
void heap_verify(void);
