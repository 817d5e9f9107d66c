#include "accesses.h"

#include "history.h"

enum { MAX_ACCESSES = 1 << 20 };

struct accesses *accesses;

static bool logging;
static uint32_t during;

void accesses_set_up(void) {
    accesses = reserve_shared(sizeof *accesses + MAX_ACCESSES * sizeof(struct access));
}

void accesses_log(bool on, uint32_t new_during) {
    logging = on;
    during = new_during;
}

LEAVES_NO_REGISTERS void accesses_note(enum access_kind kind, const volatile void *address, size_t size) {
    if (!logging || size == 0)
        return;
    if (accesses->length == MAX_ACCESSES)
        abandon_run("the threads make too many accesses to trace");
    uintptr_t begin = (uintptr_t)address, end = begin + size < begin ? UINTPTR_MAX : begin + size;
    accesses->access[accesses->length++] = (struct access){begin, end, kind, during};
}

void accesses_note_unknown(void) {
    accesses_note(WRITE, NULL, SIZE_MAX);
    accesses_note(EVENT, NULL, SIZE_MAX);
}
