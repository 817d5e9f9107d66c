#include "watch/x86_emit.h"

#ifdef __x86_64__

enum { FS = 0x64, REX_W = 0x48, REX_B = 1, REX_X = 2, INVERTED_B = 0x20 };
enum {
    MOV_TO_MEMORY = 0x89,
    MOV_FROM_MEMORY = 0x8b,
    LEA = 0x8d,
    MOV_CONSTANT = 0xb8,
    TWO_BYTE = 0x0f,
    MOVZX_16 = 0xb7
};
enum { PUSH = 0x50, POP = 0x58, PUSH_CONSTANT = 0x68, JMP = 0xe9, SHORT_JMP = 0xeb, JRCXZ = 0xe3, JCC = 0x80 };

// INDIRECT is a group of instructions, chosen by the ModRM byte's middle field.
enum { INDIRECT = 0xff, INDIRECT_CALL = 2, INDIRECT_JMP = 4 };

// Numbers that stand in a register's place.
enum { WITH_SIB = RSP, NO_INDEX = RSP, NO_BASE = RBP, RIP_RELATIVE = RBP };

#define EMIT(emitter, ...) emit_bytes(emitter, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

void emit_bytes(struct emitter *emitter, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        *emitter->at++ = ((const volatile uint8_t *)from)[i];
}

static void emit_32(struct emitter *emitter, uint32_t value) {
    emit_bytes(emitter, &value, sizeof value);
}

// A ModRM byte and a SIB byte both have these three fields.
static uint8_t fields(unsigned high, unsigned middle, unsigned low) {
    return (uint8_t)(high << 6 | middle << 3 | low);
}

static void emit_slot_operand(struct emitter *emitter, unsigned middle, const void *slot) {
    uintptr_t thread_pointer;
    __asm__ volatile("mov %%fs:0, %0" : "=r"(thread_pointer));
    EMIT(emitter, fields(0, middle, WITH_SIB), fields(0, NO_INDEX, NO_BASE));
    emit_32(emitter, (uint32_t)((uintptr_t)slot - thread_pointer));
}

void emit_store(struct emitter *emitter, enum x86_register from, const void *slot) {
    EMIT(emitter, FS, REX_W, MOV_TO_MEMORY);
    emit_slot_operand(emitter, from, slot);
}

void emit_load(struct emitter *emitter, enum x86_register to, const void *slot) {
    EMIT(emitter, FS, REX_W, MOV_FROM_MEMORY);
    emit_slot_operand(emitter, to, slot);
}

void emit_load_constant(struct emitter *emitter, enum x86_register to, uint64_t value) {
    EMIT(emitter, REX_W, (uint8_t)(MOV_CONSTANT + to));
    emit_bytes(emitter, &value, sizeof value);
}

void emit_push(struct emitter *emitter, enum x86_register from) {
    EMIT(emitter, (uint8_t)(PUSH + from));
}

void emit_pop(struct emitter *emitter, enum x86_register to) {
    EMIT(emitter, (uint8_t)(POP + to));
}

void emit_push_constant(struct emitter *emitter, uint32_t value) {
    EMIT(emitter, PUSH_CONSTANT);
    emit_32(emitter, value);
}

void emit_call(struct emitter *emitter, enum x86_register target) {
    EMIT(emitter, INDIRECT, fields(3, INDIRECT_CALL, target));
}

void emit_load_target(struct emitter *emitter, const struct instruction *it) {
    if (it->operand.is_rip_relative) {
        emit_load_constant(emitter, RAX, (uint64_t)it->operand.displacement);
        EMIT(emitter, REX_W, MOV_FROM_MEMORY, fields(0, RAX, RAX));
        return;
    }
    const uint8_t *bytes = it->bytes;
    unsigned extensions = it->extension_end ? bytes[it->extension_end - 1] & (REX_X | REX_B) : 0;
    unsigned modrm = bytes[it->modrm_offset];
    if (it->operand.is_thread_local)
        EMIT(emitter, FS);
    EMIT(emitter, (uint8_t)(REX_W | extensions), MOV_FROM_MEMORY, fields(modrm >> 6, RAX, modrm & 7));
    emit_bytes(emitter, it->bytes + it->modrm_offset + 1, it->operand_end - it->modrm_offset - 1u);
}

void emit_with_base(struct emitter *emitter, const struct instruction *it, enum x86_register base) {
    uint8_t *copy = emitter->at;
    emit_bytes(emitter, it->bytes, it->modrm_offset);
    if (it->extension_end && it->is_extension_inverted)
        copy[it->extension_end - 1] |= INVERTED_B;
    else if (it->extension_end)
        copy[it->extension_end - 1] &= (uint8_t)~REX_B;
    EMIT(emitter, fields(0, it->bytes[it->modrm_offset] >> 3 & 7, base));
    emit_bytes(emitter, it->bytes + it->operand_end, it->length - it->operand_end);
}

void emit_look_up(struct emitter *emitter, const uintptr_t *table) {
    EMIT(emitter, TWO_BYTE, MOVZX_16, fields(3, RCX, RAX));
    EMIT(emitter, REX_W, MOV_FROM_MEMORY, fields(0, RCX, WITH_SIB), fields(3, RCX, NO_BASE));
    emit_32(emitter, (uint32_t)(uintptr_t)table);
}

void emit_add_rax_to_rcx(struct emitter *emitter) {
    EMIT(emitter, REX_W, LEA, fields(0, RCX, WITH_SIB), fields(0, RAX, RCX));
}

static uint8_t *emit_distance(struct emitter *emitter) {
    emit_32(emitter, 0);
    return emitter->at - sizeof(uint32_t);
}

uint8_t *emit_jump(struct emitter *emitter) {
    EMIT(emitter, JMP);
    return emit_distance(emitter);
}

// Ends a branch that has only a short form. If it is taken, it lands on a long jump, which is otherwise skipped.
static uint8_t *lengthen(struct emitter *emitter) {
    enum { SHORT_JMP_SIZE = 2, JMP_SIZE = 5 };
    EMIT(emitter, SHORT_JMP_SIZE, SHORT_JMP, JMP_SIZE);
    return emit_jump(emitter);
}

uint8_t *emit_branch(struct emitter *emitter, const struct instruction *original) {
    if (original->flow == FLOW_COUNTED_BRANCH) {
        emit_bytes(emitter, original->bytes, original->length - 1u);
        return lengthen(emitter);
    }
    EMIT(emitter, TWO_BYTE, JCC | (original->opcode & 15));
    return emit_distance(emitter);
}

uint8_t *emit_jump_if_rcx_is_zero(struct emitter *emitter) {
    EMIT(emitter, JRCXZ);
    return lengthen(emitter);
}

void aim_jump(uint8_t *distance, uintptr_t target) {
    uint32_t value = (uint32_t)(target - (uintptr_t)distance - sizeof value);
    __builtin_memcpy(distance, &value, sizeof value);
}

void emit_call_through(struct emitter *emitter, const uintptr_t *variable) {
    EMIT(emitter, INDIRECT, fields(0, INDIRECT_CALL, RIP_RELATIVE));
    aim_jump(emit_distance(emitter), (uintptr_t)variable);
}

void emit_jump_through_slot(struct emitter *emitter, const void *slot) {
    EMIT(emitter, FS, INDIRECT);
    emit_slot_operand(emitter, INDIRECT_JMP, slot);
}

#endif
