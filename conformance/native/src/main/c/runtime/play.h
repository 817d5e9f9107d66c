// Makes the program's calls, and writes them into the history.
#pragma once

#include "base/support.h"

// Due once in each run. Returns whether the program makes classes, whose memory a runtime never frees.
bool play_prepare(void);

// Plays the whole program, clean-up included. It can be played again.
void play(void);
