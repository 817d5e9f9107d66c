#include "search/run.h"

#include "base/accesses.h"
#include "base/libc.h"
#include "base/memory.h"
#include "base/progress.h"
#include "heap/leaks.h"
#include "protocol/history.h"
#include "reset/isolate.h"

#include "runtime/classes.h"
#include "runtime/play.h"
#include "runtime/self_test.h"
#include "runtime/services.h"
#include "search/orders.h"
#include "search/saved.h"
#include "search/screen.h"

#include "thread/background.h"
#include "watch/code.h"
#include "watch/marks.h"
#include "watch/watch.h"

static struct {
    struct run run;
    bool could_have_reused;
} * current;

static void (*prologue)(void);
static bool sees_orders;

static size_t ordered_writes;

static void count_ordered_write(const struct touch *touch, int order) {
    ordered_writes += order != ORDER_PLAIN && touch->action != ACTION_READ;
}

static void before_call(void) {
    threads_before_call();
    watch_before_call();
    listeners.moment(MOMENT_CALL, NULL, 0);
    orders_note_call();
}

// A compare-and-swap of a struct also compares its padding, so what is left on the stack or in a register can
// decide a runtime's path. That has to be the same in every run.
static __attribute__((noinline)) void clear_leftovers(void) {
    char below[2048];
    libc_fill(below, 0, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
#ifdef __x86_64__
    __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d; xor %%\\r, %%\\r; .endr"
                     :
                     :
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#endif
}

static void before_repetition(uint32_t done, uint32_t times) {
    threads_note_progress();
    watch_before_repetition(done, times);
    if (threads_current() != 0)
        clear_leftovers();
}

static void after_call(const struct step *step, const struct result *result) {
    watch_after_call();
    if (program->is_sampled)
        screen_note_result(step, result);
}

static void in_callback(uint32_t name, enum callback callback) {

    if (program->is_sampled && callback == DEALLOC)
        screen_note_dealloc(name);
    threads_in_callback();
}

static void run_threads(int count, void (*body)(int)) {
    bool is_repetition = history_is_sealed();
    if (sees_orders && !is_repetition)
        orders_begin(current->run.heap == HEAP_POISON, current->run.strategy == &saved_strategy);
    watch_begin_threads();
    threads_run(count, body, is_repetition ? &repeating_strategy : current->run.strategy);
    if (!is_repetition)
        current->could_have_reused = heap_could_have_reused();
    watch_thread_0(!is_repetition);
}

static bool release_shows_order(void) {
    if (!code_is_any_instrumented() || !self_test_can_release())
        return false;
    id object = adapter.retain(classes_allocate(0, NULL, NULL));
    struct listeners usual = listeners;
    listeners.order = count_ordered_write;
    adapter.release(object);
    listeners = usual;
    adapter.release(object);
    return ordered_writes > 0;
}

void run_set_up(void (*new_prologue)(void)) {
    current = reserve_shared(sizeof *current);
    prologue = new_prologue;
    leaks_set_up();
    orders_set_up();
    if ((sees_orders = release_shows_order())) {
        listeners.order = orders_access;
        listeners.load = orders_load;
        listeners.fails_spuriously = orders_fails_spuriously;
        listeners.fence = orders_fence;
        listeners.unfollowed = orders_unfollowed;
        listeners.waits = orders_waits;
    }

    services.run_threads = run_threads;
    services.unscheduled = threads_unscheduled;
    services.current_thread = threads_current;
    services.before_call = before_call;
    services.before_repetition = before_repetition;
    services.after_call = after_call;
    services.in_callback = in_callback;
}

bool run_can_schedule(void) {
    return watch_sees_accesses();
}

bool run_can_see_orders(void) {
    return sees_orders && run_can_schedule();
}

static void play_unwatched(void) {
    watch_thread_0(false);
    play();
}

static void run_body(void) {
    const struct run *run = &current->run;
    accesses->length = 0;
    orders_reset();
    schedule_taken->length = 0;
    current->could_have_reused = false;
    // A debugger sees a fault, but not a check.
    heap_begin(run->heap, program->scatter, !watch_sees_accesses() || program->debug.call);
    prologue();
    // What a runtime allocates for a new class is never freed, so that cannot be told from a leak.
    bool makes_classes = play_prepare();
    struct heap_census before = heap_census();
    listeners.moment(MOMENT_BEGINS, NULL, 0);

    watch_thread_0(run->checks_first_steps);
    play();
    watch_detach();
    heap_verify();
    if (run->strategy && progress->has_used_kernel && code_has_grown())
        history_gap("the runtime loads a library after it has been set up, and the driver does not follow that");
    if (self_test_can_count_objects()) {
        long live_objects = heap_census().objects - before.objects;
        history_census(live_objects, 0);
        history_seal();
        // With addresses reused, a stale entry would be found again instead of piling up.
        // A sample's schedule fits only the state that it began in, so to repeat it would show little.
        if (run->heap == HEAP_POISON && !makes_classes && live_objects == 0 && !program->is_sampled)
            leaks_look_for(before, play_unwatched);
    }
    end_run(COMPLETED, 0, "");
}

// A program is as valid the second time as the first, so a crash or a hang then is real. But its threads may take
// another path, and so come to an abort that the contract allows.
static void judge_repetition(void) {
    bool may_abort = program->threads && adapter.deviations & ARCCHECK_ABORTS_ON_DYING_STORE;
    if (history_outcome() == ABANDONED || (history_outcome() == ABORTED && may_abort)) {
        history_revise(COMPLETED, NULL);
        history_census(0, 0);
    }
    history_explain("%s", ", when the trace was repeated");
}

// What a run shows without the runtime's own threads is what a slow thread would cause, except for a hang or a leak.
static void excuse_missing_thread(void) {
    const char *reason = "the runtime starts a thread of its own, which the driver does not run";
    if (history_outcome() == HUNG) {
        history_revise(ABANDONED, reason);
    } else if (history_shows_leak()) {
        history_census(-1, 0);
        history_revise(history_outcome(), reason);
    } else if (program->threads) {
        history_revise(history_outcome(), reason);
    }
}

void run(struct run run) {
    current->run = run;
    isolate(run_body, program->debug.call                                ? ISOLATE_FOR_DEBUGGER
                      : program->wants_stacks || program->wants_pristine ? ISOLATE_PRISTINE
                                                                         : ISOLATE_QUICKLY);
    for (int i = 0; i < schedule_taken->length; i++)
        marks_add(schedule_taken->departure[i].at.place, MARK_PAUSED);
    if (history_is_sealed())
        judge_repetition();
    if (background_thread_exists())
        excuse_missing_thread();
}

enum heap_mode run_heap(void) {
    return current->run.heap;
}

bool run_could_have_reused(void) {
    return current->could_have_reused;
}
