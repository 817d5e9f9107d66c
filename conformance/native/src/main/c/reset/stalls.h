// Tells a forked run that hangs from one that is slow, or that only needs another of its threads to run.
#pragma once

#include "base/support.h"

#include <sys/types.h>

// Due in the parent, before it forks.
void stalls_set_up(void);

// Waits for the child's status. If it has to be killed, says why.
const char *stalls_await(pid_t child, int *status);
