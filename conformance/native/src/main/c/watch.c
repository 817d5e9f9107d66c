#include "watch.h"

#include "stepper.h"

#if STEPS_THROUGH_CODE

#include "code.h"
#include "program.h"
#include "stacks.h"
#include "threads.h"
#include "x86.h"

#include <string.h>
#include <sys/mman.h>

enum { TRAP_FLAG = 0x100, PAGE = 4096, MAX_STEPS = 4000, CHANGES = 8, WRITTEN = MAX_THREADS + 1, WORDS };

// The lock that each thread waits for, and then the word that was written. The first run leaves them for the second.
static uintptr_t *named;

static struct word {
    uintptr_t address;
    uint32_t value;
    unsigned changes;
    struct stack change[CHANGES];
} watched[WORDS];

static _Thread_local int steps_left;
static _Thread_local bool is_writing;
static _Thread_local struct stack writer;

void watch_set_up(void) {
    named = reserve_shared(WORDS * sizeof *named);
}

void watch_forget(void) {
    memset(named, 0, WORDS * sizeof *named);
}

bool watch_has_words(void) {
    for (int i = 0; i < WORDS; i++)
        if (named[i])
            return true;
    return false;
}

static uintptr_t page_of(uintptr_t address) {
    return address & -(uintptr_t)PAGE;
}

static void protect(int protection) {
    for (const struct word *word = watched; word < watched + WORDS; word++)
        if (word->address)
            mprotect((void *)page_of(word->address), PAGE, protection);
}

void watch_begin(void) {
    if (!stacks_are_wanted())
        return;
    for (int i = 0; i < WORDS; i++)
        watched[i].address = named[i] & -(uintptr_t)sizeof watched->value;
    protect(PROT_READ);
}

void watch_lock(const volatile void *address) {
    if (stacks_are_wanted())
        named[threads_current()] = (uintptr_t)address;
}

void watch_write(const volatile void *address) {
    if (stacks_are_wanted())
        named[WRITTEN] = (uintptr_t)address;
}

void watch_find_lock(void *context) {
    if (!stacks_are_wanted() || named[threads_current()] || steps_left)
        return;
    steps_left = MAX_STEPS;
    if (context)
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    else
        __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
}

bool watch_handles_fault(const siginfo_t *info, void *context) {
    bool is_watched = false;
    for (const struct word *word = watched; word < watched + WORDS; word++)
        is_watched |= word->address && page_of(word->address) == page_of((uintptr_t)info->si_addr);
    if (!is_watched || is_writing)
        return false;
    protect(PROT_READ | PROT_WRITE);
    for (struct word *word = watched; word < watched + WORDS; word++)
        if (word->address)
            word->value = *(uint32_t *)word->address;
    writer = stacks_take();
    is_writing = true;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    return true;
}

bool watch_handles_step(void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (!is_writing && !steps_left)
        return false;
    if (is_writing) {
        for (struct word *word = watched; word < watched + WORDS; word++)
            if (word->address && word->value != *(uint32_t *)word->address)
                word->change[word->changes++ % CHANGES] = writer;
        protect(PROT_READ);
        is_writing = false;
    }
    if (steps_left) {
        bool is_atomic = false;
        uintptr_t address = code_is_runtime((uintptr_t)registers[REG_RIP]) ? x86_lock_word(registers, &is_atomic) : 0;
        // A lock may be only read while it is taken, so the first small word that is read serves until an atomic comes.
        if (is_atomic || (address && !named[threads_current()]))
            named[threads_current()] = address;
        steps_left = is_atomic ? 0 : steps_left - 1;
    }
    if (!steps_left)
        registers[REG_EFL] &= ~TRAP_FLAG;
    return true;
}

// A waiter may change the lock too, to say that it waits.
static bool is_own_attempt(const struct stack *change, int thread) {
    const struct stack *waiter = stacks_find("waits", thread);
    return waiter && change->thread == thread && change->depth == waiter->depth &&
           memcmp(change->frame + 1, waiter->frame + 1, sizeof change->frame - sizeof *change->frame) == 0;
}

void watch_explain(void) {
    for (int i = 0; i < WORDS; i++) {
        const struct word *word = &watched[i];
        for (unsigned age = 1; age <= word->changes && age <= CHANGES; age++) {
            const struct stack *change = &word->change[(word->changes - age) % CHANGES];
            // A call that waits for the lock that the same call took earlier has no other change to blame.
            if (i == WRITTEN || age == word->changes || !is_own_attempt(change, i)) {
                stacks_replace(i == WRITTEN ? "wrote" : "locked", *change);
                break;
            }
        }
    }
}

#else

void watch_set_up(void) {}

void watch_forget(void) {}

bool watch_has_words(void) {
    return false;
}

void watch_begin(void) {}

void watch_lock(const volatile void *address) {
    (void)address;
}

void watch_find_lock(void *context) {
    (void)context;
}

void watch_write(const volatile void *address) {
    (void)address;
}

void watch_explain(void) {}

#endif
