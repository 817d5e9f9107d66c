#include "reset/pages.h"

#include "base/libc.h"
#include "base/memory.h"
#include "thread/fibers.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// To make a page hot costs about as much as to compare it so many times. Past MAX_HOT pages, a fork is cheaper.
enum { PAGE = 4096, IDLE_RUNS = 64, MAX_HOT = 2048, MAX_REGIONS = 4096, MAPS_SIZE = 1 << 20 };

static struct {
    struct region {
        struct range range;
        int protection;
    } region[MAX_REGIONS];
    size_t regions, hot_count;
    struct hot {
        char *page, *copy;
        int protection;
        int idle_runs; // negative if it must never be protected
    } hot[MAX_HOT];
    char maps[MAPS_SIZE];
    _Alignas(PAGE) char copies[MAX_HOT][PAGE];
} * state;

static uintptr_t page_of(uintptr_t address) {
    return address & -(uintptr_t)PAGE;
}

static void heat(uintptr_t page, int protection, int idle_runs) {
    struct hot *hot = &state->hot[state->hot_count++];
    *hot = (struct hot){(char *)page, hot->copy, protection, idle_runs};
    libc_move(hot->copy, hot->page, PAGE);
}

static void cool(struct hot *hot) {
    struct hot cold = *hot;
    mprotect(cold.page, PAGE, cold.protection & ~PROT_WRITE);
    *hot = state->hot[--state->hot_count];
    state->hot[state->hot_count] = cold;
}

static void pin(struct range range) {
    for (uintptr_t page = page_of(range.begin); page < range.end; page += PAGE)
        heat(page, PROT_READ | PROT_WRITE, -1);
}

// Leaves out the ranges from `left_out` up to an empty one.
static void add_region(struct range range, int protection, const struct range *left_out) {
    if (range.begin >= range.end)
        return;
    if (left_out->end == 0) {
        if (state->regions == MAX_REGIONS)
            fail("the runtime has too many mappings");
        state->region[state->regions++] = (struct region){range, protection};
        return;
    }
    uintptr_t begin = page_of(left_out->begin), end = page_of(left_out->end + PAGE - 1);
    add_region((struct range){range.begin, range.end < begin ? range.end : begin}, protection, left_out + 1);
    add_region((struct range){range.begin > end ? range.begin : end, range.end}, protection, left_out + 1);
}

// The kernel writes a thread's rseq area whenever it likes, and kills the process if it cannot.
static struct range rseq_area(void) {
    extern const ptrdiff_t __rseq_offset __attribute__((weak));
    enum { RSEQ_SIZE = 32 };
    uintptr_t begin = fibers_storage(0).begin + (&__rseq_offset ? (uintptr_t)__rseq_offset : 0);
    return (struct range){begin, begin + RSEQ_SIZE};
}

static void find_regions(void) {
    struct range left_out[MAX_KEPT + 1] = {rseq_area()};
    for (size_t i = 0; memory_kept()[i].end; i++)
        left_out[i + 1] = memory_kept()[i];

    int file = open("/proc/self/maps", O_RDONLY);
    for (ssize_t length = 0, more; (more = read(file, state->maps + length, (size_t)(MAPS_SIZE - 1 - length))) > 0;)
        length += more;
    close(file);
    for (char *rest = state->maps, *line; (line = strsep(&rest, "\n")) && line[0];) {
        void *begin, *end;
        char mode[5];
        if (sscanf(line, "%p-%p %4s", &begin, &end, mode) == 3 && mode[1] == 'w' && mode[3] == 'p' &&
            !strstr(line, "[stack]"))
            add_region((struct range){(uintptr_t)begin, (uintptr_t)end},
                       PROT_READ | PROT_WRITE | (mode[2] == 'x' ? PROT_EXEC : 0), left_out);
    }
    if (state->regions == 0)
        fail("cannot read /proc/self/maps");
}

void pages_freeze(void) {
    state = reserve_kept(sizeof *state);
    for (size_t i = 0; i < MAX_HOT; i++)
        state->hot[i].copy = state->copies[i];
    find_regions();
    pin(rseq_area());
    for (int number = 1; number <= MAX_THREADS; number++)
        pin(fibers_storage(number));
    for (const struct region *region = state->region; region < state->region + state->regions; region++)
        if (mprotect((void *)region->range.begin, region->range.end - region->range.begin,
                     region->protection & ~PROT_WRITE) != 0)
            fail("cannot protect the runtime's memory");
}

bool pages_handle_write(uintptr_t address) {
    for (size_t i = 0; state && state->hot_count < MAX_HOT && i < state->regions; i++) {
        const struct region *region = &state->region[i];
        if (region->range.begin <= address && address < region->range.end) {
            heat(page_of(address), region->protection, 0);
            return mprotect((void *)page_of(address), PAGE, region->protection) == 0;
        }
    }
    return false;
}

void pages_restore(void) {
    // Room has to be left for the next run, and for what the driver writes before it.
    bool is_crowded = state->hot_count > MAX_HOT / 4 * 3;
    for (size_t i = state->hot_count; i-- > 0;) {
        struct hot *hot = &state->hot[i];
        bool has_changed = memcmp(hot->page, hot->copy, PAGE) != 0;
        if (has_changed)
            libc_move(hot->page, hot->copy, PAGE);
        if (hot->idle_runs >= 0 && ((hot->idle_runs = has_changed ? 0 : hot->idle_runs + 1) == IDLE_RUNS || is_crowded))
            cool(hot);
    }
}
