// Where the threads of one program meet: the words that they conflict on, and the places that touch those.
#pragma once

#include "base/support.h"

struct contended_place {
    uint64_t program, run;
    uintptr_t code;
    bool is_in_focus, is_contended;
    uint32_t visits_in_first_run, visits;
};

void contention_set_up(void);

// Forgets the last program. `focus` is names of places, with spaces between.
void contention_begin_program(const char *focus);
void contention_begin_run(bool is_first);

// Notes an access, and returns whether threads have conflicted on its word in any run so far.
bool contention_touch(int thread, uintptr_t word, bool writes);

// Counts a visit of this run.
struct contended_place *contention_visit(uintptr_t code);

// How many places the first run has visited, and how many of its visits were to those in focus.
uint32_t contention_places(void);
uint32_t contention_visits_in_focus(void);

// The name of each contended place, after a space.
void contention_print(void);
