// Speaks arccheck's line protocol for a shared library.
//
// Usage: driver [DEPENDENCY...] LIBRARY
//
// This process loads the runtime and checks it once. From then on it only forks, and never allocates, so every run
// starts from the same state.
#include "child.h"
#include "classes.h"
#include "code.h"
#include "explore.h"
#include "history.h"
#include "names.h"
#include "self_test.h"
#include "stacks.h"
#include "threads.h"
#include "watch.h"

#include <string.h>
#include <unistd.h>

static FILE *out;

// Standard output is for the protocol alone, whatever the runtime prints.
static void open_streams(void) {
    static char in_buffer[1 << 16], out_buffer[1 << 16];
    out = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdin, in_buffer, _IOFBF, sizeof in_buffer);
    setvbuf(out, out_buffer, _IOFBF, sizeof out_buffer);
}

static void greet(bool has_threads) {
    fprintf(out, "arccheck 1\nname %s\ncapabilities", adapter.name);
    adapter_print_claims(out);
    fprintf(out, " stacks%s%s%s\n", self_test_can_count_objects() ? " heap-accounting placement" : "",
            has_threads ? " threads" : "", has_threads && self_test_can_see_orders() ? " memory-order" : "");
}

// The line that answers the last history, once it has been read.
static const char *answer;

static bool wants_more(void) {
    if (!answer)
        answer = line_read(stdin);
    return strcmp(answer, "more") == 0;
}

// The answer to one history is read only when the next is ready, so that running and judging overlap.
static bool send_history(const char *schedule, bool with_unordered) {
    if (!wants_more())
        return false;
    if (schedule)
        fprintf(out, "schedule %s\n", schedule);
    history_print(out, with_unordered);
    fflush(out);
    answer = NULL;
    return true;
}

static void serve(void) {
    fflush(out);
    for (const char *request = line_read(stdin); strcmp(request, "program") == 0; request = answer) {
        answer = "more";
        const struct program *program = program_read(stdin);
        if (program->debug.call) {
            explore_for_debugger(program, out);
            _exit(0);
        }
        const char *gap = explore(program, send_history);
        if (wants_more()) {
            if (gap)
                fprintf(out, "undecided %s\n", gap);
            else
                fputs("done\n", out);
            fflush(out);
            answer = line_read(stdin);
        }
    }
}

// While glibc says that there is one thread, libstdc++ and others count without atomics. Set-up must see what a race
// will.
extern char __libc_single_threaded __attribute__((weak));

int main(int argc, char **argv) {
    if (argc < 2)
        fail("usage: %s [DEPENDENCY...] LIBRARY", argv[0]);
    if (&__libc_single_threaded)
        __libc_single_threaded = false;
    open_streams();
    child_set_up();
    stacks_set_up();
    watch_set_up();
    adapter_load(argc - 1, argv + 1);
    classes_define();
    self_test_run();
    code_set_up();
    self_test_watch_release();
    names_set_up();
    greet(threads_set_up());
    serve();
    fail("a program was due");
}
