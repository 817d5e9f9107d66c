#include "stepper.h"

#ifdef __x86_64__

#include "child.h"
#include "code.h"
#include "history.h"
#include "x86.h"

#include <sys/mman.h>

// Tracing uses the trap flag, at some microseconds an instruction, so it is kept to the runtime's own code. When a
// thread leaves that, the flag is cleared and the code is made non-executable: the fault says when it is back. A call
// into libc or the driver is therefore one atomic step.
enum { TRAP_FLAG = 0x100, INT3 = 0xcc, PAGE = 4096 };
enum { MAX_STEPS = 300000, MAX_OCCURRENCE = 64, SPIN_OCCURRENCES = 1000, COUNTERS = 1 << 14 };

static const struct stepper_client *client;
static bool tracing, fenced;
static long steps;
static uint8_t *breakpoint, displaced_byte;
static uintptr_t put_back;

static _Thread_local struct {
    struct counter {
        uintptr_t code;
        uint32_t round, count;
    } * counters;
    uint32_t round, counted;
    // The latest instruction, not counting linker stubs, unless it has been reported.
    uintptr_t unreported;
    uint32_t unreported_occurrence;
} self = {.round = 1};

static void fence(bool up) {
    if (up != fenced && !code_protect(up ? PROT_READ : PROT_READ | PROT_EXEC))
        fail("cannot change the protection of the runtime's code");
    fenced = up;
}

void stepper_trace(bool on) {
    fence(tracing = on);
}

void stepper_restart_count(void) {
    self.round++;
    self.counted = 0;
}

void stepper_break_at(uintptr_t code) {
    if (code == (uintptr_t)breakpoint)
        return;
    if (breakpoint)
        *breakpoint = displaced_byte;
    if ((breakpoint = (uint8_t *)code)) {
        if (mprotect((void *)(code & -(uintptr_t)PAGE), PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            fail("cannot set a breakpoint");
        displaced_byte = *breakpoint;
        *breakpoint = INT3;
    }
}

static uint32_t count_occurrence(uintptr_t code) {
    if (!self.counters)
        self.counters = reserve(COUNTERS * sizeof *self.counters);
    for (uintptr_t i = code;; i++) {
        struct counter *counter = &self.counters[i % COUNTERS];
        if (counter->round != self.round) {
            if (++self.counted == COUNTERS)
                fail("one call runs through too much code to trace");
            *counter = (struct counter){code, self.round, 0};
        }
        if (counter->code == code)
            return ++counter->count;
    }
}

static void report(void) {
    if (self.unreported_occurrence <= MAX_OCCURRENCE)
        client->passed(self.unreported, self.unreported_occurrence);
    self.unreported = 0;
}

static void before_instruction(uintptr_t code) {
    if (++steps == MAX_STEPS)
        end_run(HUNG, code, "too long to trace");
    vitals->pulse++;

    uint32_t occurrence = count_occurrence(code);
    if (self.unreported && x86_is_call_or_jump(self.unreported) && x86_is_stub(code))
        return;
    self.unreported = code;
    self.unreported_occurrence = occurrence;
    if (x86_may_share(code))
        report();
    if (occurrence % SPIN_OCCURRENCES == 0)
        client->spinning();
}

// Whatever the thread has called may be shared, as a lock or the heap is, so the call is a point too.
static void after_leaving(void) {
    if (self.unreported && x86_is_call_or_jump(self.unreported))
        report();
    self.unreported = 0;
    fence(true);
}

static void on_trap(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t code = (uintptr_t)registers[REG_RIP];
    bool step_on = false;

    if (info->si_code == TRAP_TRACE) {
        if (put_back)
            stepper_break_at(put_back);
        put_back = 0;
        if ((step_on = tracing && code_is_runtime(code)))
            before_instruction(code);
        else if (tracing)
            after_leaving();
    } else if (breakpoint && code - 1 == (uintptr_t)breakpoint) {
        registers[REG_RIP] = (greg_t)--code;
        stepper_break_at(0);
        if ((step_on = client->stopped(code)))
            put_back = code;
    } else {
        child_crashed(signal, info, context);
    }
    registers[REG_EFL] = step_on ? registers[REG_EFL] | TRAP_FLAG : registers[REG_EFL] & ~TRAP_FLAG;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    uintptr_t code = interrupted_at(context);
    if (!fenced || !code_is_runtime(code))
        child_crashed(signal, info, context);
    fence(false);
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    before_instruction(code);
}

bool stepper_set_up(const struct stepper_client *new_client) {
    client = new_client;
    on_signal(SIGTRAP, on_trap);
    on_signal(SIGSEGV, on_fault);
    // A hardened kernel refuses code that is writable.
    return code_protect(PROT_READ | PROT_WRITE | PROT_EXEC) && code_protect(PROT_READ | PROT_EXEC);
}

#else

bool stepper_set_up(const struct stepper_client *client) {
    (void)client;
    return false;
}

void stepper_trace(bool on) {
    (void)on;
}

void stepper_restart_count(void) {}

void stepper_break_at(uintptr_t code) {
    (void)code;
}

#endif
