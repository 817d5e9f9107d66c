// The two pipes of the line protocol. They are not stdio streams, whose state a reset would undo.
#pragma once

#include "base/support.h"

// Takes standard output for the protocol alone. What the runtime prints there goes to standard error.
void channel_open(void);

// Reads a line, less its end, into a buffer that the next call reuses. Exits when the input ends.
char *channel_read_line(void);

void channel_write(const char *text, size_t length);
void channel_print(const char *format, ...) PRINTF_LIKE(1);
void channel_flush(void);

// The longest line that can be read or printed.
enum { LONGEST_LINE = 1 << 20 };
