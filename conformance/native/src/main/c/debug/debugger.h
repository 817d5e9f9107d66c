// Stops a run for a debugger to attach to, in the failing call. That is put off until the schedule has made its last
// switch. From there the runtime's original code runs, and the driver needs no signal that a debugger would take.
#pragma once

// Due at the start of the run that is to be stopped.
void debugger_begin(void);
