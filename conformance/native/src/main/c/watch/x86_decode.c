#include "watch/x86_decode.h"

#ifdef __x86_64__

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, LONGEST = 15 };

// An instruction's parts, as they are read.
struct parts {
    const uint8_t *start, *at;
    bool is_16_bit, has_short_addresses, is_locked, has_f3, has_fs, has_gs;
    enum { LEGACY, VEX, EVEX } encoding;
    unsigned rex, map, op, variant; // the variant is the ModRM byte's middle field
    unsigned vector_size;
};

static bool among(unsigned op, unsigned first, unsigned last) {
    return first <= op && op <= last;
}

static uint8_t offset(const struct parts *parts) {
    return (uint8_t)(parts->at - parts->start);
}

static void read_prefixes(struct parts *parts, struct instruction *it) {
    for (; offset(parts) < LONGEST; parts->at++) {
        unsigned byte = *parts->at;
        bool is_rex = byte >> 4 == 4, is_ignored_segment = (byte & 0xe7) == 0x26;
        if (!is_rex && !is_ignored_segment && !among(byte, 0x64, 0x67) && byte != 0xf0 && !among(byte, 0xf2, 0xf3))
            return;
        parts->has_fs |= byte == 0x64;
        parts->has_gs |= byte == 0x65;
        parts->is_16_bit |= byte == 0x66;
        parts->has_short_addresses |= byte == 0x67;
        parts->is_locked |= byte == 0xf0;
        parts->has_f3 = among(byte, 0xf2, 0xf3) ? byte == 0xf3 : parts->has_f3;
        // It counts only just before the opcode.
        parts->rex = is_rex ? byte & 15 : 0;
        it->extension_end = is_rex ? offset(parts) + 1 : 0;
    }
}

// The fields of a VEX or EVEX prefix are stored inverted.
static void read_vector_prefix(struct parts *parts, struct instruction *it) {
    unsigned lead = *parts->at++;
    parts->encoding = lead == 0x62 ? EVEX : VEX;
    parts->map = 1;
    if (lead != 0xc5) {
        parts->rex = ~*parts->at >> 5 & 7;
        parts->map = *parts->at++ & (lead == 0x62 ? 7 : 31);
        it->extension_end = offset(parts);
        it->is_extension_inverted = true;
    }
    unsigned last = *parts->at++;
    it->registers_named |= 1u << (~last >> 3 & 7);
    parts->has_f3 = (last & 3) == 2;
    parts->vector_size = last & 4 ? 32 : 16;
    parts->at += lead == 0x62;
}

static void read_opcode(struct parts *parts, struct instruction *it) {
    if (*parts->at == 0xc4 || *parts->at == 0xc5 || *parts->at == 0x62) {
        read_vector_prefix(parts, it);
    } else if (*parts->at == 0x0f) {
        parts->map = parts->at[1] == 0x38 ? 2 : parts->at[1] == 0x3a ? 3 : 1;
        parts->at += parts->map == 1 ? 1 : 2;
    }
    parts->op = it->opcode = *parts->at++;
}

static bool has_modrm(const struct parts *parts) {
    unsigned op = parts->op;
    if (parts->map == 0)
        return (op < 0x40 && (op & 7) < 4) || op == 0x63 || op == 0x69 || op == 0x6b || among(op, 0x80, 0x8f) ||
               among(op, 0xc0, 0xc1) || among(op, 0xc6, 0xc7) || among(op, 0xd0, 0xd3) || among(op, 0xd8, 0xdf) ||
               among(op, 0xf6, 0xf7) || op >= 0xfe;
    return parts->map > 1 ||
           !(among(op, 0x05, 0x0b) || op == 0x0e || among(op, 0x30, 0x37) || op == 0x77 || among(op, 0x80, 0x8f) ||
             among(op, 0xa0, 0xa2) || among(op, 0xa8, 0xaa) || among(op, 0xc8, 0xcf));
}

static int64_t read_signed(struct parts *parts, unsigned size) {
    int32_t word = size == 1 ? (int8_t)*parts->at : 0;
    if (size == 4)
        __builtin_memcpy(&word, parts->at, sizeof word);
    parts->at += size;
    return word;
}

static uint8_t extended(unsigned number, unsigned extension) {
    return (uint8_t)((number & 7) | (extension ? 8 : 0));
}

