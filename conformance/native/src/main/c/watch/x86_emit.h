// Writes x86-64 instructions. None of them changes the flags. Registers are the first eight, and a slot is a
// thread-local variable of the driver's.
#pragma once

#include "watch/x86_decode.h"

struct emitter {
    uint8_t *at;
};

void emit_bytes(struct emitter *, const void *from, size_t size);

void emit_store(struct emitter *, enum x86_register, const void *slot);
void emit_load(struct emitter *, enum x86_register, const void *slot);
void emit_load_constant(struct emitter *, enum x86_register, uint64_t value);
void emit_push(struct emitter *, enum x86_register);
void emit_pop(struct emitter *, enum x86_register);
void emit_push_constant(struct emitter *, uint32_t value);
void emit_call(struct emitter *, enum x86_register);

// Loads the value of an indirect jump's or call's operand into RAX.
void emit_load_target(struct emitter *, const struct instruction *);

// Copies an instruction whose operand is relative to its own address, with a register in place of that.
void emit_with_base(struct emitter *, const struct instruction *, enum x86_register base);

// RCX = table[the low 16 bits of RAX]. The table is in the lowest 2 GiB.
void emit_look_up(struct emitter *, const uintptr_t *table);

// RCX += RAX.
void emit_add_rax_to_rcx(struct emitter *);

// Each of these returns where its 32-bit distance is, for aim_jump.
uint8_t *emit_jump(struct emitter *);
uint8_t *emit_branch(struct emitter *, const struct instruction *original);
uint8_t *emit_jump_if_rcx_is_zero(struct emitter *);

void aim_jump(uint8_t *distance, uintptr_t target);

// The variable is within 2 GiB of the code.
void emit_call_through(struct emitter *, const uintptr_t *variable);
void emit_jump_through_slot(struct emitter *, const void *slot);
