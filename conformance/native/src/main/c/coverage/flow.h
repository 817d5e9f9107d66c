// Where control can come to each instruction from, as far as its own function's direct jumps show.
#pragma once

#include "base/memory.h"
#include "watch/x86_decode.h"

void flow_set_up(void);

// Calls `visit` with each instruction of the function but its padding, up to the first that cannot be decoded.
void flow_for_each(struct range function, void (*visit)(uintptr_t code, const struct instruction *));

// Reads a function's jumps, once. The questions below are about a function that has been read.
void flow_read(struct range function);

// Whether the instruction can be reached other than by running on from one that goes nowhere else.
bool flow_begins_block(uintptr_t code);

// Whether there is just one way to the instruction.
bool flow_has_one_way_in(uintptr_t code);

// Whether the next instruction is the only one that can follow this one.
static inline bool flow_goes_straight_on(const struct instruction *it) {
    return it->flow == FLOW_NEXT || it->flow == FLOW_CALL || it->flow == FLOW_INDIRECT_CALL;
}

static inline bool flow_branches(const struct instruction *it) {
    return it->flow == FLOW_BRANCH || it->flow == FLOW_COUNTED_BRANCH;
}
