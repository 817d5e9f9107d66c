// The ways between translated code and ordinary code, in assembly.
#pragma once

#include "watch/x86_decode.h"

// What a gate has saved. Translated code goes to a stack of its own, pushes a number and calls one.
struct gate_frame {
    uint64_t registers[REGISTERS]; // RSP is left for the handler to fill in
    uint64_t flags;
    uintptr_t code; // with RSP, this lets an unwinder go on into the original code
    uintptr_t return_address;
    uint64_t number_or_stack; // the number on entry; on return, the stack pointer to go back to
};

// The translator defines this.
void gates_handle(struct gate_frame *);

// Each calls gates_handle, and keeps every register that it saves. The first saves only as much as SSE has.
void gate_saving_sse(void);
void gate_saving_all(void);

// Returns to its caller by way of the code at `dispatcher`, which is given the return address in RAX.
void gate_attach(uintptr_t dispatcher);

// Just returns. It is never translated, so its caller goes on in the original code.
void gate_detach(void);
