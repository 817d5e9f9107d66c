// Functions that run something once. These definitions come before libc's and the C++ runtime's.
#include "base/libc.h"
#include "base/listeners.h"
#include "thread/threads.h"

// Returns whether the caller is the one to run it.
static bool begin(volatile char *is_done, volatile char *is_running, uintptr_t code) {
    for (;; threads_wait(is_done)) {
        listeners.reach(&(struct touch){is_done, sizeof(int), *is_done ? ACTION_READ : ACTION_UPDATE, code});
        if (!*is_running)
            break;
    }
    listeners.order(&(struct touch){is_done, 1, ACTION_READ, code}, ORDER_LOCK);
    if (*is_done)
        return false;
    listeners.moment(MOMENT_LOCKED, is_done, 0);
    *is_running = true;
    return true;
}

static void end(volatile char *is_done, volatile char *is_running, char done, uintptr_t code) {
    struct touch touch = {is_done, sizeof(int), ACTION_WRITE, code};
    listeners.reach(&touch);
    listeners.order(&touch, ORDER_UNLOCK);
    *is_done = done;
    *is_running = false;
}

static void run_once(volatile void *control, void (*function)(void), uintptr_t code) {
    volatile char *bytes = control;
    if (begin(bytes, bytes + 1, code)) {
        function();
        end(bytes, bytes + 1, true, code);
    }
}

int pthread_once(pthread_once_t *control, void (*function)(void)) {
    run_once(control, function, CALLER);
    return 0;
}

void call_once(void *flag, void (*function)(void)) {
    run_once(flag, function, CALLER);
}

// The guard of a C++ static. Compiled code tests its first byte by itself.

int __cxa_guard_acquire(char *guard) {
    return begin(guard, guard + 1, CALLER);
}

void __cxa_guard_release(char *guard) {
    end(guard, guard + 1, true, CALLER);
}

void __cxa_guard_abort(char *guard) {
    end(guard, guard + 1, false, CALLER);
}
