// Where the runtime's accesses and places come from. On x86-64 that is the translator, which sees any build. Elsewhere
// it is the hooks that a build with -fsanitize=thread calls.
#pragma once

#include "base/support.h"

// Due once the runtime has been loaded.
void watch_set_up(void);

// Whether every access of the runtime's own code is seen, so that it can be checked and threads can be switched there.
bool watch_sees_accesses(void);

// Whether the code that runs is marked.
bool watch_marks_code(void);

// Whether thread 0 is watched from its next call on. The others always are.
void watch_thread_0(bool on);

// The threads are about to begin.
void watch_begin_threads(void);

// The running thread is about to begin a call, to make one of its repetitions, or has ended it.
void watch_before_call(void);
void watch_before_repetition(uint32_t done, uint32_t times);
void watch_after_call(void);

// The running thread goes on at full speed, until its next call.
void watch_detach(void);

// No thread is watched any more, and all run the runtime's original code.
void watch_stop(void);

// The address in the original code that a thread at this one has reached.
uintptr_t watch_original(uintptr_t address);

// The last place in the runtime that the running thread is known to have been at, or 0.
uintptr_t watch_latest_place(void);
