#include "protocol/child.h"

#include "protocol/history.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The start of what the run printed, as one line.
static const char *take_output(int output, char *text, size_t size) {
    ssize_t length = pread(output, text, size - 1, 0);
    if (length <= 0)
        return "";
    if (ftruncate(output, 0) != 0 || lseek(output, 0, SEEK_SET) != 0)
        fail("cannot discard a run's output: %s", strerror(errno));
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    for (char *c = text; *c; c++)
        if (!isprint((unsigned char)*c))
            *c = ' ';
    return text;
}

// A person, a supervisor or a resource limit sends these. No fault in a program does.
static bool comes_from_outside(int signal) {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT ||
           signal == SIGXCPU || signal == SIGXFSZ;
}

void child_end_history(int status, const char *stall, int output) {
    char buffer[200];
    const char *printed = take_output(output, buffer, sizeof buffer);
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (stall)
        history_end(HUNG, 0, stall);
    else if (WIFEXITED(status) && WEXITSTATUS(status) == FAILED)
        fail("%s", printed);
    else if (comes_from_outside(signal))
        fail("a run was killed from outside (%s), perhaps for lack of memory or by a limit", strsignal(signal));
    else
        history_end(CRASHED, 0, signal ? strsignal(signal) : "the runtime called exit");
    if (printed[0])
        history_explain(" after \"%s\"", printed);
}
