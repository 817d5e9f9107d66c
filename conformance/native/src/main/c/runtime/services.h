// What playing a program takes from the later folders. Each starts as a plain function, which is enough to play a
// program that has no threads, on libc's own heap.
#pragma once

#include "protocol/program.h"

struct result;

// Why the runtime must not touch some bytes.
enum ban { BAN_NONE, BAN_FREED, BAN_SLOT, BAN_OUTSIDE };

extern struct services {
    // Runs `body` on threads 1 to `count`, and returns when all have ended. Null if that cannot be done.
    void (*run_threads)(int count, void (*body)(int thread));
    // Runs a hook of the adapter's, in which the running thread is not preempted, though it may have to wait.
    void (*unscheduled)(void (*hook)(void));
    // The running thread's number; 0 outside run_threads.
    int (*current_thread)(void);

    // Runs a function, which makes one call, on the thread that the runtime is to see.
    void (*on_caller)(void (*function)(void *), void *argument);

    // The running thread is about to begin a call, to make one of its repetitions, or has its result.
    void (*before_call)(void);
    void (*before_repetition)(uint32_t done, uint32_t times);
    void (*after_call)(const struct step *, const struct result *);
    // It has entered a callback of the object with this name.
    void (*in_callback)(uint32_t name, enum callback);

    // It is about to have the runtime make an object, which may allocate other blocks too. Those of `usual_size` bytes
    // are placed as objects are, or if there is a neighbour, so that they share its locks.
    void (*begin_object)(size_t usual_size, const void *neighbour);
    // Returns the size of the block that holds the object, or 0 if it is none that has just been allocated.
    size_t (*end_object)(const void *object);
    long (*live_objects)(void);

    // Bans these bytes, or lifts their ban. The address and the size are multiples of 16.
    void (*ban)(const void *address, size_t size, enum ban);
    // A word that no valid pointer equals, and that faults when followed.
    void *poison;
} services;