static void read_operand(struct parts *parts, struct instruction *it) {
    it->modrm_offset = offset(parts);
    unsigned modrm = *parts->at++, mode = modrm >> 6, base = modrm & 7;
    parts->variant = modrm >> 3 & 7;
    it->registers_named |= 1u << parts->variant;

    struct operand *operand = &it->operand;
    operand->is_memory = mode != 3;
    operand->is_rip_relative = mode == 0 && base == RBP;
    operand->is_thread_local = parts->has_fs;
    if (operand->is_memory && base == RSP) {
        unsigned sib = *parts->at++;
        uint8_t index = extended(sib >> 3, parts->rex & REX_X);
        operand->index = index == RSP ? NO_REGISTER : index;
        operand->shift = (uint8_t)(sib >> 6);
        base = sib & 7;
    }
    bool has_base = mode != 0 || base != RBP;
    operand->base = has_base ? extended(base, parts->rex & REX_B) : NO_REGISTER;
    operand->displacement = read_signed(parts, mode == 1 ? 1 : mode == 2 || !has_base ? 4 : 0);
    it->operand_end = offset(parts);
}

static unsigned full_size(const struct parts *parts) {
    return parts->rex & REX_W ? 8 : parts->is_16_bit ? 2 : 4;
}

static unsigned immediate_size(const struct parts *parts) {
    unsigned op = parts->op, word = full_size(parts) == 2 ? 2 : 4;
    if (parts->map > 1)
        return parts->map == 3;
    if (parts->map == 1)
        return among(op, 0x80, 0x8f) ? 4
                                     : among(op, 0x70, 0x73) || op == 0xa4 || op == 0xac || op == 0xba || op == 0xc2 ||
                                           among(op, 0xc4, 0xc6);
    if ((op < 0x40 && (op & 7) == 4) || among(op, 0x6a, 0x6b) || among(op, 0x70, 0x80) || op == 0x83 || op == 0xa8 ||
        among(op, 0xb0, 0xb7) || among(op, 0xc0, 0xc1) || op == 0xc6 || op == 0xcd || among(op, 0xe0, 0xe7) ||
        op == 0xeb || (op == 0xf6 && parts->variant < 2))
        return 1;
    if ((op < 0x40 && (op & 7) == 5) || among(op, 0x68, 0x69) || op == 0x81 || op == 0xa9 || op == 0xc7 ||
        (op == 0xf7 && parts->variant < 2))
        return word;
    if (among(op, 0xb8, 0xbf))
        return full_size(parts);
    if (among(op, 0xa0, 0xa3))
        return parts->has_short_addresses ? 4 : 8;
    return among(op, 0xe8, 0xe9) ? 4 : op == 0xc8 ? 3 : 0;
}

// Far transfers, transactions, instructions for the kernel alone, and extensions that only AMD had or that are too new.
static bool is_unsupported(const struct parts *parts, const struct instruction *it) {
    unsigned op = parts->op;
    if (offset(parts) > LONGEST || (it->operand.is_rip_relative && parts->has_short_addresses))
        return true;
    if (parts->encoding != LEGACY)
        return !among(parts->map, 1, 3);
    if (parts->map == 1)
        return op == 0x07 || op == 0x0f || among(op, 0x20, 0x23) || among(op, 0x34, 0x35) || among(op, 0x78, 0x79) ||
               among(op, 0xa6, 0xa7);
    return parts->map == 0 &&
           (op == 0xc2 || among(op, 0xca, 0xcb) || op == 0xcf || op == 0xd5 || (op == 0x8f && parts->variant != 0) ||
            (op == 0xc7 && parts->variant != 0) || (op == 0xff && (parts->variant == 3 || parts->variant == 5)));
}

