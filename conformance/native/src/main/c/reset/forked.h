// Makes a run in a process of its own, which may crash or never finish. Its parent is a copy of this process from the
// end of the set-up, which never runs anything itself, so the run starts from a pristine state.
#pragma once

#include "base/support.h"

void forked_set_up(void);

// Gives a history with an end, whatever `body` does. Unless it `has_limit`, the run may take as long as it likes.
void forked_run(void (*body)(void), bool has_limit);
