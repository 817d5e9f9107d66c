// Runs x86-64 code from a copy, in which a hook comes before each of the runtime's accesses and calls out. Instructions
// are copied, never interpreted. The stack holds the original return addresses, so it can be unwound, and a thread can
// go back to the original code at any time.
#pragma once

#include "watch/x86_decode.h"

// An instruction of the runtime's that touches memory other than by the stack pointer, or may leave the runtime.
struct site {
    uintptr_t code;
    struct instruction instruction;
    // For a call or jump to an entry of the procedure linkage table: the variable that the entry jumps through.
    const uintptr_t *linkage;
};

// The hook runs on a stack of its own, and may switch fibers. If it returns false, the thread is detached.
typedef bool site_hook(const struct site *, const uint64_t registers[REGISTERS]);

// Returns false if this machine does not allow it.
bool translator_set_up(site_hook *);

// The running fiber goes on in the copy, or in the original. Either may be so already.
void translator_attach(void);
void translator_detach(void);

// The original of an address in the copy. Any other address is its own.
uintptr_t translator_original(uintptr_t address);
