#include "history.h"

#include "accesses.h"
#include "code.h"
#include "debugger.h"
#include "stacks.h"
#include "watch.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 30, MAX_LINE = 128, MAX_STOPS = 64, MAX_DATA_RACES = 64 };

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
    struct message {
        const char *selector;
        const void *object;
        size_t name_end, end;
        unsigned times;
    } message;
    bool order_checked;
    struct unordered {
        size_t position; // 0 if there is none
        unsigned object;
        int thread;
        struct edge nearest;
    } unordered;
    struct data_race {
        uintptr_t first, second;
    } data_race[MAX_DATA_RACES];
    int data_races;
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

void history_message(const char *selector, const void *object, const char *name) {
    history_add("sent %s %s", selector, name);
    history->message = (struct message){selector, object, history->length - 1, history->length, 1};
}

bool history_repeat_message(const char *selector, const void *object) {
    struct message *last = &history->message;
    if (last->end != history->length || last->selector != selector || last->object != object ||
        history->outcome != UNFINISHED)
        return false;
    history->length = last->name_end;
    history_add(" x%u", ++last->times);
    last->end = history->length;
    return true;
}

void history_thread(int thread) {
    if (thread != history->thread)
        history_add("thread %u", (unsigned)(history->thread = thread));
}

void history_switch(uintptr_t code) {
    if (history->stops < MAX_STOPS)
        history->stop[history->stops++] = (struct stop){history->length, code};
}

void history_order_checked(void) {
    history->order_checked = true;
}

void history_unordered(unsigned object, int thread, const struct edge *nearest) {
    static const struct edge none;
    if (!history_is_unordered() && history->outcome == UNFINISHED)
        history->unordered = (struct unordered){history->length, object, thread, nearest ? *nearest : none};
}

bool history_is_unordered(void) {
    return history->unordered.position != 0;
}

void history_data_race(uintptr_t first, uintptr_t second) {
    for (int i = 0; i < history->data_races; i++)
        if (history->data_race[i].first == first && history->data_race[i].second == second)
            return;
    if (history->data_races < MAX_DATA_RACES)
        history->data_race[history->data_races++] = (struct data_race){first, second};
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
        fail("the runtime failed during its set-up (%s), while %s", detail, set_up_step);
    history_end(outcome, code, detail);
    if (outcome == USED_AFTER_FREE)
        watch_explain();
    if (outcome != COMPLETED)
        debugger_run_failed();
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

static void print_end_of_edge(FILE *out, const struct end *end) {
    if (end->order)
        fprintf(out, " %s %s %s %s", end->order, end->action, code_name(end->code),
                end->suffices ? "suffices" : "lacks");
}

// Prints the text from one position to another, with the missing order in its place if that is wanted.
static size_t print_text(FILE *out, size_t from, size_t to, bool with_unordered) {
    const struct unordered *unordered = &history->unordered;
    if (with_unordered && from < unordered->position && unordered->position <= to) {
        from += fwrite(history->text + from, 1, unordered->position - from, out);
        fprintf(out, "unordered o%u %d", unordered->object, unordered->thread);
        print_end_of_edge(out, &unordered->nearest.write);
        print_end_of_edge(out, &unordered->nearest.read);
        fputc('\n', out);
    }
    return from + fwrite(history->text + from, 1, to - from, out);
}

static void print_places(FILE *out) {
    for (const struct stop *stop = history->stop; stop < history->stop + history->stops; stop++)
        code_print_place(out, stop->code);
    code_print_place(out, history->unordered.nearest.write.code);
    code_print_place(out, history->unordered.nearest.read.code);
    code_print_place(out, history->end_code);
    stacks_print(out);
}

void history_print(FILE *out, bool with_unordered) {
    static const char *const outcomes[] = {[COMPLETED] = "completed",
                                           [ABORTED] = "aborted",
                                           [CRASHED] = "crashed",
                                           [HUNG] = "hung",
                                           [USED_AFTER_FREE] = "usedAfterFree"};

    if (stacks_are_wanted())
        print_places(out);
    size_t printed = 0;
    for (const struct stop *stop = history->stop; stop < history->stop + history->stops; stop++) {
        printed = print_text(out, printed, stop->position, with_unordered);
        fprintf(out, "switch %s\n", code_name(stop->code));
    }
    print_text(out, printed, history->length, with_unordered);

    if (history->order_checked)
        fputs("orderChecked\n", out);
    for (const struct data_race *race = history->data_race; race < history->data_race + history->data_races; race++) {
        fprintf(out, "dataRace %s", code_name(race->first));
        fprintf(out, " %s\n", code_name(race->second));
    }
    if (history->live_objects >= 0)
        fprintf(out, "census %ld %ld\n", history->live_objects, history->stale_entries);
    fprintf(out, "end %s%s%s", outcomes[history->outcome], history->detail[0] ? " " : "", history->detail);
    if (code_is_runtime(history->end_code))
        fprintf(out, ", at %s", code_name(history->end_code));
    fputc('\n', out);
}
