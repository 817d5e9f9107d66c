// The little that the stepper needs to know about an x86-64 instruction, given its address.
#pragma once

#include "support.h"

#include <ucontext.h>

// False only if it surely touches no memory but its own thread's stack. A switch there equals one at the next.
bool x86_may_share(uintptr_t code);

bool x86_is_call_or_jump(uintptr_t code);

// Whether it is one of the two that make up an entry of the procedure linkage table.
bool x86_is_stub(uintptr_t code);

// Logs what the instruction that these registers stand before will touch, apart from pushes and pops.
void x86_note_access(const greg_t *registers);

// The address that it reads or updates, if that could be a lock: it does so atomically, or reads a small word.
// Otherwise 0.
uintptr_t x86_lock_word(const greg_t *registers, bool *is_atomic);
