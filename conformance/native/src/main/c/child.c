#include "child.h"

#include "blocks.h"
#include "callbacks.h"
#include "code.h"
#include "debugger.h"
#include "heap.h"
#include "history.h"
#include "hooks.h"
#include "stacks.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A stall is measured in the child's processor time, or in polls that find it asleep, so a busy machine causes none.
enum { POLL_NS = 10000000, SPIN_LIMIT_NS = 500000000, NS_PER_EARLIER_CALL = 500, SLEEP_LIMIT_POLLS = 100 };

struct progress *progress;

// The child's standard output and error.
static int output;
static sigset_t child_ended;

uintptr_t interrupted_at(const void *context) {
    const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    return (uintptr_t)machine->gregs[REG_RIP];
#elif defined(__aarch64__)
    return machine->pc;
#else
    (void)machine;
    return 0;
#endif
}

// glibc has functions for this system call, tgkill and memfd_create only in its later versions.
pid_t child_thread_id(void) {
    return (pid_t)syscall(SYS_gettid);
}

void on_signal(int signal, signal_handler *handler) {
    // An instruction that the handler of a fault emulates may fault in its turn.
    int flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK | (signal == SIGSEGV ? SA_NODEFER : 0);
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = flags}, NULL);
}

// A call through a bad pointer leaves no frame to unwind from, so the stack is taken from the call.
static void undo_bad_call(const siginfo_t *info, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    if ((uintptr_t)info->si_addr != interrupted_at(context) || info->si_signo != SIGSEGV)
        return;
#if defined(__x86_64__)
    machine->gregs[REG_RIP] = *(greg_t *)machine->gregs[REG_RSP] - 1;
    machine->gregs[REG_RSP] += 8;
#elif defined(__aarch64__)
    machine->pc = machine->regs[30] - 4;
#else
    (void)machine;
#endif
}

void child_crashed(int signal, siginfo_t *info, void *context) {
    // The unwinder may fault in its turn, and the run has its end by then.
    if (stacks_is_unwinding())
        end_run(CRASHED, 0, strsignal(signal));
    uintptr_t code = code_is_runtime(interrupted_at(context)) ? interrupted_at(context) : hooks_last_caller();
    bool is_freed = signal == SIGSEGV && heap_is_freed((uintptr_t)info->si_addr);
    enum outcome outcome = is_freed ? USED_AFTER_FREE : signal == SIGABRT ? ABORTED : CRASHED;
    const char *detail = is_freed ? "freed memory was accessed" : strsignal(signal);
    callbacks_read_warnings();
    if (stacks_are_wanted()) {
        history_end(outcome, code, detail);
        undo_bad_call(info, context);
        stacks_keep("failed", stacks_take());
        if (is_freed)
            blocks_explain((uintptr_t)info->si_addr);
    }
    end_run(outcome, code, detail);
}

void child_set_up(void) {
    progress = reserve_shared(sizeof *progress);
    if ((output = (int)syscall(SYS_memfd_create, "output", 0)) < 0)
        fail("memfd_create: %s", strerror(errno));
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_SETMASK, &child_ended, NULL);

    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        on_signal(fatal[i], child_crashed);
    signal(SIGNAL_SPINNING, SIG_IGN);
    signal(SIGNAL_ASLEEP, SIG_IGN);
}

static uint64_t processor_ns(pid_t child) {
    clockid_t clock;
    struct timespec time = {0};
    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool thread_is_asleep(pid_t child, pid_t thread) {
    char path[64], status[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", child, thread);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return false;
    bool asleep = read(file, status, sizeof status - 1) > 0 && strstr(status, ") S ");
    close(file);
    return asleep;
}

static bool is_asleep(pid_t child) {
    for (int t = 0; t <= MAX_THREADS; t++)
        if (progress->thread[t] != 0 && !thread_is_asleep(child, progress->thread[t]))
            return false;
    return true;
}

static void signal_threads(pid_t child, int signal) {
    // Thread 0 has nobody to give way to, and can only say where it is.
    for (int t = stacks_are_wanted() ? 0 : 1; t <= MAX_THREADS; t++)
        if (progress->thread[t] > 0)
            syscall(SYS_tgkill, child, progress->thread[t], signal);
}

// Waits for the child's status. If it has to be killed, says why.
static const char *watch(pid_t child, int *status) {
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
        } else if (now_ns > pulse_ns + SPIN_LIMIT_NS + progress->calls * NS_PER_EARLIER_CALL) {
            stall = "the call runs on and on";
        } else if (is_asleep(child)) {
            signal_threads(child, SIGNAL_ASLEEP);
            if (++polls_asleep == SLEEP_LIMIT_POLLS)
                stall = "the call sleeps, and nothing is left to wake it";
        } else if (now_ns > pulse_ns + POLL_NS / 2) {
            signal_threads(child, SIGNAL_SPINNING);
        }
    }
    kill(child, SIGKILL);
    waitpid(child, status, 0);
    return stall;
}

// The start of what the child printed, as one line.
static const char *take_output(void) {
    static char text[200];
    ssize_t length = pread(output, text, sizeof text - 1, 0);
    if (length <= 0)
        return "";
    if (ftruncate(output, 0) != 0 || lseek(output, 0, SEEK_SET) != 0)
        fail("cannot discard a child's output: %s", strerror(errno));
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    for (char *c = text; *c; c++)
        if (!isprint((unsigned char)*c))
            *c = ' ';
    return text;
}

// fork also takes and resets libc's locks, which touches a dozen pages. With one thread, none of them is held.
static pid_t fork_bare(void) {
#if __GLIBC_PREREQ(2, 34)
    return _Fork();
#else
    return fork();
#endif
}

// A person, a supervisor or a resource limit sends these. No fault in a program does.
static bool comes_from_outside(int signal) {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT ||
           signal == SIGXCPU || signal == SIGXFSZ;
}

void child_run(void (*body)(void)) {
    history_reset();
    *progress = (struct progress){.thread = {-1}};

    pid_t child = fork_bare();
    if (child < 0)
        fail("fork: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        progress->thread[0] = child_thread_id();
        body();
        end_run(COMPLETED, 0, "");
    }

    int status;
    const char *stall = debugger_is_wanted() ? (waitpid(child, &status, 0), NULL) : watch(child, &status);
    const char *output_text = take_output();
    if (stall)
        history_end(HUNG, 0, stall);
    else if (WIFEXITED(status) && WEXITSTATUS(status) == FAILED)
        fail("%s", output_text);
    else if (WIFSIGNALED(status) && comes_from_outside(WTERMSIG(status)))
        fail("a run was killed from outside (%s), perhaps for lack of memory or by a limit",
             strsignal(WTERMSIG(status)));
    else
        history_end(CRASHED, 0, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the runtime called exit");
    if (output_text[0])
        history_quote(output_text);
}
