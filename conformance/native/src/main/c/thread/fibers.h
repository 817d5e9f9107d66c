// A run's threads are fibers: stacks that take turns on one thread of the kernel. Each has the thread-local storage of
// a real thread that is parked for good, so that the runtime sees different threads.
#pragma once

#include "base/memory.h"

#include <sys/types.h>

#if defined(__x86_64__) || defined(__aarch64__)
#define HAS_FIBERS 1
#else
#define HAS_FIBERS 0
#endif

// Fiber 0 runs the program, with the thread-local storage that the set-up had. So does this one, which is outside any
// run.
enum { SUPERVISOR = MAX_THREADS + 1 };

// Due once the runtime has been loaded.
void fibers_set_up(void);

// The fiber will begin with this function, which must not return.
void fibers_prepare(int number, void (*function)(void));

void fibers_switch(int next);
int fibers_current(void);

// The kernel's id for the thread whose storage the running fiber has.
pid_t fibers_thread_id(void);

bool fibers_is_on_stack(uintptr_t address);

// Whether a switch takes no system call.
bool fibers_switch_in_user_space(void);

// The thread-local storage of a fiber. For fiber 0, only its thread pointer is known.
struct range fibers_storage(int number);

// Zeroes the top of each stack that has been used. The rest is not kept.
void fibers_clear_stacks(void);

// Saves the registers and the stack pointer, and loads another fiber's. It must never run from a copy.
void fiber_swap(void **save, void *load, void *thread_pointer, bool by_instruction);
