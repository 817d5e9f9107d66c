// The encoding of an x86-64 instruction: its prefixes, opcode and operands.
#pragma once

#include "support.h"

#include <ucontext.h>

enum { ESCAPE = 0x0f00, REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

struct instruction {
    unsigned opcode; // with ESCAPE for the two-byte ones
    uint8_t rex;
    bool is_16_bit, is_locked, is_thread_local;
    const uint8_t *operands;
};

static inline bool among(unsigned opcode, unsigned first, unsigned last) {
    return first <= opcode && opcode <= last;
}

struct instruction x86_decode(uintptr_t code);

// Where a signal's context keeps the register with this number from 0 to 7, or the one 8 above it.
int x86_register(unsigned number, bool extended);

// The rest is for an instruction with a ModRM byte.

// The end of that byte and its displacement, where any constant follows.
const uint8_t *x86_operand_end(const struct instruction *);

// The address of its memory operand, given the size of that constant.
uintptr_t x86_operand_address(const struct instruction *, size_t immediate, const greg_t *registers);
