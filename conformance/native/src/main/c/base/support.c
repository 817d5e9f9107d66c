#include "base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(FAILED);
}

char *append_number(char *end, unsigned number) {
    if (number >= 10)
        end = append_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}
