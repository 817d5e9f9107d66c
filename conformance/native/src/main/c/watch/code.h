// Where machine code lies, and which of it is the runtime's.
#pragma once

#include "base/memory.h"

#include <link.h>

struct library {
    const char *path;
    uintptr_t base;
    const ElfW(Sym) * symbols;
    size_t symbol_count;
    const char *strings;
    const void *unwind_table; // its .eh_frame_hdr, or null
    bool is_instrumented;
};

// An executable segment.
struct segment {
    struct range range;
    int protection;
    size_t index; // see code_index
    struct library library;
};

// Takes every loaded library for part of the runtime, but for the C and C++ runtimes.
void code_set_up(void);

// The runtime's segments. An empty one follows the last.
const struct segment *code_segments(void);

// The runtime's segment that holds this address, or null.
const struct segment *code_segment_at(uintptr_t address);

static inline bool code_is_runtime(uintptr_t address) {
    return code_segment_at(address) != NULL;
}

// Each byte of the runtime's code has a number below the size of it all. Any other address gives that size.
size_t code_index(uintptr_t address);
size_t code_size(void);

// The code at this address, without any breakpoints.
const uint8_t *code_bytes(uintptr_t address);

// Whether it is code that was there at set-up: the runtime's, the driver's or the system's.
bool code_is_known(uintptr_t address);

bool code_is_driver(uintptr_t address);

// Whether a library that would be part of the runtime has been loaded since the set-up.
bool code_has_grown(void);

// Whether the library that holds this address, any library of the runtime, or each one, was compiled to call the hooks.
bool code_is_instrumented(uintptr_t address);
bool code_is_any_instrumented(void);
bool code_is_all_instrumented(void);
