// Where the runtime's machine code lies, and what its addresses are called.
#pragma once

#include "support.h"

#include <stdio.h>

// Takes every loaded library for part of the runtime, but for the C and C++ runtimes.
void code_set_up(void);

// Whether a library that would be part of the runtime has been loaded since.
bool code_has_grown(void);

bool code_is_runtime(uintptr_t address);

// Whether the library that holds this address, any library of the runtime, or each one, was compiled to call the hooks.
bool code_is_instrumented(uintptr_t address);
bool code_is_any_instrumented(void);
bool code_is_all_instrumented(void);

// Whether the kernel lets the runtime's code be written to. A hardened one does not.
bool code_can_be_patched(void);

// Makes all of the runtime's code fault when it is executed, or none of it.
void code_fence(bool up);

bool code_is_fenced(uintptr_t address);

// Lets the one segment that holds this address of the runtime be executed.
void code_unfence(uintptr_t address);

// Prints the protocol's line that says which file and offset its name stands for.
void code_print_place(FILE *out, uintptr_t address);

// "function+0xOFFSET", or "file+0xOFFSET" where a library is stripped. The next call reuses the buffer.
const char *code_name(uintptr_t address);
