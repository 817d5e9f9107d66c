// What the addresses in the runtime's code are called.
#pragma once

#include "base/support.h"

void symbols_set_up(void);

// One word: "function+0xOFFSET", or "file+0xOFFSET" where the function has no name of its own. Null outside the
// runtime. A later call may reuse the buffer.
const char *symbols_name(uintptr_t address);

// The address that has this name, or 0.
uintptr_t symbols_find(const char *name);