static enum flow flow_of(const struct parts *parts) {
    unsigned op = parts->op;
    if (parts->map == 1 && parts->encoding == LEGACY)
        return among(op, 0x80, 0x8f) ? FLOW_BRANCH : op == 0x0b || op == 0xb9 || op == 0xff ? FLOW_TRAP : FLOW_NEXT;
    if (parts->map != 0)
        return FLOW_NEXT;
    return among(op, 0x70, 0x7f)               ? FLOW_BRANCH
           : among(op, 0xe0, 0xe3)             ? FLOW_COUNTED_BRANCH
           : op == 0xe8                        ? FLOW_CALL
           : op == 0xe9 || op == 0xeb          ? FLOW_JUMP
           : op == 0xc3                        ? FLOW_RETURN
           : op == 0xcc || op == 0xf4          ? FLOW_TRAP
           : op == 0xff && parts->variant == 2 ? FLOW_INDIRECT_CALL
           : op == 0xff && parts->variant == 4 ? FLOW_INDIRECT_JUMP
                                               : FLOW_NEXT;
}

struct access {
    enum use use;
    unsigned size;
    bool is_vector;
};

static struct access exactly(enum use use, unsigned size) {
    return (struct access){use, size, false};
}

static const struct access unknown = {USE_UNKNOWN, 0, false}, none = {USE_NONE, 0, false};

static struct access one_byte_access(const struct parts *parts) {
    unsigned op = parts->op, variant = parts->variant, size = op & 1 ? full_size(parts) : 1;
    if (op < 0x40) // arithmetic, cmp
        return exactly(op & 2 || op >= 0x38 ? USE_READ : USE_UPDATE, size);
    if (among(op, 0x80, 0x83)) // the same with a constant
        return exactly(variant == 7 ? USE_READ : USE_UPDATE, size);
    if (among(op, 0x84, 0x85) || among(op, 0x8a, 0x8b) || op == 0x69 || op == 0x6b) // test, mov, imul
        return exactly(USE_READ, size);
    if (among(op, 0x86, 0x87) || among(op, 0xc0, 0xc1) || among(op, 0xd0, 0xd3)) // xchg, shifts
        return exactly(USE_UPDATE, size);
    if (among(op, 0x88, 0x89) || among(op, 0xc6, 0xc7)) // mov
        return exactly(USE_WRITE, size);
    if (among(op, 0xf6, 0xf7)) // test, not, neg, mul, div
        return exactly(among(variant, 2, 3) ? USE_UPDATE : USE_READ, size);
    if (op >= 0xfe) // inc, dec, call, jmp, push
        return variant < 2 ? exactly(USE_UPDATE, size) : parts->is_16_bit ? unknown : exactly(USE_READ, 8);
    if (op == 0x63 && !parts->is_16_bit) // movsxd
        return exactly(USE_READ, 4);
    return op == 0x8d ? none : unknown; // lea
}

static struct access vector_access(const struct parts *parts) {
    unsigned op = parts->op;
    if (op == 0x11 || op == 0x13 || op == 0x17 || op == 0x29 || op == 0x2b || (op == 0x7e && !parts->has_f3) ||
        op == 0x7f || op == 0xd6 || op == 0xe7)
        return (struct access){USE_WRITE, parts->vector_size, true};
    if (among(op, 0x10, 0x16) || among(op, 0x28, 0x2f) || among(op, 0x50, 0x7e) || op == 0xc2 ||
        among(op, 0xc4, 0xc6) || among(op, 0xd0, 0xfe))
        return (struct access){USE_READ, parts->vector_size, true};
    return unknown;
}

static bool is_bit_test(unsigned op) {
    return op == 0xa3 || op == 0xab || op == 0xb3 || op == 0xbb;
}

static struct access two_byte_access(const struct parts *parts) {
    unsigned op = parts->op, full = full_size(parts);
    if (op == 0x0d || op == 0x18 || op == 0x19 || among(op, 0x1c, 0x1f)) // prefetch, nop
        return none;
    if (among(op, 0x40, 0x4f) || op == 0xaf || op == 0xb8 || among(op, 0xbc, 0xbd)) // cmov, imul, popcnt, bit scans
        return exactly(USE_READ, full);
    if (among(op, 0x90, 0x9f)) // setcc
        return exactly(USE_WRITE, 1);
    if (is_bit_test(op) || op == 0xba)
        return exactly(op == 0xa3 || (op == 0xba && parts->variant == 4) ? USE_READ : USE_UPDATE, full);
    if (among(op, 0xb0, 0xb1) || among(op, 0xc0, 0xc1)) // cmpxchg, xadd
        return exactly(USE_UPDATE, op & 1 ? full : 1);
    if (among(op, 0xb6, 0xb7) || among(op, 0xbe, 0xbf)) // movzx, movsx
        return exactly(USE_READ, 1 + (op & 1));
    if (op == 0xc7 && parts->variant == 1) // cmpxchg8b, cmpxchg16b
        return exactly(USE_UPDATE, full == 8 ? 16 : 8);
    return vector_access(parts);
}

