// The log of what the threads of one run touch, in memory that outlives the child that writes it.
#pragma once

#include "support.h"

// An EVENT is a line of the history. Its order among the others matters, but no thread's path depends on it.
enum access_kind { READ, WRITE, EVENT };

struct access {
    uintptr_t begin, end;
    enum access_kind kind;
    // A bit for each departure of the schedule whose preempted thread has yet to resume.
    uint32_t during;
};

extern struct accesses {
    size_t length;
    struct access access[];
} * accesses;

void accesses_set_up(void);

// Starts or stops the log. What follows is marked with `during`.
void accesses_log(bool on, uint32_t during);

// The running thread does this. A WRITE may read as well.
void accesses_note(enum access_kind, const volatile void *address, size_t size);

// The running thread does something that the driver cannot follow, so it may write anywhere.
void accesses_note_unknown(void);
