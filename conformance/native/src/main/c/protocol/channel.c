#include "protocol/channel.h"

#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FLUSH_AT = 1 << 16 };

static struct {
    size_t read, filled, written;
    char in[LONGEST_LINE], out[FLUSH_AT + LONGEST_LINE];
} * buffers;

static int output;

void channel_open(void) {
    buffers = reserve_kept(sizeof *buffers);
    output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static void read_more(void) {
    memmove(buffers->in, buffers->in + buffers->read, buffers->filled -= buffers->read);
    buffers->read = 0;
    if (buffers->filled == sizeof buffers->in)
        fail("a line of the program is too long");
    ssize_t length = read(STDIN_FILENO, buffers->in + buffers->filled, sizeof buffers->in - buffers->filled);
    if (length > 0)
        buffers->filled += (size_t)length;
    else if (length == 0 || errno != EINTR)
        _exit(0);
}

char *channel_read_line(void) {
    char *end;
    while (!(end = memchr(buffers->in + buffers->read, '\n', buffers->filled - buffers->read)))
        read_more();
    char *line = buffers->in + buffers->read;
    buffers->read = (size_t)(end + 1 - buffers->in);
    *end = '\0';
    return line;
}

static void write_all(const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        ssize_t written = write(output, text, (size_t)(end - text));
        if (written > 0)
            text += written;
        else if (errno != EINTR)
            _exit(0);
    }
}

void channel_flush(void) {
    write_all(buffers->out, buffers->written);
    buffers->written = 0;
}

void channel_write(const char *text, size_t length) {
    if (buffers->written + length > FLUSH_AT) {
        channel_flush();
        write_all(text, length);
    } else {
        memcpy(buffers->out + buffers->written, text, length);
        buffers->written += length;
    }
}

void channel_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(buffers->out + buffers->written, LONGEST_LINE, format, arguments);
    va_end(arguments);
    if (length >= LONGEST_LINE)
        fail("a line of the history is too long");
    if ((buffers->written += length) > FLUSH_AT)
        channel_flush();
}
