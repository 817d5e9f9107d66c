// What the translator needs to know of an x86-64 instruction: its length, where it goes next, and what memory it
// touches.
#pragma once

#include "base/support.h"

// By their numbers in an instruction.
enum x86_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, REGISTERS = 16, NO_REGISTER = REGISTERS };

enum flow {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_BRANCH,         // on a condition of the flags
    FLOW_COUNTED_BRANCH, // loop or jrcxz
    FLOW_CALL,
    FLOW_INDIRECT_JUMP,
    FLOW_INDIRECT_CALL,
    FLOW_RETURN,
    FLOW_TRAP,       // what follows need not be code
    FLOW_UNSUPPORTED // it cannot be run from another address, and nothing else about it is known
};

// What it does to memory, pushes and pops aside. USE_UNKNOWN may be anything, anywhere.
enum use { USE_NONE, USE_READ, USE_WRITE, USE_UPDATE, USE_UNKNOWN };

// The operand that a ModRM byte names.
struct operand {
    bool is_memory, is_rip_relative, is_thread_local;
    uint8_t base, index, shift; // if it is no memory, `base` is the register
    uint8_t bit_offset;         // the register whose bit number a bit test adds
    int64_t displacement;       // if it is relative to the instruction, the whole address
};

struct instruction {
    const uint8_t *bytes;
    uint8_t length;
    enum flow flow;
    uintptr_t target; // of a direct jump, branch or call
    enum use use;
    uint8_t size; // of the access. If it is not exact, an upper bound
    bool is_size_exact, is_atomic;
    bool uses_more_than_sse; // AVX or x87
    struct operand operand;

    // For rewriting it. The offsets are from its first byte, and 0 for a part that it lacks.
    uint8_t opcode, modrm_offset, operand_end;
    uint8_t extension_end;      // just past the byte that can extend the base register
    bool is_extension_inverted; // as in VEX and EVEX
    uint16_t registers_named;   // a bit for each register number that it names apart from that operand, modulo 8
};

// The bytes are those of the instruction at the address `code`.
struct instruction x86_decode(const uint8_t *bytes, uintptr_t code);

// Whether it is endbr64, which may come before the first real instruction of a function.
static inline bool x86_is_landing_mark(const struct instruction *it) {
    return it->opcode == 0x1e && it->use == USE_NONE;
}

// Whether it is mfence.
static inline bool x86_is_full_fence(const struct instruction *it) {
    return it->length == 3 && it->bytes[0] == 0x0f && it->bytes[1] == 0xae && it->bytes[2] == 0xf0;
}

// Whether it is one of those that assemblers pad with.
static inline bool x86_is_nop(const struct instruction *it) {
    return it->use == USE_NONE && (it->opcode == 0x1f || (it->opcode == 0x90 && it->length <= 2));
}

// Where the operand is, with these values in the registers. A thread-local one is taken to be the calling thread's.
uintptr_t x86_address(const struct instruction *, const uint64_t registers[REGISTERS]);
