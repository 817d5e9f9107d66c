// What has happened at each instruction of the runtime, in any run so far.
#pragma once

#include "base/support.h"

enum mark_of_code {
    MARK_RAN = 1,
    MARK_JUMPED = 2,       // a conditional branch here was taken
    MARK_FELL_THROUGH = 4, // it was not taken
    MARK_PAUSED = 8,       // a thread was forced aside here
    MARK_CONTENDED = 16,   // it is at or just after an access that threads conflict on
};

void marks_set_up(void);

// An address outside the runtime has no marks, and takes none.
void marks_add(uintptr_t code, enum mark_of_code);
unsigned marks_at(uintptr_t code);

// The address of each mark so far, in order.
const uintptr_t *marks_log(size_t *length);
