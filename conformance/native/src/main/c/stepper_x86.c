#include "stepper.h"

#if STEPS_THROUGH_CODE

#include "child.h"
#include "code.h"
#include "history.h"
#include "libc_calls.h"
#include "visits.h"
#include "watch.h"
#include "x86.h"
#include "x86_emulate.h"

#include <sys/mman.h>

// While a thread is traced, the runtime's code is not executable, and the fault says when the thread enters it. From
// there the handler emulates what it can, and steps through the rest with the trap flag, at some microseconds an
// instruction. A call into libc or the driver runs at full speed, and is therefore one atomic step.
enum { TRAP_FLAG = 0x100, STATUS_FLAGS = 0xd5, INT3 = 0xcc, PAGE = 4096 };

enum { MAX_STEPS = 1000000 };

// A loop is idle once it has come round so often with the same registers throughout. To switch at a later visit gives
// nothing new, provided that the thread really is waiting. It is taken to be after SPIN_OCCURRENCES, and any other
// loop after MAX_OCCURRENCE.
enum { IDLE_REPEATS = 64, SPIN_OCCURRENCES = 1000 };

static const struct stepper_client *client;
static bool tracing;
static uint8_t *breakpoint, displaced_byte;
static uintptr_t put_back;

static _Thread_local struct {
    // The latest instruction, not counting linker stubs, unless it has been reported.
    const struct visits *unreported;
    // Visits to an idle loop have been left out, and the thread has not waited since.
    bool owes_wait;
} self;

void stepper_trace(bool on) {
    if (on || tracing)
        code_fence(tracing = on);
}

void stepper_restart_count(void) {
    if (self.owes_wait)
        history_gap(LONG_LOOP);
    self.owes_wait = false;
    self.unreported = NULL;
    visits_forget();
}

void stepper_note_wait(void) {
    self.owes_wait = false;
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

// The repetitions of a step with xN may agree in every register, and are still no idle loop.
static uint32_t hash_state(const greg_t *registers) {
    uint64_t hash = progress->calls << 8 | (registers[REG_EFL] & STATUS_FLAGS);
    for (int i = REG_R8; i <= REG_RSP; i++)
        hash = (hash ^ hash >> 32 ^ (uint64_t)registers[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

static void report(void) {
    const struct visits *visit = self.unreported;
    self.unreported = NULL;
    if (visit->repeats >= IDLE_REPEATS)
        self.owes_wait |= visit->repeats == IDLE_REPEATS;
    else if (visit->count > MAX_OCCURRENCE)
        history_gap(LONG_LOOP);
    else
        client->passed(visit->code, visit->count);
}

static bool has_just_jumped(void) {
    return self.unreported && x86_is_call_or_jump(self.unreported->code);
}

static void before_instruction(const greg_t *registers) {
    if (++progress->steps == MAX_STEPS)
        abandon_run("the threads run too many instructions to trace");
    progress->pulse++;

    const struct visits *visit = visits_count((uintptr_t)registers[REG_RIP], hash_state(registers));
    if (!has_just_jumped() || !x86_is_stub(visit->code)) {
        self.unreported = visit;
        if (x86_may_share(visit->code))
            report();
        bool is_idle = visit->repeats >= IDLE_REPEATS;
        if (visit->count % SPIN_OCCURRENCES == 0 && (is_idle || visit->count > MAX_OCCURRENCE)) {
            if (!is_idle)
                history_gap(LONG_LOOP);
            client->spinning();
        }
    }
    x86_note_access(registers);
}

// Whatever the thread has called may be shared, as a lock or the heap is, so the call is a point too.
static void after_leaving(const greg_t *registers) {
    if (has_just_jumped())
        report();
    self.unreported = NULL;
    const uintptr_t arguments[] = {(uintptr_t)registers[REG_RDI], (uintptr_t)registers[REG_RSI],
                                   (uintptr_t)registers[REG_RDX]};
    libc_calls_note((uintptr_t)registers[REG_RIP], arguments);
    code_fence(true);
}

// Follows the thread up to an instruction that the processor must step through. Returns false if it leaves the runtime
// first, or is no longer traced.
static bool trace(greg_t *registers) {
    while (tracing && code_is_runtime((uintptr_t)registers[REG_RIP])) {
        before_instruction(registers);
        if (!x86_emulate(registers)) {
            code_unfence((uintptr_t)registers[REG_RIP]);
            return true;
        }
    }
    if (tracing)
        after_leaving(registers);
    return false;
}

static void on_trap(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t code = (uintptr_t)registers[REG_RIP];
    bool step_on = false;

    if (info->si_code == TRAP_TRACE) {
        if (put_back)
            stepper_break_at(put_back);
        put_back = 0;
        if (watch_handles_step(context))
            return;
        step_on = trace(registers);
    } else if (breakpoint && code - 1 == (uintptr_t)breakpoint) {
        registers[REG_RIP] = (greg_t)--code;
        progress->pulse++;
        stepper_break_at(0);
        if ((step_on = client->stopped(code)))
            put_back = code;
    } else {
        child_crashed(signal, info, context);
    }
    registers[REG_EFL] = step_on ? registers[REG_EFL] | TRAP_FLAG : registers[REG_EFL] & ~TRAP_FLAG;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (watch_handles_fault(info, context))
        return;
    if (!code_is_fenced(interrupted_at(context)))
        child_crashed(signal, info, context);
    registers[REG_EFL] = trace(registers) ? registers[REG_EFL] | TRAP_FLAG : registers[REG_EFL] & ~TRAP_FLAG;
}

bool stepper_set_up(const struct stepper_client *new_client) {
    client = new_client;
    libc_calls_set_up();
    on_signal(SIGTRAP, on_trap);
    on_signal(SIGSEGV, on_fault);
    return code_can_be_patched();
}

void stepper_hook(uintptr_t code, const volatile void *address) {
    (void)code, (void)address;
}

#endif
