#include "stepper.h"

#if !STEPS_THROUGH_CODE

#include "child.h"
#include "code.h"
#include "history.h"
#include "threads.h"
#include "visits.h"

// A loop is taken to be waiting each time it has touched the same addresses so often.
enum { IDLE_REPEATS = 64 };

static const struct stepper_client *client;
static bool tracing;
static uintptr_t breakpoint;

void stepper_trace(bool on) {
    tracing = on;
}

void stepper_restart_count(void) {
    visits_forget();
}

void stepper_note_wait(void) {}

void stepper_break_at(uintptr_t code) {
    breakpoint = code;
}

void stepper_hook(uintptr_t code, const volatile void *address) {
    if (threads_current() == 0 || !code_is_runtime(code))
        return;
    if (code == breakpoint) {
        progress->pulse++;
        breakpoint = 0;
        if (client->stopped(code))
            breakpoint = code;
        else
            return;
    }

    // The repetitions of a step with xN touch the same addresses, and are still no idle loop.
    const struct visits *visits = visits_count(code, (uint32_t)((uintptr_t)address + progress->calls * 0x9e3779b9));
    if (visits->repeats > 0 && visits->repeats % IDLE_REPEATS == 0)
        client->spinning();
    if (!tracing || visits->repeats >= IDLE_REPEATS)
        return;
    if (visits->count > MAX_OCCURRENCE) {
        history_gap(LONG_LOOP);
    } else {
        progress->pulse++;
        client->passed(code, visits->count);
    }
}

bool stepper_set_up(const struct stepper_client *new_client) {
    client = new_client;
    return code_is_all_instrumented();
}

#endif
