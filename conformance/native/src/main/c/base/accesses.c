#include "base/accesses.h"

#include "base/memory.h"

struct accesses *accesses;

static bool logging;
static uint32_t mark;

void accesses_set_up(void) {
    accesses = reserve_shared(sizeof *accesses + MAX_ACCESSES * sizeof(struct access));
}

void accesses_log(bool on, uint32_t new_mark) {
    logging = on;
    mark = new_mark;
}

void accesses_note(enum access_kind kind, const volatile void *address, size_t size) {
    if (!logging || size == 0 || accesses->length == MAX_ACCESSES)
        return;
    uintptr_t begin = (uintptr_t)address, end = begin + size < begin ? UINTPTR_MAX : begin + size;
    accesses->access[accesses->length++] = (struct access){begin, end, kind, mark};
}

void accesses_note_unknown(void) {
    accesses_note(WRITE, NULL, SIZE_MAX);
    accesses_note(EVENT, NULL, SIZE_MAX);
}
