#include "watch/sites.h"

#ifdef __x86_64__

#include "base/accesses.h"
#include "base/listeners.h"
#include "heap/bans.h"
#include "protocol/history.h"
#include "thread/fibers.h"
#include "thread/threads.h"
#include "watch/code.h"
#include "watch/libc_calls.h"
#include "watch/points.h"

// Past these a thread goes on at full speed, so that the clock can tell a hang as it would without the hooks.
enum { MOST_IN_THREADS = 1 << 22, MOST_IN_ONE_CALL = 1 << 12, MOST_IN_A_HOOK = 1 << 10 };

static uint32_t sites_in_threads, sites_in_call;
static bool is_stopped;

static _Thread_local struct {
    uintptr_t latest;
    // While an unknown function is in progress, the stack pointer at its call. It may call back, and go on afterwards.
    uintptr_t unknown_call;
} self;

void sites_begin_call(void) {
    sites_in_call = 0;
    self.latest = self.unknown_call = 0;
}

void sites_begin_threads(void) {
    sites_in_threads = 0;
}

void sites_stop(void) {
    is_stopped = true;
}

uintptr_t sites_latest(void) {
    return self.latest;
}

static bool is_within_limit(void) {
    if (threads_current() == 0)
        return ++sites_in_call < MOST_IN_ONE_CALL;
    // A thread's end may hand back a whole heap. No switch is tried there, so no schedule is lost.
    if (threads_is_unscheduled() && ++sites_in_call >= MOST_IN_A_HOOK) {
        accesses_note_unknown();
        listeners.unfollowed();
        return false;
    }
    if (++sites_in_threads < MOST_IN_THREADS)
        return true;
    history_gap("the threads make too many accesses to follow");
    return false;
}

static void copy_bytes(volatile char *to, const volatile char *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

// Without a lock prefix, another processor can come between an instruction's read and its write. To put the old value
// back just before the instruction runs is to have read it before the switch. The place is the instruction's second
// byte.
static void split_update(const struct site *site, uintptr_t address, uint32_t occurrence) {
    char old[16];
    bans_check(address, site->code);
    accesses_note(READ, (void *)address, site->instruction.size);
    copy_bytes(old, (char *)address, site->instruction.size);
    if (threads_pass(site->code + 1, occurrence)) {
        bans_check(address, site->code);
        copy_bytes((char *)address, old, site->instruction.size);
    }
}

static void access_operand(const struct site *site, const uint64_t *registers) {
    const struct instruction *it = &site->instruction;
    uintptr_t address = x86_address(it, registers);
    if (threads_current() != 0) {
        bool is_private = it->operand.is_thread_local || fibers_is_on_stack(address);
        uint32_t occurrence =
            points_visit(&(struct visit){site->code, address, it->is_size_exact ? it->size : 1,
                                         is_private ? VISIT_PRIVATE : VISIT_SHARED, it->use != USE_READ});
        if (occurrence && it->use == USE_UPDATE && !it->is_atomic && !is_private)
            split_update(site, address, occurrence);
        accesses_note(it->use == USE_READ ? READ : WRITE, (void *)address, it->size);
    }
    bans_check(address, site->code);
    // An instrumented library's own atomics are calls of hooks, so this one is assembly, or in another library.
    if (it->is_atomic)
        listeners.unfollowed();
    if (it->use != USE_WRITE)
        listeners.moment(it->is_atomic ? MOMENT_UPDATES : MOMENT_READS, (void *)address, it->size);
}

static void access_anything(const struct site *site) {
    if (threads_current() != 0)
        points_visit(&(struct visit){site->code, 0, 0, VISIT_CALL, false});
    accesses_note_unknown();
}

static uintptr_t target_of(const struct site *site, const uint64_t *registers) {
    const struct instruction *it = &site->instruction;
    return site->linkage           ? *site->linkage
           : it->operand.is_memory ? *(const uintptr_t *)x86_address(it, registers)
                                   : registers[it->operand.base];
}

// Whatever lies outside the runtime may be shared, as a lock or the heap is, so a call there is a point too.
static void transfer(const struct site *site, const uint64_t *registers) {
    if (site->instruction.use == USE_READ)
        access_operand(site, registers);
    uintptr_t target = target_of(site, registers);
    if (code_is_runtime(target))
        return;
    if (threads_current() != 0 && site->instruction.use != USE_READ)
        points_visit(&(struct visit){site->code, target, 0, VISIT_CALL, false});
    if (!libc_calls_note(target, (uintptr_t[]){registers[RDI], registers[RSI], registers[RDX]}, site->code)) {
        accesses_note_unknown();
        listeners.unfollowed();
        if (!self.unknown_call)
            self.unknown_call = registers[RSP];
    }
}

bool sites_hook(const struct site *site, const uint64_t registers[REGISTERS]) {
    if (is_stopped || !is_within_limit())
        return false;
    self.latest = site->code;
    if (registers[RSP] >= self.unknown_call)
        self.unknown_call = 0;

    const struct instruction *it = &site->instruction;
    if (site->linkage || it->flow == FLOW_INDIRECT_JUMP || it->flow == FLOW_INDIRECT_CALL)
        transfer(site, registers);
    else if (x86_is_full_fence(it))
        listeners.unfollowed();
    else if (it->use == USE_UNKNOWN)
        access_anything(site);
    else
        access_operand(site, registers);
    if (self.unknown_call)
        accesses_note_unknown();
    return !is_stopped;
}

#endif
