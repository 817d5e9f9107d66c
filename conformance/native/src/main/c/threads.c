#include "threads.h"

#include "accesses.h"
#include "child.h"
#include "code.h"
#include "debugger.h"
#include "history.h"
#include "libc.h"
#include "stacks.h"
#include "stepper.h"
#include "watch.h"

#include <string.h>

// A correct runtime gets on after a few waits, since each one lets another thread run for as long as it can.
enum { MAX_FRUITLESS_WAITS = 1000, MAX_POINTS = 1 << 20, STACK_SIZE = 8 << 20, HANDLER_STACK_SIZE = 1 << 18 };

struct recording *recording;

static const struct schedule *schedule;
static void (*thread_body)(int);
static sem_t turn[MAX_THREADS + 1];
static unsigned unfinished;
static uint32_t breakpoint_hits;
static int fruitless_waits;
static uint32_t turns;
// A bit for each departure whose preempted thread has yet to resume.
static uint32_t outstanding;

static _Thread_local struct {
    int number;
    uint32_t call;
    uint32_t visits[PLACES];
    uint32_t preempted_by; // the bit of the latest such departure
    uint32_t waits;        // since it last got somewhere
    volatile bool has_turn;
    volatile bool seems_to_spin; // but was in the driver, where it cannot be stopped
} self = {.has_turn = true};

static unsigned others(void) {
    return unfinished & ~(1u << self.number);
}

// The next unfinished thread by number, which may be this one, or else thread 0.
static int successor(void) {
    for (int i = 0; i < MAX_THREADS; i++) {
        int thread = (self.number + i) % MAX_THREADS + 1;
        if (unfinished & 1u << thread)
            return thread;
    }
    return 0;
}

static bool has_departures_left(void) {
    return recording->departures_taken < schedule->length;
}

// The departure that is due, if it falls in this thread's current call.
static const struct departure *due(void) {
    const struct departure *next = &schedule->departure[recording->departures_taken];
    return has_departures_left() && next->at.thread == self.number && next->at.call == self.call ? next : NULL;
}

static void aim_stepper(void) {
    stepper_break_at(due() && due()->at.place >= PLACES ? due()->at.place : 0);
    bool traces =
        !has_departures_left() && ((schedule->records_preemptions && others()) || outstanding & schedule->watched);
    stepper_trace(traces);
    accesses_log(traces, outstanding);
}

static void await_turn(void) {
    while (libc()->sem_wait(&turn[self.number]) != 0)
        continue;
    turns++;
    outstanding &= ~self.preempted_by;
    // To say whose turn it is adds no event.
    accesses_log(false, 0);
    history_thread(self.number);
    aim_stepper();
    self.has_turn = true;
    debugger_resumed(!has_departures_left());
}

static void pass_turn(int next) {
    if (next == self.number)
        return;
    self.has_turn = false;
    libc()->sem_post(&turn[next]);
    await_turn();
}

// Returns the thread that is to run from this point.
static int choose(uintptr_t place, uint32_t occurrence, int by_default) {
    struct point here = {self.number, self.call,       place, occurrence, others() & ~(1u << by_default),
                         turns,       accesses->length};
    const struct departure *departure = due();
    // If the run has taken another path than its recording, the thread to switch to may have ended.
    if (departure && departure->at.place == place && departure->at.occurrence == occurrence &&
        (unfinished & 1u << departure->next)) {
        if (is_preemption(&here))
            outstanding |= self.preempted_by = 1u << recording->departures_taken;
        recording->departures_taken++;
        breakpoint_hits = 0;
        return departure->next;
    }
    if (!has_departures_left() && here.candidates && (schedule->records_preemptions || !is_preemption(&here))) {
        if (recording->length == MAX_POINTS)
            abandon_run("the threads have too many points to switch at");
        recording->point[recording->length++] = here;
    }
    return by_default;
}

static void offer_turn(enum place place, int by_default) {
    pass_turn(choose(place, ++self.visits[place], by_default));
}

static void passed(uintptr_t code, uint32_t occurrence) {
    choose(code, occurrence, self.number);
}

static bool stopped(uintptr_t code) {
    int next = choose(code, ++breakpoint_hits, self.number);
    if (next == self.number)
        return true;
    history_switch(code);
    stacks_keep("paused", stacks_take());
    pass_turn(next);
    return false;
}

static void wait_for_others(void) {
    stepper_note_wait();
    if (self.visits[AT_WAIT] == 0)
        offer_turn(AT_WAIT, successor());
    else
        pass_turn(successor());
}

