#include "x86.h"

enum { ESCAPE = 0x0f00, REX_B = 1 };

struct instruction {
    unsigned opcode; // with ESCAPE for the two-byte ones
    uint8_t rex;
    const uint8_t *operands;
};

static struct instruction decode(uintptr_t code) {
    const uint8_t *byte = (const uint8_t *)code;
    while (*byte == 0x66 || *byte == 0xf2 || *byte == 0xf3 || *byte == 0x2e || *byte == 0x3e)
        byte++;
    uint8_t rex = (*byte & 0xf0) == 0x40 ? *byte++ : 0;
    unsigned opcode = *byte == 0x0f ? ESCAPE | *++byte : *byte;
    return (struct instruction){opcode, rex, byte + 1};
}

static bool among(unsigned opcode, unsigned first, unsigned last) {
    return first <= opcode && opcode <= last;
}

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
    struct instruction it = decode(code);
    if (has_no_memory_operand(it.opcode))
        return false;
    if (!has_modrm(it.opcode))
        return true;
    bool register_only = it.operands[0] >> 6 == 3;
    bool stack_based = (it.operands[0] & 7) == 4 && (it.operands[1] & 7) == 4 && !(it.rex & REX_B);
    return !register_only && !stack_based;
}

bool x86_is_call_or_jump(uintptr_t code) {
    struct instruction it = decode(code);
    return it.opcode == 0xe8 || it.opcode == 0xe9 || (it.opcode == 0xff && among(it.operands[0] >> 3 & 7, 2, 4));
}

bool x86_is_stub(uintptr_t code) {
    struct instruction it = decode(code);
    return it.opcode == 0x0f1e || (it.opcode == 0xff && it.operands[0] == 0x25);
}
