#include "search/screen.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "runtime/names.h"

enum { RESULTS_KNOWN = 1 << 16 };

// Of the runs with nothing new, one in so many is sent: more if results have been seen to vary.
enum { ONE_IN_IF_VARYING = 3, ONE_IN_IF_CONSTANT = 16 };

// Shared with the run.
static struct {
    uint64_t program, known[RESULTS_KNOWN]; // a later result may displace an earlier one
    uint32_t runs, unsent;
    bool has_new_result, results_vary;
} * state;

void screen_set_up(void) {
    state = reserve_shared(sizeof *state);
}

void screen_begin_program(void) {
    state->program++;
    state->runs = state->unsent = 0;
    state->has_new_result = state->results_vary = false;
}

void screen_note_dealloc(uint32_t name) {
    state->has_new_result |= name == 0 || objects[name].held > 0;
}

void screen_note_result(const struct step *step, const struct result *result) {
    if (result->kind == NOTHING)
        return;
    // By name and not by address, so that the same results displace each other in every process.
    uint64_t value = result->kind == WORD     ? (uint64_t)result->word[0]
                     : result->kind == NUMBER ? result->number
                     : result->object         ? (uint64_t)(names_find(result->object) - objects) + 1
                                              : 0;
    uint64_t hash = scramble(scramble(step->number) ^ (2 * value + (result->kind == TORN))),
             *cell = &state->known[(hash >> 32) % RESULTS_KNOWN];
    state->has_new_result |= *cell != hash + state->program;
    *cell = hash + state->program;
}

bool screen_passes(void) {
    state->results_vary |= state->has_new_result && state->runs > 0;
    bool passes = state->runs == 0 || state->has_new_result || history_outcome() != COMPLETED || history_shows_leak() ||
                  ++state->unsent >= (state->results_vary ? ONE_IN_IF_VARYING : ONE_IN_IF_CONSTANT);
    state->runs++;
    state->unsent = passes ? 0 : state->unsent;
    state->has_new_result = false;
    return passes;
}
