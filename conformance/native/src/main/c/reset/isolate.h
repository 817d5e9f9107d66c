// Keeps each run from the next: by a reset where that is certain to work, and otherwise by a fork.
#pragma once

#include "base/support.h"

enum isolation {
    ISOLATE_QUICKLY,
    ISOLATE_PRISTINE,     // always in a new process
    ISOLATE_FOR_DEBUGGER, // the same, with no time limit
};

// Ends the set-up. Every run starts from the process as it is now.
void isolate_set_up(void);

// From now on, a run that is reset also marks the code that it runs outside the translator.
void isolate_mark_all_code(void);

// Gives a history with an end, whatever `body` does. It must end the run, and begin by clearing whatever it leaves in
// shared memory, since it may be given up and begun again.
void isolate(void (*body)(void), enum isolation);
