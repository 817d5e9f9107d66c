#include "protocol/history.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "base/memory.h"
#include "protocol/channel.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 30, MAX_LINE = 128, MAX_SWITCHES = 1 << 14 };

struct switch_line {
    size_t position;
    int thread, thread_of_text;
    uintptr_t code;
    const char *text;
};

static struct history {
    enum outcome outcome;
    uintptr_t end_code;
    const char *gap;
    long live_objects, stale_entries;
    bool is_sealed;
    // A line says whose turn it is only once that thread has an event, so that equal histories have equal text.
    int thread, thread_of_text;
    struct message {
        const char *selector;
        const void *object;
        size_t name_end, end;
        unsigned times;
    } message;
    size_t length, switches;
} * history;

static struct {
    char detail[512];
    struct switch_line switches[MAX_SWITCHES];
    char text[TEXT_SIZE];
} * lines;

static void exit_run(void) {
    _exit(0);
}

const char *set_up_step = "starting";
void (*leave_run)(void) = exit_run;

void history_set_up(void) {
    history = reserve_shared(sizeof *history);
    lines = reserve_shared(sizeof *lines);
}

void history_reset(void) {
    *history = (struct history){.live_objects = -1};
    lines->detail[0] = '\0';
}

static bool is_closed(void) {
    return history->is_sealed || history->outcome != UNFINISHED;
}

static char *append(char *end, const char *text) {
    while (*text)
        *end++ = *text++;
    return end;
}

void history_add(const char *format, ...) {
    if (is_closed())
        return;
    if (history->length + 2 * MAX_LINE > TEXT_SIZE)
        abandon_run("the history is too long for the driver");
    accesses_note(EVENT, history, sizeof *history);
    char *end = lines->text + history->length;
    if (history->thread_of_text != history->thread)
        end = append(append_number(append(end, "thread "), (unsigned)history->thread), "\n");
    history->thread_of_text = history->thread;

    // vsnprintf would take longer than most calls of the runtime.
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%')
            *end++ = *c;
        else if (*++c == 's')
            end = append(end, va_arg(arguments, const char *));
        else
            end = append_number(end, va_arg(arguments, unsigned));
    }
    va_end(arguments);
    *end++ = '\n';
    history->length = (size_t)(end - lines->text);
}

void history_message(const char *selector, const void *object, const char *name) {
    history_add("sent %s %s", selector, name);
    history->message = (struct message){selector, object, history->length - 1, history->length, 1};
}

bool history_repeat_message(const char *selector, const void *object) {
    struct message *last = &history->message;
    if (last->end != history->length || last->selector != selector || last->object != object ||
        history->thread != history->thread_of_text || is_closed())
        return false;
    history->length = last->name_end;
    history_add(" x%u", ++last->times);
    last->end = history->length;
    return true;
}

void history_thread(int thread) {
    if (!is_closed())
        history->thread = thread;
}

void history_switch(uintptr_t code, const char *line) {
    if (is_closed() || history->switches == MAX_SWITCHES)
        return;
    // The line stands after the last message, which can therefore grow no longer.
    history->message.selector = NULL;
    lines->switches[history->switches++] =
        (struct switch_line){history->length, history->thread, history->thread_of_text, code, line};
}

size_t history_position(void) {
    return history->length;
}

void history_census(long live_objects, long stale_entries) {
    history->live_objects = live_objects;
    history->stale_entries = stale_entries;
}

bool history_shows_leak(void) {
    return history->live_objects > 0 || history->stale_entries > 0;
}

void history_seal(void) {
    history->is_sealed = true;
}

bool history_is_sealed(void) {
    return history->is_sealed;
}

void history_end(enum outcome outcome, uintptr_t code, const char *detail) {
    if (history->outcome != UNFINISHED)
        return;
    if (detail[0])
        snprintf(lines->detail, sizeof lines->detail, "%s", detail);
    history->end_code = code;
    history->outcome = outcome;
}

