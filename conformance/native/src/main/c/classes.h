// The classes that a compiler would have emitted for a test program, made at run time.
#pragma once

#include "program.h"
#include "runtime.h"

// What their methods report.
struct observer {
    // The body of dealloc, before the runtime disposes of the object.
    void (*dealloc)(id);
    // Another method, by its word in the protocol.
    void (*sent)(const char *selector, id);
};

extern const struct observer *observer;

void classes_define(void);

// A new object whose class has this set of traits.
id classes_allocate(unsigned traits);

// The storage of an ivar, in an object with TRAIT_IVARS.
id *classes_ivar(id, enum ivar);
