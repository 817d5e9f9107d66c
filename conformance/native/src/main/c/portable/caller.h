// The thread that calls the runtime. Nothing in POSIX says what a key's destructor is, and objc4's must run on the
// thread that owns the pool. So to play a thread's exit, that thread really ends, and a new one makes the next call.
#pragma once

// Due once in each run.
void caller_begin(void);
