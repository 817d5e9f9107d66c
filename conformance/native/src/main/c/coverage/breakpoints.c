#include "coverage/breakpoints.h"

#ifdef __x86_64__

#include "coverage/flow.h"
#include "coverage/functions.h"
#include "watch/code.h"
#include "watch/marks.h"
#include <sys/mman.h>
#include <ucontext.h>

enum { TRAP = 0xcc, PAGE = 4096 };

// One for each byte of code.
static struct status { uint8_t has_been_planted : 1, has_been_entered : 1; } * status;

void breakpoints_set_up(void) {
    flow_set_up();
    status = reserve_kept((code_size() + 1) * sizeof *status);
}

// The code is writable only for a moment, so a wild write to it still faults.
static void protect(struct range range, bool writable) {
    uintptr_t begin = range.begin & -(uintptr_t)PAGE;
    int protection = writable ? PROT_READ | PROT_WRITE : code_segment_at(range.begin)->protection;
    if (mprotect((void *)begin, range.end - begin, protection) != 0)
        fail("cannot change the protection of the runtime's code");
}

// A reset looks after a segment that the runtime can write to, and would undo what is done to it here.
static void plant(uintptr_t code) {
    struct status *here = &status[code_index(code)];
    if (!here->has_been_planted && !(code_segment_at(code)->protection & PROT_WRITE))
        *(volatile uint8_t *)code = TRAP;
    here->has_been_planted = true;
}

static void plant_at_start(struct range function) {
    plant(function.begin);
}

static void protect_all(bool writable) {
    for (const struct segment *segment = code_segments(); segment->range.end; segment++)
        if (!(segment->protection & PROT_WRITE))
            protect(segment->range, writable);
}

void breakpoints_plant(void) {
    protect_all(true);
    functions_for_each(plant_at_start);
    protect_all(false);
}

static void plant_at_block(uintptr_t code, const struct instruction *it) {
    (void)it;
    if (flow_begins_block(code))
        plant(code);
}

static void mark_block(uintptr_t code, struct range function) {
    struct instruction it;
    do {
        marks_add(code, MARK_RAN);
        it = x86_decode(code_bytes(code), code);
        code += it.length;
    } while (flow_goes_straight_on(&it) && code < function.end && !flow_begins_block(code));
}

bool breakpoints_handle(void *context) {
    greg_t *counter = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    uintptr_t code = (uintptr_t)*counter - 1;
    if (!code_is_runtime(code) || *(const volatile uint8_t *)code != TRAP || *code_bytes(code) == TRAP ||
        !status[code_index(code)].has_been_planted)
        return false;

    struct range function = functions_at(code);
    struct status *start = &status[code_index(function.begin)];
    protect(function, true);
    if (!start->has_been_entered) {
        start->has_been_entered = true;
        flow_read(function);
        flow_for_each(function, plant_at_block);
    }
    *(volatile uint8_t *)code = *code_bytes(code);
    protect(function, false);
    mark_block(code, function);
    *counter = (greg_t)code;
    return true;
}

#else

void breakpoints_set_up(void) {}

void breakpoints_plant(void) {}

bool breakpoints_handle(void *context) {
    (void)context;
    return false;
}

#endif
