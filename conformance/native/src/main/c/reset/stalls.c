#include "reset/stalls.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "base/progress.h"
#include "reset/signals.h"
#include "thread/fibers.h"
#include "thread/threads.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A stall is measured in the child's processor time, or in polls that find it asleep, so a busy machine causes none.
enum { POLL_NS = 10000000, SPIN_LIMIT_NS = 500000000, NS_PER_EARLIER_CALL = 500, SLEEP_LIMIT_POLLS = 100 };

// A runtime that spins in one trace does so in hundreds, so the later ones get less time. A finding is run again by a
// new driver, which waits in full.
enum { LATER_SPIN_LIMIT_NS = 30000000 };
static uint64_t spin_limit_ns = SPIN_LIMIT_NS;

// The parent sends these to a child that has stalled.
enum { SIGNAL_SPINNING = SIGUSR1, SIGNAL_ASLEEP = SIGUSR2 };

static sigset_t child_ended;

static void give_way(void *unused) {
    (void)unused;
    listeners.moment(MOMENT_STALLED, NULL, 0);
    threads_give_way();
}

// The fallback for a way of waiting that the driver does not see. A watched thread that spins is seen, and one that is
// in the driver or in libc cannot be stopped.
static void on_stall(int signal, siginfo_t *info, void *context) {
    (void)info;
    if (fibers_current() == SUPERVISOR || (signal == SIGNAL_SPINNING && !is_in_original_runtime(context)))
        return;
    with_original_context(context, give_way, NULL);
    accesses_note_unknown();
    listeners.unfollowed();
}

void stalls_set_up(void) {
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_SETMASK, &child_ended, NULL);
    on_signal(SIGNAL_SPINNING, on_stall, true);
    on_signal(SIGNAL_ASLEEP, on_stall, true);
}

static uint64_t processor_ns(pid_t child) {
    clockid_t clock;
    struct timespec time = {0};
    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool is_asleep(pid_t child) {
    char path[64], status[64] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", child);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return false;
    bool asleep = read(file, status, sizeof status - 1) > 0 && strstr(status, ") S ");
    close(file);
    return asleep;
}

const char *stalls_await(pid_t child, int *status) {
    uint64_t pulse = UINT64_MAX, pulse_ns = 0;
    int polls_asleep = 0;
    const char *stall = NULL;

    while (!stall) {
        sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = POLL_NS});
        if (waitpid(child, status, WNOHANG) == child)
            return NULL;

        uint64_t now_ns = processor_ns(child);
        if (progress->pulse != pulse) {
            pulse = progress->pulse;
            pulse_ns = now_ns;
            polls_asleep = 0;
        } else if (now_ns > pulse_ns + spin_limit_ns + progress->calls * NS_PER_EARLIER_CALL) {
            stall = "the call runs on and on";
            spin_limit_ns = LATER_SPIN_LIMIT_NS;
        } else if (is_asleep(child)) {
            kill(child, SIGNAL_ASLEEP);
            if (++polls_asleep == SLEEP_LIMIT_POLLS)
                stall = "the call sleeps, and nothing is left to wake it";
        } else if (now_ns > pulse_ns + POLL_NS / 2) {
            kill(child, SIGNAL_SPINNING);
        }
    }
    kill(child, SIGKILL);
    waitpid(child, status, 0);
    return stall;
}
