#include "x86.h"

#ifdef __x86_64__

#include "accesses.h"
#include "x86_decode.h"

static bool has_no_memory_operand(unsigned op) {
    return (op < 0x40 && among(op & 7, 4, 5))                              // arithmetic on the accumulator
           || among(op, 0x50, 0x5f) || op == 0x68 || op == 0x6a            // push, pop
           || among(op, 0x70, 0x7f) || among(op, 0x0f80, 0x0f8f)           // conditional jumps
           || op == 0xe8 || op == 0xe9 || op == 0xeb || op == 0xc3         // call, jmp, ret
           || among(op, 0x90, 0x99) || among(op, 0x0f1e, 0x0f1f)           // nop, sign extension, endbr64
           || among(op, 0xa8, 0xa9) || among(op, 0xb0, 0xbf) || op == 0x8d // test and mov of a constant, lea
           || op == 0xc9;                                                  // leave
}

static bool has_modrm(unsigned op) {
    return (op < 0x40 && (op & 7) < 4) || op == 0x63 || op == 0x69 || op == 0x6b      // arithmetic, movsxd, imul
           || among(op, 0x80, 0x8b) || op == 0xc6 || op == 0xc7                       // arithmetic, test, xchg, mov
           || op == 0xc0 || op == 0xc1 || among(op, 0xd0, 0xd3)                       // shifts
           || op == 0xf6 || op == 0xf7 || op == 0xfe || op == 0xff                    // mul, div, inc, indirect call
           || among(op, 0x0f40, 0x0f4f) || among(op, 0x0f90, 0x0f9f)                  // cmov, setcc
           || op == 0x0faf || among(op, 0x0fb6, 0x0fb7) || among(op, 0x0fbe, 0x0fbf); // imul, movzx, movsx
}

bool x86_may_share(uintptr_t code) {
    struct instruction it = x86_decode(code);
    if (it.is_locked || it.is_thread_local)
        return true;
    if (has_no_memory_operand(it.opcode))
        return false;
    if (!has_modrm(it.opcode))
        return true;
    bool register_only = it.operands[0] >> 6 == 3;
    bool stack_based = (it.operands[0] & 7) == 4 && (it.operands[1] & 7) == 4 && !(it.rex & REX_B);
    return !register_only && !stack_based;
}

bool x86_is_call_or_jump(uintptr_t code) {
    struct instruction it = x86_decode(code);
    return it.opcode == 0xe8 || it.opcode == 0xe9 || (it.opcode == 0xff && among(it.operands[0] >> 3 & 7, 2, 4));
}

bool x86_is_stub(uintptr_t code) {
    struct instruction it = x86_decode(code);
    return it.opcode == 0x0f1e || (it.opcode == 0xff && it.operands[0] == 0x25);
}

// What an instruction does with the operand that its ModRM byte names.
struct use {
    enum access_kind kind;
    size_t size;      // at most; 0 if the instruction is not known
    size_t immediate; // the bytes that follow the operand
};

static struct use use_of(const struct instruction *it) {
    unsigned op = it->opcode;
    size_t full = it->rex & REX_W ? 8 : it->is_16_bit ? 2 : 4;
    size_t size = op & 1 ? full : 1, constant = size < 4 ? size : 4;
    if (op < 0x40 && (op & 7) < 4) // arithmetic, cmp
        return (struct use){op & 2 || op >= 0x38 ? READ : WRITE, size, 0};
    if (among(op, 0x80, 0x83)) // the same with a constant
        return (struct use){(it->operands[0] >> 3 & 7) == 7 ? READ : WRITE, size, op == 0x81 ? constant : 1};
    if (among(op, 0x84, 0x8b)) // test, xchg, mov
        return (struct use){among(op, 0x86, 0x89) ? WRITE : READ, size, 0};
    if (op == 0xc6 || op == 0xc7) // mov of a constant
        return (struct use){WRITE, size, constant};
    if (op == 0xc0 || op == 0xc1 || among(op, 0xd0, 0xd3)) // shifts
        return (struct use){WRITE, size, op < 0xd0};
    if (op == 0xf6 || op == 0xf7) { // test, not, neg, mul, div
        unsigned variant = it->operands[0] >> 3 & 7;
        return (struct use){among(variant, 2, 3) ? WRITE : READ, size, variant < 2 ? constant : 0};
    }
    if (op == 0xfe || op == 0xff) // inc, dec, call, jmp, push
        return (it->operands[0] >> 3 & 7) < 2 ? (struct use){WRITE, size, 0} : (struct use){READ, 8, 0};
    if (op == 0x69 || op == 0x6b) // imul
        return (struct use){READ, full, op == 0x69 ? constant : 1};
    if (op == 0x63 || among(op, 0x0f40, 0x0f4f) || op == 0x0faf || among(op, 0x0fbc, 0x0fbd)) // movsxd, cmov, imul, bsf
        return (struct use){READ, full, 0};
    if (among(op, 0x0fb6, 0x0fb7) || among(op, 0x0fbe, 0x0fbf)) // movzx, movsx
        return (struct use){READ, 1 + (op & 1), 0};
    if (among(op, 0x0f90, 0x0f9f)) // setcc
        return (struct use){WRITE, 1, 0};
    if (among(op, 0x0fb0, 0x0fb1) || among(op, 0x0fc0, 0x0fc1)) // cmpxchg, xadd
        return (struct use){WRITE, size, 0};
    if (op == 0x0fba) // bit tests with a constant
        return (struct use){WRITE, full, 1};
    if (op == 0x0f11 || op == 0x0f29 || among(op, 0x0f7e, 0x0f7f) || op == 0x0fd6) // SSE stores
        return (struct use){WRITE, 16, 0};
    if (op == 0x0f10 || op == 0x0f12 || among(op, 0x0f14, 0x0f16) || op == 0x0f28 || op == 0x0f2a ||
        among(op, 0x0f2c, 0x0f2f) || among(op, 0x0f51, 0x0f76) || op == 0x0fd4 || op == 0x0fef || op == 0x0fc6)
        return (struct use){READ, 16, among(op, 0x0f70, 0x0f73) || op == 0x0fc6}; // SSE loads and arithmetic
    if (op == 0x0fae && it->operands[0] >= 0xe8)                                  // fences
        return (struct use){READ, full, 0};
    return (struct use){WRITE, 0, 0};
}

uintptr_t x86_lock_word(const greg_t *registers, bool *is_atomic) {
    struct instruction it = x86_decode((uintptr_t)registers[REG_RIP]);
    if (has_no_memory_operand(it.opcode) || !x86_may_share((uintptr_t)registers[REG_RIP]) || it.is_thread_local)
        return 0;
    struct use use = use_of(&it);
    if (use.size == 0 || it.operands[0] >> 6 == 3)
        return 0;
    *is_atomic = it.is_locked || among(it.opcode, 0x86, 0x87);
    return *is_atomic || (use.kind == READ && use.size <= 4) ? x86_operand_address(&it, use.immediate, registers) : 0;
}

void x86_note_access(const greg_t *registers) {
    struct instruction it = x86_decode((uintptr_t)registers[REG_RIP]);
    if (has_no_memory_operand(it.opcode))
        return;
    struct use use = use_of(&it);
    if (use.size == 0)
        accesses_note_unknown();
    else if (it.operands[0] >> 6 != 3)
        accesses_note(use.kind, (const void *)x86_operand_address(&it, use.immediate, registers), use.size);
}

#endif
