#include "heap/leaks.h"

#include "base/listeners.h"
#include "base/memory.h"
#include "protocol/history.h"
#include "protocol/program.h"

// A table that doubles keeps one block, and a cache or a set of stripes fills up. Only a leak grows this many times in
// a row. A program too big for that within the other two limits gets no verdict on its bookkeeping.
enum { REPETITIONS = 2048, MOST_CALLS = 1 << 25, MOST_BYTES = 1 << 28 };

// If the runtime fails after so many repetitions, each of which left more behind, the leak is the likely cause.
enum { TELLING_REPETITIONS = 16 };

// Most schedules of a race leave the same blocks behind, and it is enough to repeat one of them.
static struct {
    size_t count;
    struct heap_census residue[64];
} * harmless;

void leaks_set_up(void) {
    harmless = reserve_shared(sizeof *harmless);
}

void leaks_forget(void) {
    harmless->count = 0;
}

static bool is_known_harmless(struct heap_census residue) {
    for (const struct heap_census *known = harmless->residue; known < harmless->residue + harmless->count; known++)
        if (known->blocks == residue.blocks && known->bytes == residue.bytes)
            return true;
    return false;
}

static bool keeps_growing(void (*repeat)(void)) {
    long least = 0;
    for (int i = 0; i < REPETITIONS; i++) {
        long before = heap_census().blocks;
        listeners.moment(MOMENT_REPEATS, NULL, (uintptr_t)i);
        repeat();
        long growth = heap_census().blocks - before;
        if (growth <= 0 || heap_footprint() > MOST_BYTES)
            return false;
        if (i == 0 || growth < least)
            least = growth;
        if (i >= TELLING_REPETITIONS)
            history_census(0, least);
    }
    return true;
}

void leaks_look_for(struct heap_census before, void (*repeat)(void)) {
    struct heap_census residue = heap_census();
    if (residue.blocks <= before.blocks || program->calls > MOST_CALLS / REPETITIONS || is_known_harmless(residue) ||
        keeps_growing(repeat))
        return;
    history_census(0, 0);
    if (harmless->count < COUNT_OF(harmless->residue))
        harmless->residue[harmless->count++] = residue;
}
