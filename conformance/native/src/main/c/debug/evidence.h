// Decides which stacks of a run say where it went wrong.
#pragma once

void evidence_set_up(void);

// Due at the start of a run whose stacks are wanted.
void evidence_begin(void);
