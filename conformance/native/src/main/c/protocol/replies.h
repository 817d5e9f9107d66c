// The exchange of one program's histories for the checker's answers.
#pragma once

#include "base/support.h"

void replies_set_up(void);

// Waits for the next program, and reads it.
void replies_await_program(void);

// Has `print` send the last run's history. Unless it is `needed`, one that has been sent before, with the same
// hash of its `extras`, is only counted.
// Returns false if no more are wanted.
bool replies_offer(void (*print)(void), uint64_t extras, bool needed);

// There are no more. `gap` says why some were left out, or is null. With none, `print` may add words to the last line.
void replies_end(const char *gap, void (*print)(void));
