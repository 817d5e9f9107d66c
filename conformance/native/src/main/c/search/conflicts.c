#include "search/conflicts.h"

#include <string.h>

void touched_clear(struct touched *touched) {
    for (size_t kind = 0; kind < COUNT_OF(touched->by); kind++)
        touched->by[kind].count = 0;
}

static size_t first_ending_after(const struct ranges *ranges, uintptr_t address) {
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->range[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void touched_add(struct touched *touched, const struct access *access) {
    struct ranges *ranges = &touched->by[access->kind];
    // With no room left, one range stands for all addresses.
    bool is_full = ranges->count == COUNT_OF(ranges->range);
    struct range merged = is_full ? (struct range){0, UINTPTR_MAX} : (struct range){access->begin, access->end};

    size_t first = first_ending_after(ranges, merged.begin), after = first;
    if (first < ranges->count && ranges->range[first].begin <= merged.begin && merged.end <= ranges->range[first].end)
        return;
    for (; after < ranges->count && ranges->range[after].begin < merged.end; after++) {
        if (ranges->range[after].begin < merged.begin)
            merged.begin = ranges->range[after].begin;
        if (ranges->range[after].end > merged.end)
            merged.end = ranges->range[after].end;
    }
    memmove(&ranges->range[first + 1], &ranges->range[after], (ranges->count - after) * sizeof merged);
    ranges->range[first] = merged;
    ranges->count = ranges->count + 1 - (after - first);
}

static bool overlaps(const struct ranges *ranges, const struct access *access) {
    size_t first = first_ending_after(ranges, access->begin);
    return first < ranges->count && ranges->range[first].begin < access->end;
}

enum conflict touched_conflict(const struct touched *touched, const struct access *begin, const struct access *end) {
    enum conflict conflict = NO_CONFLICT;
    for (const struct access *access = begin; access < end; access++) {
        if (access->kind == WRITE && (overlaps(&touched->by[READ], access) || overlaps(&touched->by[WRITE], access)))
            return CHANGES_PATH;
        if (overlaps(&touched->by[access->kind == EVENT ? EVENT : WRITE], access))
            conflict = CHANGES_ORDER;
    }
    return conflict;
}
