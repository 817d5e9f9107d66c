// Compares the driver's decoder with Zydis, on the code of the libraries that are named and on random bytes. Prints
// each instruction on which they differ, and then how many were compared.
#include "watch/x86_decode.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static ZydisDecoder decoder;
static ZydisDecodedInstruction theirs;
static ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
static long compared, refused, unknown, differences;

static uint64_t registers[REGISTERS];

static uint64_t value_of(ZydisRegister name) {
    return name == ZYDIS_REGISTER_NONE ? 0 : registers[ZydisRegisterGetId(name)];
}

// Pushes and pops do not count, nor do hints.
static const ZydisDecodedOperand *memory_operand(void) {
    ZydisInstructionCategory category = theirs.meta.category;
    if (category == ZYDIS_CATEGORY_NOP || category == ZYDIS_CATEGORY_WIDENOP || category == ZYDIS_CATEGORY_PREFETCH ||
        category == ZYDIS_CATEGORY_PREFETCHWT1 || category == ZYDIS_CATEGORY_CLDEMOTE)
        return NULL;
    for (const ZydisDecodedOperand *operand = operands; operand < operands + theirs.operand_count; operand++) {
        bool is_stack =
            operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && operand->mem.segment == ZYDIS_REGISTER_SS;
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN && !is_stack)
            return operand;
    }
    return NULL;
}

static const char *compare_flow(const struct instruction *ours, uintptr_t code) {
    ZydisInstructionCategory category = theirs.meta.category;
    bool is_direct = operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operands[0].imm.is_relative;
    enum flow flow = category == ZYDIS_CATEGORY_RET          ? FLOW_RETURN
                     : category == ZYDIS_CATEGORY_CALL       ? (is_direct ? FLOW_CALL : FLOW_INDIRECT_CALL)
                     : theirs.mnemonic == ZYDIS_MNEMONIC_JMP ? (is_direct ? FLOW_JUMP : FLOW_INDIRECT_JUMP)
                     : is_direct                             ? FLOW_BRANCH
                                                             : FLOW_NEXT;
    enum flow own = ours->flow == FLOW_COUNTED_BRANCH ? FLOW_BRANCH : ours->flow == FLOW_TRAP ? FLOW_NEXT : ours->flow;
    if (own != flow)
        return "flow";
    return is_direct && ours->target != code + theirs.length + operands[0].imm.value.u ? "target" : NULL;
}

static const char *compare_access(const struct instruction *ours, uintptr_t code) {
    const ZydisDecodedOperand *memory = memory_operand();
    if (!memory || ours->use == USE_NONE)
        return !memory == (ours->use == USE_NONE) ? NULL : "whether it touches memory";
    bool reads = memory->actions & ZYDIS_OPERAND_ACTION_MASK_READ,
         writes = memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    if (ours->use != (reads && writes ? USE_UPDATE : writes ? USE_WRITE : USE_READ))
        return "use";
    if (ours->is_size_exact ? ours->size * 8 != memory->size : ours->size * 8 < memory->size)
        return "size";
    if (ours->is_atomic != (theirs.attributes & ZYDIS_ATTRIB_HAS_LOCK || theirs.mnemonic == ZYDIS_MNEMONIC_XCHG))
        return "atomicity";

    // Zydis leaves out what a bit test adds.
    struct instruction plain = *ours;
    plain.operand.bit_offset = NO_REGISTER;
    plain.operand.is_thread_local = false;
    uint64_t base = memory->mem.base == ZYDIS_REGISTER_RIP ? code + theirs.length : value_of(memory->mem.base);
    uint64_t address = base + value_of(memory->mem.index) * memory->mem.scale + (uint64_t)memory->mem.disp.value;
    return x86_address(&plain, registers) != address                                     ? "address"
           : ours->operand.is_thread_local != (memory->mem.segment == ZYDIS_REGISTER_FS) ? "segment"
                                                                                         : NULL;
}

static const char *compare_one(uintptr_t code) {
    struct instruction ours = x86_decode((const uint8_t *)code, code);
    refused += ours.flow == FLOW_UNSUPPORTED;
    if (ours.flow == FLOW_UNSUPPORTED)
        return NULL;
    compared++;
    unknown += ours.use == USE_UNKNOWN;
    bool is_rip_relative = false;
    for (int i = 0; i < theirs.operand_count; i++)
        is_rip_relative |= operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY && operands[i].mem.base == ZYDIS_REGISTER_RIP;
    return ours.length != theirs.length                      ? "length"
           : ours.operand.is_rip_relative != is_rip_relative ? "whether it is relative"
           : compare_flow(&ours, code)                       ? compare_flow(&ours, code)
           : ours.use == USE_UNKNOWN                         ? NULL
                                                             : compare_access(&ours, code);
}

// Returns its length, or 1 if it is no instruction.
static size_t compare(const uint8_t *code) {
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, ZYDIS_MAX_INSTRUCTION_LENGTH, &theirs, operands)) ||
        theirs.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX)
        return 1;
    const char *difference = compare_one((uintptr_t)code);
    if (difference && ++differences <= 40) {
        printf("%s of %s:", difference, ZydisMnemonicGetString(theirs.mnemonic));
        for (int i = 0; i < theirs.length; i++)
            printf(" %02x", code[i]);
        putchar('\n');
    }
    return theirs.length;
}

static int compare_library(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *header = library->dlpi_phdr; header < library->dlpi_phdr + library->dlpi_phnum; header++) {
        const uint8_t *code = (const uint8_t *)library->dlpi_addr + header->p_vaddr, *end = code + header->p_filesz;
        while (header->p_type == PT_LOAD && header->p_flags & PF_X && code + 2 * ZYDIS_MAX_INSTRUCTION_LENGTH < end)
            code += compare(code);
    }
    return 0;
}

int main(int count, char **libraries) {
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (int i = 0; i < REGISTERS; i++)
        registers[i] = scramble((uint64_t)i + 1);
    for (int i = 1; i < count; i++)
        if (!dlopen(libraries[i], RTLD_LAZY))
            return 2;
    dl_iterate_phdr(compare_library, NULL);
    printf("libraries %ld refused %ld unknown %ld\n", compared, refused, unknown);

    // Most of the instruction set comes after one of these bytes.
    static const uint8_t likely[] = {0x0f, 0x0f, 0x66, 0xf0, 0xf2, 0xf3, 0x48, 0x41, 0x4f, 0x64, 0xc4, 0xc5, 0x62};
    for (int i = 0; i < 3000000; i++) {
        uint8_t bytes[3 * ZYDIS_MAX_INSTRUCTION_LENGTH];
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = j < 3 && rand() % 2 ? likely[(size_t)rand() % sizeof likely] : (uint8_t)rand();
        compare(bytes);
    }
    return differences > 0;
}
