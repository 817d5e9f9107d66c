// Where the runtime's machine code lies, and what its addresses are called.
#pragma once

#include "support.h"

// Counts a library, given by its dlopen handle, as part of the runtime.
void code_add(void *library);

bool code_is_runtime(uintptr_t address);

// Calls mprotect on all of the runtime's code.
bool code_protect(int protection);

// "function+0xOFFSET", or "file+0xOFFSET" where a library is stripped. The next call reuses the buffer.
const char *code_name(uintptr_t address);
