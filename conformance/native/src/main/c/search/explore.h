// The runs that one program is worth.
#pragma once

// `annotate` prints whatever else belongs in the history of the last run, before its events.
void explore_set_up(void (*annotate)(void));

// Answers the program that has just been read.
void explore(void);
