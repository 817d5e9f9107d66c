// Real threads that run one at a time, in the order that a schedule dictates.
//
// By default a thread runs until it ends or has to wait, and then the next by number takes over. A schedule is a list
// of departures from that. Each run records the points, after its last departure, where it could depart once more.
#pragma once

#include "support.h"

// A place is the address of an instruction in the runtime, or one of these.
enum place { AT_FORK, AT_END, AT_WAIT, BEFORE_CALL, IN_DEALLOC, IN_COPY, PLACES };

struct point {
    int thread;
    uint32_t call; // how many the thread has begun
    uintptr_t place;
    uint32_t occurrence; // since that call began; for an instruction, since the last departure if later
    unsigned candidates; // a bit for each thread that could run here in place of the default
    uint32_t turn;       // how often the turn has been passed
    size_t accesses;     // how many have been logged
};

// Whether leaving the thread at this point is forcing it aside, when it could have gone on.
static inline bool is_preemption(const struct point *point) {
    return point->place > AT_WAIT;
}

enum { MAX_DEPARTURES = 32 };

struct schedule {
    struct departure {
        struct point at;
        int next;
    } departure[MAX_DEPARTURES];
    int length;
    // Recording the other points is free, but these have to be found by tracing.
    bool records_preemptions;
    // A bit for each preemption whose accesses are wanted: those of the other threads, until its thread resumes.
    uint32_t watched;
};

// What the last run found.
extern struct recording {
    int departures_taken;
    size_t length;
    struct point point[];
} * recording;

// Returns whether this machine can run schedules.
bool threads_set_up(void);

// Runs `body` on threads 1 to `count`, and returns when all have ended.
void threads_run(int count, void (*body)(int thread), const struct schedule *);

// The calling thread's number; 0 outside threads_run.
int threads_current(void);

// The calling thread has got somewhere, so the waits until now were no deadlock.
void threads_note_progress(void);

// The calling thread is about to begin a call, or has just entered a dealloc method or a +initialize.
void threads_before_call(void);

// The runtime is half way through copying a struct property.
void threads_in_copy(void);

// Zeroes the stack that the next call will use. A compare-and-swap of a struct also compares its padding, so what is
// left there can decide a runtime's path, and has to be the same in every run.
void threads_clear_stack(void);
void threads_in_callback(void);

// The runtime has called a hook, where a thread that spins spends most of its time.
void threads_in_hook(void);

// The calling thread cannot go on until another does something. Ends the run if none can.
void threads_wait(void);
