// Speaks arccheck's line protocol for a shared library.
//
// Usage: driver [DEPENDENCY...] LIBRARY
//
// It loads the runtime and tries it out once. Every run starts from the state that this leaves. docs/architecture.md
// says what each folder does.
#include "base/accesses.h"
#include "base/progress.h"
#include "coverage/breakpoints.h"
#include "coverage/report.h"
#include "debug/debugger.h"
#include "debug/evidence.h"
#include "debug/stacks.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "protocol/replies.h"
#include "reset/isolate.h"
#include "reset/signals.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/self_test.h"
#include "search/explore.h"
#include "search/run.h"
#include "thread/fibers.h"
#include "watch/watch.h"

#include <stdio.h>
#include <sys/personality.h>
#include <unistd.h>

static void begin_debugging(void) {
    if (program->debug.call)
        debugger_begin();
    else if (program->wants_stacks)
        evidence_begin();
}

static void print_stacks(void) {
    if (program->wants_stacks)
        stacks_print();
}

static void greet(void) {
    char more[200];
    snprintf(more, sizeof more, " stacks pristine%s%s%s%s", watch_marks_code() ? " coverage" : "",
             self_test_can_count_objects() ? " heap-accounting placement" : "",
             run_can_schedule() ? " threads long-threads" : "",
             run_can_see_orders() ? " memory-order data-races stale-reads" : "");
    adapter_print_greeting(more);
}

static void answer_about_coverage(void) {
    if (program->coverage == COVERAGE_BEGIN)
        isolate_mark_all_code();
    else if (program->coverage == COVERAGE_COUNT)
        report_print_count();
    else
        report_print_functions();
    replies_end(NULL, NULL);
}

// While glibc says that there is one thread, libstdc++ and others count without atomics. Set-up must see what a race
// will.
extern char __libc_single_threaded __attribute__((weak));

// An emulator for another processor would not be started again with the driver.
#ifdef __x86_64__
enum { CAN_START_AGAIN = true };
#else
enum { CAN_START_AGAIN = false };
#endif

// A runtime may hash the address of its own data, and a schedule then fits only a process that has the same addresses.
// Where that is not allowed, as in some containers, the driver goes on with those that it has.
static void start_again_at_fixed_addresses(char **argv) {
    int persona = personality(0xffffffff);
    if (CAN_START_AGAIN && persona >= 0 && !(persona & ADDR_NO_RANDOMIZE) &&
        personality((unsigned)persona | ADDR_NO_RANDOMIZE) >= 0)
        execv(argv[0], argv);
}

int main(int argc, char **argv) {
    if (argc < 2)
        fail("usage: %s [DEPENDENCY...] LIBRARY", argv[0]);
    start_again_at_fixed_addresses(argv);
    if (&__libc_single_threaded)
        __libc_single_threaded = false;
    progress_set_up();
    accesses_set_up();
    channel_open();
    program_set_up();
    history_set_up();
    replies_set_up();
    names_set_up();
    heap_set_up();
    threads_set_up();
    on_crash(signals_end_run);

    adapter_load(argc - 1, argv + 1);
    classes_define();
    heap_begin(HEAP_REUSE, 0, false);
    self_test_run();

    fibers_set_up();
    watch_set_up();
    breakpoints_set_up();
    report_set_up();
    run_set_up(begin_debugging);
    explore_set_up(print_stacks);
    evidence_set_up();
    greet();
    isolate_set_up();
    for (;;) {
        replies_await_program();
        if (program->coverage == COVERAGE_UNASKED)
            explore();
        else
            answer_about_coverage();
    }
}