void end_run(enum outcome outcome, uintptr_t code, const char *detail) {
    if (set_up_step)
        fail("the runtime failed during its set-up (%s), while %s", detail, set_up_step);
    history_end(outcome, code, detail);
    listeners.moment(MOMENT_ENDING, NULL, outcome);
    leave_run();
    __builtin_unreachable();
}

void history_gap(const char *reason) {
    if (!history->gap && !history->is_sealed)
        history->gap = reason;
}

const char *history_gap_reason(void) {
    return history->gap;
}

void abandon_run(const char *reason) {
    if (set_up_step)
        fail("%s", reason);
    history_gap(reason);
    end_run(ABANDONED, 0, "");
}

void history_revise(enum outcome outcome, const char *reason) {
    if (outcome != history->outcome) {
        history->outcome = outcome;
        history->end_code = 0;
        lines->detail[0] = '\0';
    }
    if (!history->gap)
        history->gap = reason;
}

void history_explain(const char *format, const char *text) {
    size_t used = strlen(lines->detail);
    if (history->outcome != COMPLETED)
        snprintf(lines->detail + used, sizeof lines->detail - used, format, text);
}

enum outcome history_outcome(void) {
    return history->outcome;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = scramble(hash ^ word);
    return hash ^ hash >> 29;
}

uint64_t history_hash(void) {
    uint64_t hash = mix(mix(history->outcome, (uint64_t)history->live_objects), (uint64_t)history->stale_entries);
    hash = mix(mix(hash, history->length), (uint64_t)history->thread);
    // The text has room to be padded to a whole word.
    __builtin_memset(lines->text + history->length, 0, sizeof(uint64_t));
    for (size_t i = 0; i < history->length; i += sizeof(uint64_t)) {
        uint64_t word;
        __builtin_memcpy(&word, lines->text + i, sizeof word);
        hash = mix(hash, word);
    }

    return hash;
}

void history_each_place(void (*function)(uintptr_t code)) {
    for (size_t i = 0; i < history->switches; i++)
        function(lines->switches[i].code);
    function(history->end_code);
}

static void print_switch(const struct switch_line *line, const char *(*name)(uintptr_t)) {
    size_t length = strcspn(line->text, "@");
    const char *word = line->text[length] ? name(line->code) : "";
    channel_print("%.*s%s\n", (int)length, line->text, word ? word : "outside-the-runtime");
}

// A message may have grown since another line took its position, so that line waits for the end of it.
static void print_text(size_t from, size_t to, size_t (*interleave)(size_t)) {
    for (size_t next; interleave && (next = interleave(from)) <= to; from = next) {
        while (lines->text[next - 1] != '\n')
            next++;
        channel_write(lines->text + from, next - from);
    }
    channel_write(lines->text + from, to - from);
}

static void print_change_of_thread(int from, int to) {
    if (from != to)
        channel_print("thread %d\n", to);
}

void history_print(const char *(*name)(uintptr_t), size_t (*interleave)(size_t)) {
    static const char *const outcomes[] = {
        [COMPLETED] = "completed",           [ABORTED] = "aborted",          [CRASHED] = "crashed", [HUNG] = "hung",
        [USED_AFTER_FREE] = "usedAfterFree", [OUT_OF_BOUNDS] = "outOfBounds"};

    size_t printed = 0;
    for (const struct switch_line *line = lines->switches; line < lines->switches + history->switches; line++) {
        print_text(printed, line->position, interleave);
        printed = line->position;
        print_change_of_thread(line->thread_of_text, line->thread);
        print_switch(line, name);
        print_change_of_thread(line->thread, line->thread_of_text);
    }
    print_text(printed, history->length, interleave);
    print_change_of_thread(history->thread_of_text, history->thread);
    if (history->live_objects >= 0)
        channel_print("census %ld %ld\n", history->live_objects, history->stale_entries);
    const char *place = name(history->end_code);
    channel_print("end %s%s%s%s%s\n", outcomes[history->outcome], lines->detail[0] ? " " : "", lines->detail,
                  place ? ", at " : "", place ? place : "");
}
