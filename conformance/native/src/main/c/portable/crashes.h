// Turns a crash into the end of a history.
#pragma once

// Due on each thread, since a handler needs a stack of its own when the thread's has overflowed.
void crashes_catch(void);
