// Tells the checker which of the runtime's code the runs have reached. docs/protocol.md has the lines.
#pragma once

void report_set_up(void);

// Each function that has a new mark since this was last called, with all of its instructions.
void report_print_functions(void);

// A number that grows whenever a run reaches an instruction or a side of a branch that none had.
void report_print_count(void);
