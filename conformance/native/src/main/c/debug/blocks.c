#include "debug/blocks.h"

#include "base/memory.h"
#include "debug/stacks.h"
#include "heap/heap.h"

#include <string.h>

enum { MAX_BLOCKS = 1 << 14, MAX_LEAKS = 8 };

static struct block_record {
    uintptr_t begin, size, poison;
    struct stack allocated, freed;
    bool is_freed;
} * records;
static size_t count;
static bool stopped;

void blocks_set_up(void) {
    records = reserve(MAX_BLOCKS * sizeof *records);
}

void blocks_allocated(const volatile void *block, size_t size) {
    if (stopped || count == MAX_BLOCKS)
        return;

    struct stack stack = stacks_take();
    records[count++] = (struct block_record){.begin = (uintptr_t)block, .size = size, .allocated = stack};
}

static struct block_record *latest_at(uintptr_t address) {
    for (size_t i = count; i-- > 0;)
        if (address - records[i].begin < records[i].size ||
            (records[i].poison && address - (records[i].poison - POISON_REACH) < 2 * POISON_REACH))
            return &records[i];
    return NULL;
}

void blocks_freed(const volatile void *block, uintptr_t poison) {
    struct block_record *record = latest_at((uintptr_t)block);
    if (record) {
        record->is_freed = true;
        record->poison = poison;
        record->freed = stopped ? record->freed : stacks_take();
    }
}

void blocks_explain(uintptr_t address) {
    const struct block_record *record = latest_at(address);
    if (record && record->is_freed) {
        stacks_keep("allocated", record->allocated);
        stacks_keep("freed", record->freed);
    }
}

void blocks_restart(void) {
    count = 0;
}

void blocks_stop(void) {
    stopped = true;
}

void blocks_explain_leaks(void) {
    const struct stack *shown[MAX_LEAKS];
    size_t places = 0;
    for (size_t i = 0; i < count && places < MAX_LEAKS; i++) {
        bool is_new = !records[i].is_freed;
        for (size_t j = 0; is_new && j < places; j++)
            is_new = memcmp(shown[j]->frame, records[i].allocated.frame, sizeof shown[j]->frame) != 0;
        if (is_new)
            stacks_keep("leaked", *(shown[places++] = &records[i].allocated));
    }
}
