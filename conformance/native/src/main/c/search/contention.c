#include "search/contention.h"

#include "base/memory.h"
#include "protocol/channel.h"
#include "watch/marks.h"
#include "watch/symbols.h"

#include <stdio.h>
#include <string.h>

// The places have to fit on a line of the protocol.
enum { PLACES_COUNTED = 1 << 13, MOST_LISTED = 1500, WORDS_KNOWN = 1 << 15 };

// Shared with the run. A stamp that is out of date empties an entry, so the tables are never cleared.
static struct {
    uint64_t program, run;
    bool is_first_run;
    uint32_t words, places, visits_in_focus, listed;
    struct contended_place place[PLACES_COUNTED], overflow, *list[MOST_LISTED];

    struct word {
        uint64_t program;
        uintptr_t number;
        uint8_t threads;
        bool is_written;
    } word[WORDS_KNOWN];
} * state;

void contention_set_up(void) {
    state = reserve_shared(sizeof *state);
}

static struct contended_place *place_of(uintptr_t code) {
    for (size_t probe = 0; probe < PLACES_COUNTED; probe++) {
        struct contended_place *place = &state->place[(code + probe) % PLACES_COUNTED];
        if (place->program != state->program) {
            *place = (struct contended_place){.program = state->program, .code = code};
            if (state->listed < MOST_LISTED)
                state->list[state->listed++] = place;
        }
        if (place->code == code)
            return place;
    }
    return &state->overflow;
}

void contention_begin_program(const char *focus) {
    state->program++;
    state->listed = state->words = 0;
    char name[200];
    for (int length; sscanf(focus, "%199s%n", name, &length) == 1; focus += length)
        place_of(symbols_find(name))->is_in_focus = true;
}

// A run can be given up, and begun again.
void contention_begin_run(bool is_first) {
    state->run++;
    state->is_first_run = is_first;
    if (is_first)
        state->places = state->visits_in_focus = 0;
}

// No word displaces another, or addresses would decide the schedules. Those that find no room count as contended.
bool contention_touch(int thread, uintptr_t number, bool writes) {
    size_t index = (scramble(number) >> 32) % WORDS_KNOWN;
    while (state->word[index].program == state->program && state->word[index].number != number)
        index = (index + 1) % WORDS_KNOWN;
    struct word *word = &state->word[index];
    if (word->program != state->program) {
        if (state->words == WORDS_KNOWN / 2)
            return true;
        state->words++;
        *word = (struct word){.program = state->program, .number = number};
    }
    word->threads |= 1u << thread;
    word->is_written |= writes;
    return word->is_written && word->threads != 1u << thread;
}

struct contended_place *contention_visit(uintptr_t code) {
    struct contended_place *place = place_of(code);
    place->visits = place->run == state->run ? place->visits + 1 : 1;
    place->run = state->run;
    if (state->is_first_run) {
        place->visits_in_first_run = place->visits;
        state->places += place->visits == 1;
        state->visits_in_focus += place->is_in_focus;
    }
    return place;
}

uint32_t contention_places(void) {
    return state->places;
}

uint32_t contention_visits_in_focus(void) {
    return state->visits_in_focus;
}

void contention_print(void) {
    for (uint32_t i = 0; i < state->listed; i++) {
        const char *name = state->list[i]->is_contended ? symbols_name(state->list[i]->code) : NULL;
        if (name) {
            channel_print(" %s", name);
            marks_add(state->list[i]->code, MARK_CONTENDED);
        }
    }
}
