#include "x86_emulate.h"

#ifdef __x86_64__

#include "x86_decode.h"

enum { CARRY = 1, PARITY = 4, ADJUST = 0x10, ZERO = 0x40, SIGN = 0x80, OVERFLOW = 0x800 };

// In the order of their encodings. TEST has none among them.
enum arithmetic { ADD, OR, ADC, SBB, AND, SUB, XOR, CMP, TEST };

struct machine {
    greg_t *registers;
    struct instruction it;
    uintptr_t next;
};

// Of 1, 2, 4 or 8 bytes.
struct operand {
    void *address;
    size_t size;
    bool is_register;
};

static uint64_t truncated(uint64_t value, size_t size) {
    return size == 8 ? value : value & ((UINT64_C(1) << 8 * size) - 1);
}

static uint64_t sign_extended(uint64_t value, size_t size) {
    return (uint64_t)((int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size));
}

static uint64_t load(struct operand from) {
    uint64_t value = 0;
    for (size_t i = 0; i < from.size; i++)
        value |= (uint64_t)((const volatile uint8_t *)from.address)[i] << 8 * i;
    return value;
}

// This, push and jump always succeed, and say so in order that an instruction can end with one.
static bool store(struct operand to, uint64_t value) {
    value = truncated(value, to.size);
    // To write 32 bits of a register clears the rest.
    for (size_t i = 0; i < (to.is_register && to.size == 4 ? 8 : to.size); i++)
        ((volatile uint8_t *)to.address)[i] = (uint8_t)(value >> 8 * i);
    return true;
}

static struct operand in_register(const struct machine *m, unsigned number, bool extended, size_t size) {
    bool is_high_byte = size == 1 && !m->it.rex && number >= 4;
    uint8_t *bytes = (uint8_t *)&m->registers[x86_register(is_high_byte ? number - 4 : number, extended)];
    return (struct operand){bytes + is_high_byte, size, true};
}

// The middle field of the ModRM byte, which is a register or more of the opcode.
static unsigned variant(const struct machine *m) {
    return m->it.operands[0] >> 3 & 7;
}

static struct operand reg(const struct machine *m, size_t size) {
    return in_register(m, variant(m), m->it.rex & REX_R, size);
}

// The register or memory that the ModRM byte names. A constant of `immediate` bytes follows it.
static struct operand rm(struct machine *m, size_t size, size_t immediate) {
    m->next = (uintptr_t)x86_operand_end(&m->it);
    if (m->it.operands[0] >> 6 == 3)
        return in_register(m, m->it.operands[0] & 7, m->it.rex & REX_B, size);
    return (struct operand){(void *)x86_operand_address(&m->it, immediate, m->registers), size, false};
}

static uint64_t take_constant(struct machine *m, size_t size) {
    uint64_t value = load((struct operand){(void *)m->next, size, false});
    m->next += size;
    return sign_extended(value, size);
}

static bool push(struct machine *m, uint64_t value) {
    store((struct operand){(void *)(m->registers[REG_RSP] - 8), 8, false}, value);
    m->registers[REG_RSP] -= 8;
    return true;
}

static uint64_t pop(struct machine *m) {
    m->registers[REG_RSP] += 8;
    return load((struct operand){(void *)(m->registers[REG_RSP] - 8), 8, false});
}

static bool jump(struct machine *m, uintptr_t target, bool is_call) {
    if (is_call)
        push(m, m->next);
    m->next = target;
    return true;
}

static bool holds(const struct machine *m, unsigned condition) {
    greg_t flags = m->registers[REG_EFL];
    bool carry = flags & CARRY, zero = flags & ZERO, sign = flags & SIGN, overflow = flags & OVERFLOW;
    const bool even[] = {
        overflow, carry, zero, carry || zero, sign, flags & PARITY, sign != overflow, zero || sign != overflow};
    return even[condition >> 1 & 7] != (condition & 1);
}

static bool top_bit(uint64_t value, size_t size) {
    return value >> (8 * size - 1) & 1;
}

static void set_flags(struct machine *m, uint64_t result, size_t size, int others) {
    m->registers[REG_EFL] &= ~(CARRY | PARITY | ADJUST | ZERO | SIGN | OVERFLOW);
    m->registers[REG_EFL] |= others | (truncated(result, size) ? 0 : ZERO) | (top_bit(result, size) ? SIGN : 0) |
                             (__builtin_parity(result & 0xff) ? 0 : PARITY);
}

static bool calculate(struct machine *m, enum arithmetic operation, struct operand to, uint64_t b) {
    if (operation == ADC || operation == SBB)
        return false;
    uint64_t a = load(to), result;
    int flags = 0;
    if (operation == ADD || operation == SUB || operation == CMP) {
        result = operation == ADD ? a + b : a - b;
        bool carry = truncated(result, to.size) != a && (truncated(result, to.size) < a) == (operation == ADD);
        bool overflow = top_bit((a ^ result) & (operation == ADD ? ~(a ^ b) : a ^ b), to.size);
        flags = (carry ? CARRY : 0) | (overflow ? OVERFLOW : 0) | (int)((a ^ b ^ result) & ADJUST);
    } else {
        result = operation == OR ? a | b : operation == XOR ? a ^ b : a & b;
    }
    if (operation < CMP)
        store(to, result);
    set_flags(m, result, to.size, flags);
    return true;
}