// String instructions, moves by absolute address, masked stores, calls into the kernel, and the like.
static bool touches_memory_otherwise(const struct parts *parts) {
    unsigned op = parts->op;
    if (parts->map == 0)
        return among(op, 0x6c, 0x6f) || among(op, 0xa0, 0xa7) || among(op, 0xaa, 0xaf) || op == 0xcd || op == 0xd7;
    return parts->map == 1 && (op == 0x01 || op == 0x05 || op == 0xf7);
}

static struct access access_of(const struct parts *parts, const struct instruction *it) {
    if (touches_memory_otherwise(parts))
        return unknown;
    if (!it->operand.is_memory)
        return none;
    struct access access = parts->encoding == EVEX || parts->map > 1 ? unknown
                           : parts->encoding == VEX                  ? vector_access(parts)
                           : parts->map == 1                         ? two_byte_access(parts)
                                                                     : one_byte_access(parts);
    return access.use != USE_NONE && (parts->has_short_addresses || parts->has_gs) ? unknown : access;
}

struct instruction x86_decode(const uint8_t *bytes, uintptr_t code) {
    struct parts parts = {.start = bytes, .at = bytes, .vector_size = 16};
    struct instruction it = {.bytes = bytes,
                             .operand = {.base = NO_REGISTER, .index = NO_REGISTER, .bit_offset = NO_REGISTER}};
    read_prefixes(&parts, &it);
    read_opcode(&parts, &it);
    if (has_modrm(&parts))
        read_operand(&parts, &it);
    it.flow = flow_of(&parts);
    bool is_direct = among(it.flow, FLOW_JUMP, FLOW_CALL);
    int64_t immediate = read_signed(&parts, immediate_size(&parts));
    it.length = offset(&parts);
    // Makers disagree on what a 16-bit jump is. The prefix is only padding where REX.W overrides it.
    bool is_indirect = among(it.flow, FLOW_INDIRECT_JUMP, FLOW_INDIRECT_CALL);
    if (is_unsupported(&parts, &it) || (among(it.flow, FLOW_JUMP, FLOW_RETURN) && full_size(&parts) == 2) ||
        (is_indirect && (parts.has_short_addresses || parts.has_gs)))
        return (struct instruction){.flow = FLOW_UNSUPPORTED};

    it.target = is_direct ? code + it.length + (uintptr_t)immediate : 0;
    if (it.operand.is_rip_relative)
        it.operand.displacement += (int64_t)(code + it.length);
    if (parts.map == 1 && parts.encoding == LEGACY && is_bit_test(parts.op))
        it.operand.bit_offset = extended(parts.variant, parts.rex & REX_R);

    struct access access = access_of(&parts, &it);
    it.use = access.use;
    it.size = (uint8_t)access.size;
    it.is_size_exact = !access.is_vector;
    it.is_atomic = it.operand.is_memory && (parts.is_locked || (parts.map == 0 && among(parts.op, 0x86, 0x87)));
    it.uses_more_than_sse = parts.encoding != LEGACY || (parts.map == 0 && among(parts.op, 0xd8, 0xdf));
    return it;
}

uintptr_t x86_address(const struct instruction *it, const uint64_t registers[REGISTERS]) {
    const struct operand *operand = &it->operand;
    uintptr_t address = 0;
    if (operand->is_thread_local)
        __asm__("mov %%fs:0, %0" : "=r"(address));
    address += (uintptr_t)operand->displacement;
    if (operand->base != NO_REGISTER)
        address += registers[operand->base];
    if (operand->index != NO_REGISTER)
        address += registers[operand->index] << operand->shift;
    if (operand->bit_offset != NO_REGISTER) {
        unsigned unused_bits = 64 - 8u * it->size;
        int64_t bit = (int64_t)(registers[operand->bit_offset] << unused_bits) >> unused_bits;
        address += (uintptr_t)(bit >> 3) & -(uintptr_t)it->size;
    }
    return address;
}

#endif
