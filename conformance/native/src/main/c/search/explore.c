#include "search/explore.h"

#include "base/memory.h"
#include "heap/leaks.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "protocol/program.h"
#include "protocol/replies.h"
#include "search/complete.h"
#include "search/contention.h"
#include "search/orders.h"
#include "search/run.h"
#include "search/sampled.h"
#include "search/saved.h"
#include "search/screen.h"
#include "watch/symbols.h"

#include <string.h>
#include <unistd.h>

static void (*annotate)(void);

static struct exploration {
    const char *gap;
    bool could_have_reused;
    uint32_t screened;

} * state;

void explore_set_up(void (*new_annotate)(void)) {
    annotate = new_annotate;
    state = reserve_kept(sizeof *state);
    saved_set_up();
    complete_set_up();
    sampled_set_up();
    screen_set_up();
}

static void print(void) {
    if (program->threads)
        saved_print(schedule_taken, run_heap());
    annotate();
    history_print(symbols_name, orders_print_up_to);
}

static void note_gap(void) {
    if (!state->gap)
        state->gap = history_gap_reason();
}

static bool offer(bool needed) {
    note_gap();
    return history_outcome() == ABANDONED || replies_offer(print, orders_finish(), needed);
}

static void note_run(void) {
    note_gap();
    state->could_have_reused |= run_could_have_reused();
}

static bool after_run(bool is_result) {
    note_run();
    return !is_result || offer(false);
}

static void run_saved(enum heap_mode heap) {
    run((struct run){heap, &saved_strategy, true});
}

// Returns whether to go on. In a rebuilt library a place may be gone, or never be reached.
static bool try_saved(void) {
    enum heap_mode heap;
    bool is_only_run = program->is_sampled && program->samples == 0;
    bool fits = (program->schedule[0] || program->relaxations) && saved_parse(program->schedule, saved_schedule, &heap);
    if (!fits && !is_only_run)
        return true;
    if (!fits)
        saved_parse("", saved_schedule, &heap);
    run_saved(heap);
    return offer(true);
}

// Two preemptions cost the square of one, so a race that was found with one is searched for again with one.
static int most_preemptions(void) {
    int saved = program->schedule[0] ? saved_preemptions(program->schedule) : -1;
    return saved < 0 || saved > 1 || program->preemptions < 1 ? program->preemptions : 1;
}

// The program asks for the time of so many samples that are judged. One that is screened out takes a share of that.
static void sample_schedules(void) {
    enum { RUNS_FOR_A_JUDGED_ONE = 4 };
    screen_begin_program();
    for (uint32_t sample = 0, spent = 0; spent < program->samples * RUNS_FOR_A_JUDGED_ONE; sample++) {
        sampled_prepare(sample);
        enum heap_mode heap = sample % 4 == 3 && state->could_have_reused ? HEAP_REUSE : HEAP_POISON;
        run((struct run){heap, &sampled_strategy, sample == 0});
        // Only the checker can tell whether a run lacks an order.
        bool is_sent = screen_passes() || run_can_see_orders();
        note_run();
        if (is_sent && !offer(false))
            return;
        spent += is_sent ? RUNS_FOR_A_JUDGED_ONE : 1;
        state->screened += !is_sent;
    }
}

static void print_samples(void) {
    if (program->samples == 0)
        return;
    channel_print(" %u", state->screened);
    contention_print();
}

// The fewest preemptions come first, so the first failure is among the simplest.
static void search_schedules(void) {
    for (int preemptions = 0, most = most_preemptions(), reused = 0; preemptions <= most; preemptions++) {
        if (!complete_search(preemptions, HEAP_POISON, after_run))
            return;
        for (; state->could_have_reused && reused <= preemptions; reused++)
            if (!complete_search(reused, HEAP_REUSE, after_run))
                return;
    }
}

// The poisoned heap shows all that a check of each access can, so the other is run at full speed.
static void run_on(enum heap_mode heap) {
    run((struct run){heap, NULL, heap == HEAP_POISON || program->wants_stacks});
}

static void explore_heaps(void) {
    run_on(HEAP_POISON);
    if (offer(false)) {
        run_on(HEAP_REUSE);
        offer(false);
    }
}

static _Noreturn void run_for_debugger(void) {
    enum heap_mode heap = program->debug.run == 2 ? HEAP_REUSE : HEAP_POISON;
    if (!program->threads)
        run_on(heap);
    else if (saved_parse(program->schedule, saved_schedule, &heap))
        run_saved(heap);
    else
        fail("the saved schedule no longer fits");
    _exit(0);
}

void explore(void) {
    *state = (struct exploration){0};
    leaks_forget();
    if (program->debug.call)
        run_for_debugger();
    if (!program->threads)
        explore_heaps();
    else if (try_saved())
        (program->is_sampled ? sample_schedules : search_schedules)();
    replies_end(state->gap, print_samples);
}
