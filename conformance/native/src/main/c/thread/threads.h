// The one scheduler. Threads run one at a time, and at each point a strategy says which is next.
//
// By default a thread runs until it ends or has to wait, and then the next by number takes over. Any other choice is a
// departure, and the departures of a run are its schedule.
#pragma once

#include "base/support.h"

// A place is an address in the runtime's code, or one of these.
enum place { AT_FORK, AT_END, AT_WAIT, BEFORE_CALL, IN_DEALLOC, IN_COPY, PLACES };

struct point {
    int thread;
    uint32_t call; // how many the thread has begun
    uintptr_t place;
    uint32_t occurrence; // since that call began; for an address, since the thread's last departure if that is later
    unsigned candidates; // a bit for each thread that could run here in place of the default
};

// Whether leaving the thread at this point is forcing it aside, when it could have gone on.
static inline bool is_preemption(const struct point *point) {
    return point->place > AT_WAIT;
}

enum { MAX_DEPARTURES = 1 << 13 };

struct schedule {
    int length;
    struct departure {
        struct point at;
        int next;
    } departure[MAX_DEPARTURES];
};

struct strategy {
    // The threads are about to begin. May be null.
    void (*begin)(void);
    // One of the point's candidates, or 0 for the default.
    int (*choose)(const struct point *);
    // The thread has been given the turn. May be null.
    void (*resumed)(int thread);
    // The thread is about to touch shared memory, which holds this value. May be null.
    void (*touches)(int thread, uintptr_t address, uint64_t value, bool writes);
    // Whether a pass needs every point to have been offered.
    bool is_complete;
};

// The departures of the last run. It is shared.
extern struct schedule *schedule_taken;

void threads_set_up(void);

// Runs `body` on threads 1 to `count`, and returns when all have ended.
void threads_run(int count, void (*body)(int thread), const struct strategy *);

// The running thread's number; 0 outside threads_run.
int threads_current(void);

// How many departures this run has made, how many of them the running thread has, and how often that has had to wait.
uint32_t threads_departures(void);
uint32_t threads_own_departures(void);
uint32_t threads_waits(void);

// Whether another thread is in the middle of its steps, and so could hold a lock.
bool threads_is_another_under_way(void);

// See the strategy's members.
void threads_touch(uintptr_t address, uint64_t value, bool writes);
bool threads_need_every_point(void);

// The running thread stands before this place in the runtime's code. Returns whether others have run meanwhile.
bool threads_pass(uintptr_t code, uint32_t occurrence);

// The running thread is not preempted in this, though it may have to wait.
void threads_unscheduled(void (*hook)(void));
bool threads_is_unscheduled(void);

// It is about to begin a call, has just entered a callback, or is half way through copying a struct property.
void threads_before_call(void);
void threads_in_callback(void);
void threads_in_copy(void);

// It has got somewhere, so the waits until now were no deadlock.
void threads_note_progress(void);

// It cannot go on until another thread does something, to the lock at this address if that is known. Ends the run if
// none can.
void threads_wait(const volatile void *lock);

// The same for a yield or a sleep. A thread that backs off makes many of those even when it could go on.
void threads_yield(void);

// It only seems to wait, so the others get their turn, but no hang follows from that.
void threads_give_way(void);

// Whether the threads have waited for so long that none will help, which is when a timed wait should time out.
bool threads_are_stuck(void);
