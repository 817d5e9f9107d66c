#include "x86_decode.h"

#ifdef __x86_64__

struct instruction x86_decode(uintptr_t code) {
    struct instruction it = {0};
    const uint8_t *byte = (const uint8_t *)code;
    for (;; byte++) {
        if (*byte == 0x66)
            it.is_16_bit = true;
        else if (*byte == 0xf0)
            it.is_locked = true;
        else if (*byte == 0x64)
            it.is_thread_local = true;
        else if (*byte != 0xf2 && *byte != 0xf3 && *byte != 0x2e && *byte != 0x3e)
            break;
    }
    it.rex = (*byte & 0xf0) == 0x40 ? *byte++ : 0;
    it.opcode = *byte == 0x0f ? ESCAPE | *++byte : *byte;
    it.operands = byte + 1;
    return it;
}

int x86_register(unsigned number, bool extended) {
    static const int slots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    return slots[number + 8 * extended];
}

static bool has_sib(const uint8_t *modrm) {
    return *modrm >> 6 != 3 && (*modrm & 7) == 4;
}

static unsigned base_of(const uint8_t *modrm) {
    return modrm[has_sib(modrm)] & 7;
}

static bool has_base(const uint8_t *modrm) {
    return *modrm >> 6 != 0 || base_of(modrm) != 5;
}

static size_t displacement_size(const uint8_t *modrm) {
    return *modrm >> 6 == 1 ? 1 : *modrm >> 6 == 2 || !has_base(modrm) ? 4 : 0;
}

const uint8_t *x86_operand_end(const struct instruction *it) {
    return it->operands + 1 + has_sib(it->operands) + displacement_size(it->operands);
}

uintptr_t x86_operand_address(const struct instruction *it, size_t immediate, const greg_t *registers) {
    const uint8_t *modrm = it->operands, *end = x86_operand_end(it);
    uintptr_t address = 0;
    if (it->is_thread_local)
        __asm__("mov %%fs:0, %0" : "=r"(address));

    if (has_base(modrm))
        address += (uintptr_t)registers[x86_register(base_of(modrm), it->rex & REX_B)];
    else if (!has_sib(modrm)) // relative to the next instruction
        address += (uintptr_t)end + immediate;
    if (has_sib(modrm) && ((modrm[1] >> 3 & 7) != 4 || it->rex & REX_X))
        address += (uintptr_t)registers[x86_register(modrm[1] >> 3 & 7, it->rex & REX_X)] << (modrm[1] >> 6);

    int32_t displacement = displacement_size(modrm) == 1 ? (int8_t)end[-1] : 0;
    if (displacement_size(modrm) == 4)
        __builtin_memcpy(&displacement, end - 4, 4);
    return address + (uintptr_t)(intptr_t)displacement;
}

#endif