static bool shift(struct machine *m, struct operand to, uint64_t constant) {
    enum { SHL = 4, SHR = 5, SAR = 7 };
    unsigned kind = variant(m), count = constant & (8 * to.size - 1);
    if (count == 0 || (kind != SHL && kind != SHR && kind != SAR))
        return false;
    uint64_t a = load(to);
    uint64_t result = kind == SHL   ? a << count
                      : kind == SHR ? a >> count
                                    : (uint64_t)((int64_t)sign_extended(a, to.size) >> count);
    bool carry = a >> (kind == SHL ? 8 * to.size - count : count - 1) & 1;
    bool overflow = kind == SHL ? top_bit(result, to.size) != carry : kind == SHR && top_bit(a, to.size);
    store(to, result);
    set_flags(m, result, to.size, (carry ? CARRY : 0) | (overflow ? OVERFLOW : 0));
    return true;
}

static bool execute(struct machine *m) {
    unsigned op = m->it.opcode;
    size_t full = m->it.rex & REX_W ? 8 : 4, size = op & 1 ? full : 1, constant = size == 1 ? 1 : 4;
    if (among(op, 0x0f1e, 0x0f1f)) { // endbr64, nop
        m->next = (uintptr_t)x86_operand_end(&m->it);
        return true;
    }
    if (op == 0x90 && !m->it.rex) // nop
        return true;
    if (m->it.is_16_bit && full != 8)
        return false;

    if (op < 0x40 && (op & 7) < 4) { // arithmetic
        struct operand first = rm(m, size, 0), second = reg(m, size);
        return op & 2 ? calculate(m, op >> 3, second, load(first)) : calculate(m, op >> 3, first, load(second));
    }
    if ((op < 0x40 && (op & 7) < 6) || among(op, 0xa8, 0xa9)) // arithmetic and test on the accumulator
        return calculate(m, op < 0x40 ? op >> 3 : TEST, in_register(m, 0, false, size), take_constant(m, constant));
    if (op == 0x80 || op == 0x81 || op == 0x83 || (among(op, 0xf6, 0xf7) && variant(m) == 0)) { // with a constant
        constant = op == 0x83 ? 1 : constant;
        struct operand to = rm(m, size, constant);
        return calculate(m, op < 0xf6 ? variant(m) : TEST, to, take_constant(m, constant));
    }
    if (among(op, 0x84, 0x85))
        return calculate(m, TEST, rm(m, size, 0), load(reg(m, size)));
    if (op == 0xc1) {
        struct operand to = rm(m, full, 1);
        return shift(m, to, take_constant(m, 1));
    }

    if (among(op, 0x88, 0x89)) // mov
        return store(rm(m, size, 0), load(reg(m, size)));
    if (among(op, 0x8a, 0x8b))
        return store(reg(m, size), load(rm(m, size, 0)));
    if (among(op, 0xb8, 0xbf))
        return store(in_register(m, op & 7, m->it.rex & REX_B, full), take_constant(m, full));
    if (among(op, 0xc6, 0xc7) && variant(m) == 0) {
        struct operand to = rm(m, size, constant);
        return store(to, take_constant(m, constant));
    }
    if (op == 0x8d && !m->it.is_thread_local) // lea
        return store(reg(m, full), (uintptr_t)rm(m, full, 0).address);
    if (op == 0x63) // movsxd
        return store(reg(m, full), sign_extended(load(rm(m, 4, 0)), 4));
    if (among(op, 0x0fb6, 0x0fb7)) // movzx
        return store(reg(m, full), load(rm(m, 1 + (op & 1), 0)));
    if (among(op, 0x0f40, 0x0f4f)) { // cmov
        uint64_t value = load(rm(m, full, 0));
        return store(reg(m, full), holds(m, op) ? value : load(reg(m, full)));
    }
    if (among(op, 0x0f90, 0x0f9f)) // setcc
        return store(rm(m, 1, 0), holds(m, op));
    if (among(op, 0x50, 0x5f)) { // push, pop
        struct operand named = in_register(m, op & 7, m->it.rex & REX_B, 8);
        return op < 0x58 ? push(m, load(named)) : store(named, pop(m));
    }

    if (among(op, 0x70, 0x7f) || among(op, 0x0f80, 0x0f8f)) { // conditional jumps
        uint64_t distance = take_constant(m, op < ESCAPE ? 1 : 4);
        return jump(m, m->next + (holds(m, op) ? distance : 0), false);
    }
    if (op == 0xe8 || op == 0xe9 || op == 0xeb) { // call, jmp
        uint64_t distance = take_constant(m, op == 0xeb ? 1 : 4);
        return jump(m, m->next + distance, op == 0xe8);
    }
    if (op == 0xff && (variant(m) == 2 || variant(m) == 4))
        return jump(m, load(rm(m, 8, 0)), variant(m) == 2);
    return op == 0xc3 && jump(m, pop(m), false); // ret
}

bool x86_emulate(greg_t *registers) {
    struct machine m = {registers, x86_decode((uintptr_t)registers[REG_RIP]), 0};
    m.next = (uintptr_t)m.it.operands;
    if (m.it.is_locked || !execute(&m))
        return false;
    registers[REG_RIP] = (greg_t)m.next;
    return true;
}

#endif
