// Which samples are worth the checker's time, which is several times that of a run.
#pragma once

#include "runtime/operations.h"

void screen_set_up(void);
void screen_begin_program(void);

// These come in the run.
void screen_note_result(const struct step *, const struct result *);
void screen_note_dealloc(uint32_t name);

// Whether to send the last run's history. One is sent if it ended badly, if an object died that the trace holds, or if
// a call gave what it has not given before. A result can be right in one run and wrong in another, so some of the rest
// are sent too.
bool screen_passes(void);
