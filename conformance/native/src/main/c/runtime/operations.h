// What each operation of the protocol does.
#pragma once

#include "protocol/program.h"
#include "runtime/adapter.h"

// An object, a fixed word, a number, the two objects in a torn struct, or nothing.
struct result {
    enum { NOTHING, OBJECT, WORD, NUMBER, TORN } kind;
    id object, other;
    const char *word;
    uintptr_t number;
};

// Does a step once, and keeps track of the references, slots and pools that the runner has.
struct result operation_perform(const struct step *);

// Whether a step of the clean-up has anything to act on.
bool operation_applies(const struct step *);

// Lets the slots that the clean-up does not name go out of scope. Their last store was nil, so they are not registered.
void operations_abandon_slots(void);

// Ends the run if the runtime wrote to a weak slot that was destroyed or abandoned.
void operations_verify_slots(void);

// The running thread's exit has closed all its pools.
void operations_close_pools(void);
