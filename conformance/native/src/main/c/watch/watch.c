#include "watch/watch.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "heap/bans.h"
#include "thread/fibers.h"
#include "thread/threads.h"
#include "watch/code.h"
#include "watch/libc_calls.h"
#include "watch/marks.h"
#include "watch/points.h"
#include "watch/sites.h"
#include "watch/symbols.h"

// The tests also build a driver for x86-64 that has only the hooks.
#ifndef TRANSLATES
#ifdef __x86_64__
#define TRANSLATES 1
#else
#define TRANSLATES 0
#endif
#endif

// So many repetitions of a bulk step are watched, and its last. That takes a count past the usual overflow.
enum { WATCHED_REPETITIONS = 300 };

static bool translates, watches_thread_0, is_stopped;
static _Thread_local uintptr_t latest_hook;

// The driver is about to touch memory for the runtime, in a hook or in one of libc's functions that it defines.
static void reach(const struct touch *touch) {
    if (code_is_runtime(touch->code))
        latest_hook = touch->code;
    if (threads_current() != 0 && code_is_runtime(touch->code)) {
        uintptr_t address = (uintptr_t)touch->address;
        struct visit visit = {touch->code, address, touch->size,
                              fibers_is_on_stack(address) ? VISIT_PRIVATE : VISIT_SHARED, touch->action != ACTION_READ};
        // The translator has made a point of the call already.
        if (translates)
            points_observe(&visit);
        else
            points_visit(&visit);
    }
    if (touch->size > 0)
        bans_check((uintptr_t)touch->address, touch->code);
    accesses_note(touch->action == ACTION_READ ? READ : WRITE, touch->address, touch->size);
}

void watch_set_up(void) {
    code_set_up();
    symbols_set_up();
    marks_set_up();
    points_set_up();
    libc_calls_set_up();
#if TRANSLATES
    translates = translator_set_up(sites_hook);
#endif
    listeners.reach = reach;
}

bool watch_sees_accesses(void) {
    return translates || (HAS_FIBERS && code_is_all_instrumented());
}

bool watch_marks_code(void) {
    return translates;
}

void watch_thread_0(bool on) {
    watches_thread_0 = on;
}

static void translate(bool on) {
#if TRANSLATES
    if (translates && on && !is_stopped)
        translator_attach();
    else if (translates)
        translator_detach();
#else
    (void)on;
#endif
}

void watch_begin_threads(void) {
#if TRANSLATES
    sites_begin_threads();
#endif
}

void watch_before_call(void) {
    points_restart(true);
#if TRANSLATES
    sites_begin_call();
#endif
}

void watch_before_repetition(uint32_t done, uint32_t times) {
    if (done > 0)
        points_restart(false);
    if (done == 0 || done == WATCHED_REPETITIONS || done + 1 == times)
        translate(threads_current() != 0 || (watches_thread_0 && (done == 0 || done + 1 == times)));
}

void watch_after_call(void) {
    points_restart(false);
}

void watch_detach(void) {
    translate(false);
}

void watch_stop(void) {
    is_stopped = true;
#if TRANSLATES
    sites_stop();
#endif
    translate(false);
}

uintptr_t watch_original(uintptr_t address) {
#if TRANSLATES
    return translator_original(address);
#else
    return address;
#endif
}

uintptr_t watch_latest_place(void) {
#if TRANSLATES
    if (translates)
        return sites_latest();
#endif
    return latest_hook;
}
