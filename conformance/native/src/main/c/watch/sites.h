// What is done at each site of the translated runtime: a point for the scheduler, a check of the address, and an entry
// in the log.
#pragma once

#include "watch/translator.h"

site_hook sites_hook;

// The running thread is about to begin a call.
void sites_begin_call(void);

// The threads are about to begin.
void sites_begin_threads(void);

// From now on, each thread is detached at its next site.
void sites_stop(void);

// The running thread's latest site. A fault in the driver is blamed on that place.
uintptr_t sites_latest(void);
