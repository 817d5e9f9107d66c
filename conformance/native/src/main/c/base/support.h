// What every part of the driver needs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, n + 1)))

// The place that called the current function.
#define CALLER ((uintptr_t)__builtin_return_address(0) - 1)

enum { MAX_THREADS = 4 };

// The driver cannot go on, through no fault of the runtime. Says why on standard error, and exits with FAILED.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
enum { FAILED = 70 };

// Writes the number in decimal, with no terminator, and returns the end of it.
char *append_number(char *end, unsigned number);

// Spreads a word's bits over the high bits of the result.
static inline uint64_t scramble(uint64_t word) {
    return word * UINT64_C(0x9e3779b97f4a7c15);
}
