// The parts of the objc4 adapter that depend on the processor or the system.
#pragma once

#include "objc.h"

// Part of a message that only releases from 950 on have.
#define OBJC4_NOT_REGISTERED "in the weak references table"

// The release and architecture that the library is taken for, or null if the model has none like it.
const char *objc4_release(void);

// Sets paired_return and marked_return, as far as this processor has them.
void objc4_bind_returns(struct arccheck_adapter *);
