// The log of what the threads of one run touch, by which a search tells which switches can make a difference.
#pragma once

#include "base/support.h"

// An EVENT is a line of the history. Its order among the others matters, but no thread's path depends on it.
enum access_kind { READ, WRITE, EVENT };

struct access {
    uintptr_t begin, end;
    enum access_kind kind;
    uint32_t mark;
};

enum { MAX_ACCESSES = 1 << 20 };

// It is shared. If its length is MAX_ACCESSES, some may be missing.
extern struct accesses {
    size_t length;
    struct access access[];
} * accesses;

void accesses_set_up(void);

// Starts or stops the log. What follows is given this mark.
void accesses_log(bool on, uint32_t mark);

// The running thread does this. A WRITE may read as well.
void accesses_note(enum access_kind, const volatile void *address, size_t size);

// The running thread does something that the driver cannot follow, so it may write anywhere.
void accesses_note_unknown(void);
