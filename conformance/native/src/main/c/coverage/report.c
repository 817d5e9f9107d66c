#include "coverage/report.h"

#include "coverage/flow.h"
#include "coverage/functions.h"
#include "protocol/channel.h"
#include "watch/code.h"
#include "watch/marks.h"
#include "watch/symbols.h"
#include <inttypes.h>

static struct {
    size_t marks_printed;
    uint32_t reports, last_report[]; // for each byte of code: the latest report of the function that begins there
} * state;

void report_set_up(void) {
    state = reserve_kept(sizeof *state + (code_size() + 1) * sizeof state->last_report[0]);
}

void report_print_count(void) {
    size_t length;
    marks_log(&length);
    channel_print("reached %zu\n", length);
}

#ifdef __x86_64__

// A breakpoint shows only that a block was reached. If one side of a branch is the only way there, that side was taken.
static unsigned if_only_way_to(uintptr_t block, enum mark_of_code side) {
    return flow_has_one_way_in(block) && marks_at(block) & MARK_RAN ? side : 0;
}

static void print_instruction(uintptr_t code, const struct instruction *it) {
    unsigned marks = 0;
    // A pause can be at any byte of an instruction.
    for (size_t i = 0; i < it->length; i++)
        marks |= marks_at(code + i);
    if (flow_branches(it) && marks & MARK_RAN) {
        bool stays_in_function = functions_at(it->target).begin == functions_at(code).begin;
        marks |= if_only_way_to(code + it->length, MARK_FELL_THROUGH) |
                 (stays_in_function ? if_only_way_to(it->target, MARK_JUMPED) : 0);
    }
    channel_print("%" PRIxPTR " %x%s\n", code - code_segment_at(code)->library.base, marks,
                  flow_branches(it) ? " branch" : "");
}

void report_print_functions(void) {
    size_t length;
    const uintptr_t *marked = marks_log(&length);
    state->reports++;
    for (; state->marks_printed < length; state->marks_printed++) {
        struct range function = functions_at(marked[state->marks_printed]);
        uint32_t *last_report = &state->last_report[code_index(function.begin)];
        if (function.begin == 0 || *last_report == state->reports)
            continue;
        *last_report = state->reports;
        channel_print("function %s %s\n", symbols_name(function.begin), code_segment_at(function.begin)->library.path);
        flow_read(function);
        flow_for_each(function, print_instruction);
    }
}

#else

void report_print_functions(void) {}

#endif
