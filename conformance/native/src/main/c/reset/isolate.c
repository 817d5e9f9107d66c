#include "reset/isolate.h"

#include "base/progress.h"
#include "coverage/breakpoints.h"
#include "protocol/history.h"
#include "reset/forked.h"
#include "reset/in_process.h"
#include "reset/pages.h"
#include "thread/background.h"

// The tests build a driver that always forks, as it has to on an older kernel.
#ifndef RESETS
#define RESETS true
#endif

static bool resets;

void isolate_set_up(void) {
    set_up_step = NULL;
    forked_set_up();
    // The kernel writes to the storage of a thread that the runtime has started, which must not be protected.
    resets = RESETS && !background_thread_exists() && in_process_set_up();
    if (resets)
        pages_freeze();
}

// The process that forks runs has been made already, so a pristine run never meets a breakpoint.
void isolate_mark_all_code(void) {
    if (resets)
        breakpoints_plant();
}

static void begin(void) {
    history_reset();
    *progress = (struct progress){0};
}

void isolate(void (*body)(void), enum isolation isolation) {
    if (resets && isolation == ISOLATE_QUICKLY) {
        begin();
        if (in_process_run(body))
            return;
    }
    begin();
    forked_run(body, isolation != ISOLATE_FOR_DEBUGGER);
}
