#include "debug/stacks.h"

#include "protocol/channel.h"
#include "protocol/history.h"
#include "search/orders.h"
#include "thread/threads.h"
#include "watch/code.h"
#include "watch/symbols.h"

#include <inttypes.h>
#include <string.h>
#include <unwind.h>

// A dealloc can nest a thousand deep, and only the innermost frames are kept.
enum { MAX_UNWOUND = 200 };

static struct kept {
    size_t count;
    struct entry {
        const char *role;
        struct stack stack;
    } entry[64];
} * kept;

static _Thread_local int unwound;
static _Thread_local bool unwinding;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct stack *stack = argument;
    int was_interrupted;
    uintptr_t code = _Unwind_GetIPInfo(context, &was_interrupted);
    // A return address may belong to the next line.
    code -= !was_interrupted;
    if (code_is_runtime(code))
        stack->frame[stack->depth++] = code;
    return stack->depth == COUNT_OF(stack->frame) || ++unwound == MAX_UNWOUND ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct stack stacks_take(void) {
    struct stack stack = {.thread = threads_current()};
    if (!unwinding) {
        unwinding = true;
        unwound = 0;
        _Unwind_Backtrace(add_frame, &stack);
        unwinding = false;
    }
    return stack;
}

void stacks_set_up(void) {
    kept = reserve_shared(sizeof *kept);
}

void stacks_reset(void) {
    kept->count = 0;
}

bool stacks_is_unwinding(void) {
    return unwinding;
}

void stacks_keep(const char *role, struct stack stack) {
    if (kept->count < COUNT_OF(kept->entry))
        kept->entry[kept->count++] = (struct entry){role, stack};
}

static struct stack *find(const char *role, int thread) {
    for (struct entry *entry = kept->entry; entry < kept->entry + kept->count; entry++)
        if (strcmp(entry->role, role) == 0 && entry->stack.thread == thread)
            return &entry->stack;
    return NULL;
}

const struct stack *stacks_find(const char *role, int thread) {
    return find(role, thread);
}

void stacks_replace(const char *role, struct stack stack) {
    struct stack *earlier = find(role, stack.thread);
    if (earlier)
        *earlier = stack;
    else if (stack.depth > 0)
        stacks_keep(role, stack);
}

static void print_place(uintptr_t address) {
    const struct segment *segment = code_segment_at(address);
    if (segment && !strchr(segment->library.path, '\n'))
        channel_print("place %s 0x%" PRIxPTR " %s\n", symbols_name(address), address - segment->library.base,
                      segment->library.path);
}

void stacks_print(void) {
    history_each_place(print_place);
    orders_each_place(print_place);
    for (const struct entry *entry = kept->entry; entry < kept->entry + kept->count; entry++) {
        for (int i = 0; i < entry->stack.depth; i++)
            print_place(entry->stack.frame[i]);
        channel_print("stack %s %d", entry->role, entry->stack.thread);
        for (int i = 0; i < entry->stack.depth; i++)
            channel_print(" %s", symbols_name(entry->stack.frame[i]));
        channel_print("\n");
    }
}
