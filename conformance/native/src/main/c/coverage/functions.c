#include "coverage/functions.h"

#ifdef __x86_64__

#include "watch/code.h"
#include "watch/x86_decode.h"
#include <string.h>

// The section .eh_frame_hdr, in the encodings that GNU's and LLVM's linkers write. Its entries are sorted.
struct table {
    uint8_t version_and_encodings[4];
    int32_t frames;
    uint32_t count;
    struct entry {
        int32_t function, description; // from the start of the table
    } entry[];
};

// The start of a frame description.
struct description {
    uint32_t length, common;
    int32_t function; // from this member
    uint32_t size;
};

static const struct table *table_of(const struct segment *segment) {
    const struct table *table = segment ? segment->library.unwind_table : NULL;
    return table && memcmp(table->version_and_encodings, "\x01\x1b\x03\x3b", 4) == 0 ? table : NULL;
}

// The procedure linkage table has a description too. It is no function, and objc4 reads its bytes.
static bool is_linkage(uintptr_t code) {
    enum { PUSH_OR_JUMP = 0xff };
    struct instruction first = x86_decode(code_bytes(code), code);
    if (x86_is_landing_mark(&first))
        first = x86_decode(code_bytes(code + first.length), code + first.length);
    return first.opcode == PUSH_OR_JUMP && first.operand.is_rip_relative && first.use == USE_READ &&
           first.flow != FLOW_INDIRECT_CALL;
}

static struct range function_of(const struct table *table, const struct entry *entry) {
    const struct description *description = (const void *)((const char *)table + entry->description);
    uintptr_t begin = (uintptr_t)table + (uintptr_t)(intptr_t)entry->function;
    const struct segment *segment = code_segment_at(begin);
    bool is_understood = (uintptr_t)&description->function + (uintptr_t)(intptr_t)description->function == begin &&
                         segment && begin + description->size <= segment->range.end;
    return is_understood && !is_linkage(begin) ? (struct range){begin, begin + description->size} : (struct range){0};
}

struct range functions_at(uintptr_t code) {
    const struct table *table = table_of(code_segment_at(code));
    if (!table || table->count == 0)
        return (struct range){0};
    size_t low = 0, high = table->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(table->entry[middle].function <= (intptr_t)(code - (uintptr_t)table) ? &low : &high) = middle;
    }
    struct range function = function_of(table, &table->entry[low]);
    return function.begin <= code && code < function.end ? function : (struct range){0};
}

void functions_for_each(void (*visit)(struct range)) {
    for (const struct segment *segment = code_segments(); segment->range.end; segment++) {
        const struct table *table = table_of(segment);
        for (size_t i = 0; table && i < table->count; i++) {
            struct range function = function_of(table, &table->entry[i]);
            if (function.begin < function.end && code_segment_at(function.begin) == segment)
                visit(function);
        }
    }
}

#endif
