// Which bytes the runtime must not touch, in units of 16.
#pragma once

#include "runtime/services.h"

void bans_set_up(void);

void bans_set(const void *address, size_t size, enum ban);

// Ends the run if this address is banned. `code` is the place that is about to touch it.
void bans_check(uintptr_t address, uintptr_t code);