// `context` is a signal handler's, or null.
static void note_wait(void *context) {
    // A thread that has waited a few times over is at its lock, and not on its way there.
    enum { SETTLED = 3 };
    if (!stacks_are_wanted())
        return;
    if (++self.waits <= SETTLED || context)
        stacks_replace("waits", stacks_take());
    if (self.waits == SETTLED)
        watch_find_lock(context);
    // The parent may end the run at any moment.
    if (context || fruitless_waits + 1 == MAX_FRUITLESS_WAITS)
        watch_explain();
}

// The fallback for a way of waiting that waiting.c does not know, such as a loop that calls nothing.
static void on_stall(int signal, siginfo_t *info, void *context) {
    (void)info;
    if (!self.has_turn || stacks_is_unwinding())
        return;
    if (signal == SIGNAL_SPINNING && !code_is_runtime(interrupted_at(context))) {
        self.seems_to_spin = true;
        return;
    }
    if (self.number != 0)
        wait_for_others();
    note_wait(context);
    // The thread may go on inside a call that began before the log did.
    if (signal == SIGNAL_ASLEEP)
        accesses_note_unknown();
}

void threads_in_hook(void) {
    if (self.seems_to_spin) {
        self.seems_to_spin = false;
        if (self.number != 0)
            wait_for_others();
        note_wait(NULL);
    }
}

static pthread_t spawn(void *(*function)(void *), intptr_t number) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    if (libc()->pthread_create(&thread, &attributes, function, (void *)number) != 0)
        fail("cannot start a thread");
    return thread;
}

static void *do_nothing(void *argument) {
    return argument;
}

// libc keeps the stacks of finished threads, and binds some symbols on first use. This saves each child the work.
static void warm_up(void) {
    pthread_t first = spawn(do_nothing, 0), second = spawn(do_nothing, 0);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}

bool threads_set_up(void) {
    warm_up();
    accesses_set_up();
    static const struct stepper_client client = {passed, wait_for_others, stopped};
    recording = reserve_shared(sizeof *recording + MAX_POINTS * sizeof(struct point));
    on_signal(SIGNAL_SPINNING, on_stall);
    on_signal(SIGNAL_ASLEEP, on_stall);
    return stepper_set_up(&client);
}

// It never returns: what a runtime does when a thread exits is no part of the contract.
static void *start(void *number) {
    self.has_turn = false;
    self.number = (int)(intptr_t)number;
    // A handler would otherwise leave bytes on the runtime's stack in a traced run that it does not leave in another.
    static char handler_stacks[MAX_THREADS][HANDLER_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = handler_stacks[self.number - 1], .ss_size = HANDLER_STACK_SIZE}, NULL);
    progress->thread[self.number] = child_thread_id();
    await_turn();
    thread_body(self.number);
    stepper_restart_count();
    unfinished = others();
    offer_turn(AT_END, successor());
    fail("a finished thread was given a turn");
}

void threads_run(int count, void (*body)(int), const struct schedule *new_schedule) {
    schedule = new_schedule;
    thread_body = body;

    sem_init(&turn[0], 0, 0);
    for (intptr_t number = 1; number <= count; number++) {
        sem_init(&turn[number], 0, 0);
        unfinished |= 1u << number;
        progress->thread[number] = -1;
        spawn(start, number);
    }
    offer_turn(AT_FORK, successor());
}

int threads_current(void) {
    return self.number;
}

void threads_note_progress(void) {
    if (self.waits) {
        self.waits = 0;
        stacks_replace("waits", (struct stack){.thread = self.number});
        watch_lock(NULL);
    }
    self.seems_to_spin = false;
    fruitless_waits = 0;
}

LEAVES_NO_REGISTERS void threads_clear_stack(void) {
    char below[2048];
    if (self.number != 0)
        explicit_bzero(below, sizeof below);
}

void threads_before_call(void) {
    if (self.number == 0) {
        debugger_before_call(!unfinished);
        return;
    }
    // To stop a thread before its first call is only to start with another.
    if (self.call > 0)
        offer_turn(BEFORE_CALL, self.number);
    self.call++;
    for (int place = 0; place < PLACES; place++)
        self.visits[place] = 0;
    stepper_restart_count();
    aim_stepper();
    debugger_before_call(!has_departures_left());
}

void threads_in_callback(void) {
    threads_note_progress();
    if (self.number != 0)
        offer_turn(IN_DEALLOC, self.number);
}

void threads_in_copy(void) {
    if (self.number == 0)
        return;
    int next = choose(IN_COPY, ++self.visits[IN_COPY], self.number);
    if (next != self.number) {
        history_add("switch the middle of memcpy");
        stacks_keep("paused", stacks_take());
    }
    pass_turn(next);
}

void threads_wait(void) {
    if (++fruitless_waits == MAX_FRUITLESS_WAITS)
        end_run(HUNG, 0, others() ? "every thread waits for another" : "the call waits, and no other thread can run");
    if (self.number != 0)
        wait_for_others();
    note_wait(NULL);
}
