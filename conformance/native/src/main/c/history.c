#include "history.h"

#include "accesses.h"
#include "code.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 30, MAX_LINE = 128, MAX_STOPS = 64 };

static struct history {
    enum outcome outcome;
    uintptr_t end_code;
    char detail[512];
    const char *gap;
    long live_objects, stale_entries;
    int thread;
    // Naming an address is slow in a new process, so that is left to the parent.
    struct stop {
        size_t position;
        uintptr_t code;
    } stop[MAX_STOPS];
    int stops;
    size_t length;
    char text[];
} * history;

void history_reset(void) {
    if (!history)
        history = reserve_shared(sizeof *history + TEXT_SIZE);
    *history = (struct history){.live_objects = -1};
}

void history_add(const char *format, ...) {
    if (history->outcome != UNFINISHED)
        return;
    if (history->length + MAX_LINE > TEXT_SIZE)
        abandon_run("the history is too long for the driver");
    accesses_note(EVENT, history, sizeof *history);
    // vsnprintf would cost each child several page faults, and more time than most calls of the runtime.
    char *end = history->text + history->length;
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%')
            *end++ = *c;
        else if (*++c == 's')
            end = stpcpy(end, va_arg(arguments, const char *));
        else
            end = append_number(end, va_arg(arguments, unsigned));
    }
    va_end(arguments);
    *end++ = '\n';
    history->length = (size_t)(end - history->text);
}

void history_thread(int thread) {
    if (thread != history->thread)
        history_add("thread %u", (unsigned)(history->thread = thread));
}

void history_switch(uintptr_t code) {
    if (history->stops < MAX_STOPS)
        history->stop[history->stops++] = (struct stop){history->length, code};
}

void history_census(long live_objects, long stale_entries) {
    history->live_objects = live_objects;
    history->stale_entries = stale_entries;
}

void history_end(enum outcome outcome, uintptr_t code, const char *detail) {
    if (history->outcome != UNFINISHED)
        return;
    if (detail[0])
        snprintf(history->detail, sizeof history->detail, "%s", detail);
    history->end_code = code;
    history->outcome = outcome;
}

void end_run(enum outcome outcome, uintptr_t code, const char *detail) {
    if (!history)
        fail("the runtime failed while it was being set up: %s", detail);
    history_end(outcome, code, detail);
    _exit(0);
}

void history_gap(const char *reason) {
    if (!history->gap)
        history->gap = reason;
}

const char *history_gap_reason(void) {
    return history->gap;
}

void abandon_run(const char *reason) {
    if (!history)
        fail("%s", reason);
    history_gap(reason);
    end_run(ABANDONED, 0, "");
}

void history_excuse(const char *reason) {
    if (history->outcome == HUNG)
        history->outcome = ABANDONED;
    else if (history->live_objects > 0 || history->stale_entries > 0)
        history_census(-1, 0);
    else
        return;
    history_gap(reason);
}

void history_quote(const char *output_text) {
    size_t used = strlen(history->detail);
    if (history->outcome != COMPLETED)
        snprintf(history->detail + used, sizeof history->detail - used, " after \"%s\"", output_text);
}

enum outcome history_outcome(void) {
    return history->outcome;
}

void history_print(FILE *out) {
    static const char *const outcomes[] = {[COMPLETED] = "completed",
                                           [ABORTED] = "aborted",
                                           [CRASHED] = "crashed",
                                           [HUNG] = "hung",
                                           [USED_AFTER_FREE] = "usedAfterFree"};

    size_t printed = 0;
    for (const struct stop *stop = history->stop; stop < history->stop + history->stops; stop++) {
        printed += fwrite(history->text + printed, 1, stop->position - printed, out);
        fprintf(out, "switch %s\n", code_name(stop->code));
    }
    fwrite(history->text + printed, 1, history->length - printed, out);

    if (history->live_objects >= 0)
        fprintf(out, "census %ld %ld\n", history->live_objects, history->stale_entries);
    fprintf(out, "end %s%s%s", outcomes[history->outcome], history->detail[0] ? " " : "", history->detail);
    if (code_is_runtime(history->end_code))
        fprintf(out, ", at %s", code_name(history->end_code));
    fputc('\n', out);
}
