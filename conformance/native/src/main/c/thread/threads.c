#include "thread/threads.h"

#include "base/listeners.h"
#include "base/memory.h"
#include "protocol/history.h"
#include "thread/fibers.h"

// A correct runtime gets on after a few waits, since each one lets another thread run for as long as it can.
enum { MAX_FRUITLESS_YIELDS = 10000, YIELDS_PER_WAIT = 10 };

struct schedule *schedule_taken;

static const struct strategy *strategy;
static void (*thread_body)(int);
static unsigned unfinished, under_way;
static uint32_t departures;
static int fruitless_yields;

static struct thread {
    uint32_t call, waits, departures;
    uint32_t visits[PLACES];
} threads[MAX_THREADS + 1];
static int current;
static bool is_unscheduled[MAX_THREADS + 1];

void threads_set_up(void) {
    schedule_taken = reserve_shared(sizeof *schedule_taken);
}

static unsigned others(void) {
    return unfinished & ~(1u << current);
}

// The next unfinished thread by number, which may be this one, or else thread 0.
static int successor(void) {
    for (int i = 0; i < MAX_THREADS; i++) {
        int thread = (current + i) % MAX_THREADS + 1;
        if (unfinished & 1u << thread)
            return thread;
    }
    return 0;
}

static void take_turn(void) {
    history_thread(current);
    if (strategy->resumed)
        strategy->resumed(current);
    listeners.moment(MOMENT_RESUMED, NULL, 0);
}

static void pass_turn(int next) {
    if (next == current)
        return;
    fibers_switch(current = next);
    take_turn();
}

// Returns the thread that is to run from this point.
static int choose(uintptr_t place, uint32_t occurrence, int by_default) {
    struct point here = {current, threads[current].call, place, occurrence, others() & ~(1u << by_default)};
    int next = here.candidates && departures < MAX_DEPARTURES ? strategy->choose(&here) : 0;
    if (!next)
        return by_default;
    departures++;
    threads[current].departures++;
    if (!history_is_sealed())
        schedule_taken->departure[schedule_taken->length++] = (struct departure){here, next};
    return next;
}

static void offer_turn(enum place place, int by_default) {
    pass_turn(choose(place, ++threads[current].visits[place], by_default));
}

static bool offer_pause(uintptr_t place, uint32_t occurrence, const char *line) {
    int next = choose(place, occurrence, current);
    if (next == current)
        return false;
    // This thread could have gone on, so the waits until now are the schedule's doing and no sign of a hang.
    fruitless_yields = 0;
    history_switch(place, line);
    listeners.moment(MOMENT_PAUSED, NULL, 0);
    pass_turn(next);
    return true;
}

// It never returns: what a runtime does when a thread exits is no part of the contract.
static void start(void) {
    under_way |= 1u << current;
    take_turn();
    thread_body(current);
    unfinished = others();
    offer_turn(AT_END, successor());
    fail("a finished thread was given a turn");
}

void threads_run(int count, void (*body)(int), const struct strategy *new_strategy) {
    strategy = new_strategy;
    thread_body = body;
    departures = under_way = 0;
    for (int number = 0; number <= count; number++)
        threads[number] = (struct thread){0};
    for (int number = 1; number <= count; number++) {
        unfinished |= 1u << number;
        fibers_prepare(number, start);
    }
    if (strategy->begin)
        strategy->begin();
    offer_turn(AT_FORK, successor());
}

int threads_current(void) {
    return current;
}

uint32_t threads_departures(void) {
    return departures;
}

uint32_t threads_own_departures(void) {
    return threads[current].departures;
}

uint32_t threads_waits(void) {
    return threads[current].waits;
}

bool threads_is_another_under_way(void) {
    return others() & under_way;
}

void threads_touch(uintptr_t address, uint64_t value, bool writes) {
    if (strategy->touches)
        strategy->touches(current, address, value, writes);
}

bool threads_need_every_point(void) {
    return strategy && strategy->is_complete;
}

bool threads_pass(uintptr_t code, uint32_t occurrence) {
    return !is_unscheduled[current] && offer_pause(code, occurrence, "switch @");
}

void threads_unscheduled(void (*hook)(void)) {
    is_unscheduled[current] = true;
    hook();
    is_unscheduled[current] = false;
}

bool threads_is_unscheduled(void) {
    return is_unscheduled[current];
}

void threads_before_call(void) {
    struct thread *self = &threads[current];
    if (current == 0)
        return;
    // To stop a thread before its first call is only to start with another.
    if (self->call > 0)
        offer_turn(BEFORE_CALL, current);
    *self = (struct thread){.call = self->call + 1, .waits = self->waits, .departures = self->departures};
}

void threads_in_callback(void) {
    threads_note_progress();
    if (current != 0)
        offer_turn(IN_DEALLOC, current);
}

void threads_in_copy(void) {
    if (current != 0)
        offer_pause(IN_COPY, ++threads[current].visits[IN_COPY], "switch the middle of memcpy");
}

void threads_note_progress(void) {
    fruitless_yields = 0;
    listeners.moment(MOMENT_GOES_ON, NULL, 0);
}

static void let_others_run(const volatile void *lock) {
    threads[current].waits++;
    listeners.moment(MOMENT_WAITS, lock, 0);
    listeners.waits(lock);
    if (current == 0)
        return;
    if (threads[current].visits[AT_WAIT] == 0)
        offer_turn(AT_WAIT, successor());
    else
        pass_turn(successor());
}

static void count_fruitless(int yields) {
    if ((fruitless_yields += yields) >= MAX_FRUITLESS_YIELDS)
        end_run(HUNG, 0, others() ? "every thread waits for another" : "the call waits, and no other thread can run");
}

void threads_wait(const volatile void *lock) {
    count_fruitless(YIELDS_PER_WAIT);
    let_others_run(lock);
}

void threads_yield(void) {
    count_fruitless(1);
    let_others_run(NULL);
}

void threads_give_way(void) {
    let_others_run(NULL);
}

bool threads_are_stuck(void) {
    return fruitless_yields >= MAX_FRUITLESS_YIELDS / 2;
}
