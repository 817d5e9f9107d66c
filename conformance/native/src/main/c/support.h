// What every part of the driver needs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef __GLIBC__
#error "arccheck's driver needs glibc, and this compiler uses another C library"
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, n + 1)))

// The driver cannot go on, through no fault of the runtime. Says why on standard error, and exits.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

// What the set-up is doing, to say if the runtime fails there.
extern const char *set_up_step;

// Writes the number in decimal, with no terminator, and returns the end of it.
char *append_number(char *end, unsigned number);

// Zeroed memory that costs nothing until it is touched. The driver's own data lives here, never on the heap, so that
// every child starts from the same heap.
void *reserve(size_t size);

// The same at a chosen address, for what the runtime may hash: a run then repeats exactly in another process.
void *reserve_at(uintptr_t address, size_t size);

// The same, shared with children.
void *reserve_shared(size_t size);

// Clear of the program, libraries and stacks, even in a 39-bit address space.
#define FIXED_ADDRESS(n) ((uintptr_t)(8 + (n)) << 34)

// The exit status of fail().
enum { FAILED = 70 };

// For a function that runs just before the runtime does, and does more in a traced run than in another. What it left in
// a register could be taken for padding: see threads_clear_stack.
#if __has_attribute(zero_call_used_regs)
#define LEAVES_NO_REGISTERS __attribute__((zero_call_used_regs("all-gpr")))
#else
#define LEAVES_NO_REGISTERS
#endif
