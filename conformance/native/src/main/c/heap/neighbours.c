#include "heap/neighbours.h"

#include "base/memory.h"
#include "protocol/history.h"

#include <unistd.h>

#define REGION_SIZE (FIXED_ADDRESS(1) - FIXED_ADDRESS(0))

// With 47 bits of address space, all regions are reserved at once, so that a run needs no system call. Another
// processor may have only 39.
#ifdef __x86_64__
enum { REGIONS = 4000, IS_RESERVED = true };
#else
enum { REGIONS = 20, IS_RESERVED = false };
#endif

enum { MAX_TAKEN = 1 << 16 };

// The pages that have been taken in the first region, each with how many regions have had those taken.
static struct column {
    struct range pages;
    int height;
} * columns;
static size_t column_count;

void neighbours_set_up(void) {
    columns = reserve(MAX_TAKEN * sizeof *columns);
    if (IS_RESERVED)
        reserve_at(NEIGHBOURS_ADDRESS, REGIONS * REGION_SIZE);
}

static int lowest_free_region(struct range pages) {
    int height = 0;
    for (const struct column *column = columns; column < columns + column_count; column++)
        if (column->pages.begin < pages.end && pages.begin < column->pages.end && column->height > height)
            height = column->height;
    return height;
}

void *neighbours_take(uintptr_t like, size_t size) {
    uintptr_t offset = like % REGION_SIZE, page = (uintptr_t)getpagesize();
    struct range pages = {offset / page * page, (offset + size + page - 1) / page * page};
    int region = lowest_free_region(pages);
    if (region == REGIONS || column_count == MAX_TAKEN)
        abandon_run("more objects are to be placed side by side than the driver has addresses for");

    struct column *column = columns;
    while (column < columns + column_count && (column->pages.begin != pages.begin || column->pages.end != pages.end))
        column++;
    column_count += column == columns + column_count;
    *column = (struct column){pages, region + 1};

    uintptr_t base = NEIGHBOURS_ADDRESS + (uintptr_t)region * REGION_SIZE;
    if (!IS_RESERVED && (uintptr_t)reserve_at(base + pages.begin, pages.end - pages.begin) != base + pages.begin)
        abandon_run("the address beside an object is taken");
    return (void *)(base + offset);
}

bool neighbours_hold(uintptr_t address) {
    return address - NEIGHBOURS_ADDRESS < REGIONS * REGION_SIZE;
}
