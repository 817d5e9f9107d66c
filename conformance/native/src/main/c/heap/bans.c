#include "heap/bans.h"

#include "base/libc.h"
#include "base/listeners.h"
#include "base/memory.h"
#include "protocol/history.h"

enum { UNIT = 16, PAGE = 4096, INDEX_SIZE = 1 << 22, MAX_PAGES = INDEX_SIZE / 2 };

// The pages that have had a ban, packed so that a reset has few of its own to restore. The first is not used.
static struct page {
    uintptr_t number;
    uint8_t ban[PAGE / UNIT];
} * pages;
static uint32_t page_count = 1;

// Finds them by their numbers, with linear probing.
static uint32_t *index_cells;

void bans_set_up(void) {
    pages = reserve(MAX_PAGES * sizeof *pages);
    index_cells = reserve(INDEX_SIZE * sizeof *index_cells);
}

static uint32_t *cell_of(uintptr_t number) {
    // Objects that are placed side by side differ only in their high bits.
    size_t i = (number + (number / INDEX_SIZE) * 33) % INDEX_SIZE;
    while (index_cells[i] && pages[index_cells[i]].number != number)
        i = (i + 4099) % INDEX_SIZE;
    return &index_cells[i];
}

void bans_set(const void *address, size_t size, enum ban ban) {
    for (uintptr_t at = (uintptr_t)address, end = at + size, next; at < end; at = next) {
        next = (at / PAGE + 1) * PAGE < end ? (at / PAGE + 1) * PAGE : end;
        uint32_t *cell = cell_of(at / PAGE);
        if (!*cell && ban != BAN_NONE && page_count < MAX_PAGES)
            pages[ *cell = page_count++].number = at / PAGE;
        if (*cell)
            libc_fill(&pages[*cell].ban[at % PAGE / UNIT], ban, (next - at) / UNIT);
    }
}

void bans_check(uintptr_t address, uintptr_t code) {
    enum ban ban = pages[*cell_of(address / PAGE)].ban[address % PAGE / UNIT];
    if (ban == BAN_NONE)
        return;
    listeners.moment(MOMENT_FAILED, (void *)address, 0);
    if (ban == BAN_OUTSIDE)
        end_run(OUT_OF_BOUNDS, code, "the bytes just before a block of memory were accessed");
    end_run(USED_AFTER_FREE, code,
            ban == BAN_SLOT ? "a weak slot was accessed after it had gone out of scope" : "freed memory was accessed");
}
