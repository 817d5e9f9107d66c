#include "search/uses.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "search/order.h"
#include "thread/threads.h"

#include <stdio.h>

// For each name: when each thread last used the object, and last gave up a reference to it, by order_now.
static struct use { uint32_t latest, gave_up; } (*uses)[MAX_THREADS + 1];

void uses_set_up(void) {
    uses = reserve(MAX_STEPS * sizeof *uses);
}

static void use(size_t name, bool gives_up) {
    struct use *use = &uses[name][threads_current()];
    use->latest = order_now();
    if (gives_up)
        use->gave_up = use->latest;
}

void uses_note_call(const struct step *step) {
    const struct footprint *footprint = &footprints[step->operation];
    if (threads_current() == 0 || step->operation == OP_expect)
        return;
    // A hand-off may come straight back to the thread, and leave the count alone.
    for (size_t i = 0; footprint->operands[i]; i++)
        if (footprint->operands[i] == 'o' && step->operand[i])
            use(step->operand[i], footprint->subject_gain < 0 && !(footprint->marks & HANDS_OFF));
}

void uses_note_result(const struct step *step, id result) {
    if (threads_current() != 0 && result && (step->operation == OP_loadWeak || step->operation == OP_loadWeakRetained))
        use((size_t)(names_find(result) - objects), false);
}

static void report(uint32_t name, int other, uint32_t time) {
    char line[128];
    struct edge edge = {0};
    int length = snprintf(line, sizeof line, "unordered o%u %d", name, other);
    if (order_nearest_edge(other, time, &edge))
        snprintf(line + length, sizeof line - (size_t)length, " %s %s @ %s %s %s @ %s", edge.write.order,
                 edge.write.action, edge.write.suffices ? "suffices" : "lacks", edge.read.order, edge.read.action,
                 edge.read.suffices ? "suffices" : "lacks");
    history_aside(ASIDE_UNORDERED, edge.write.code, edge.read.code, line);
}

void uses_check(uint32_t name) {
    int self = threads_current();
    for (int other = 1; other <= MAX_THREADS; other++) {
        // After the join, a reference that a thread kept has been handed over, and only one that it gave up counts.
        uint32_t time = self == 0 ? uses[name][other].gave_up : uses[name][other].latest;
        if (other == self || time == 0 || !order_has_written(other, time))
            continue;
        bool is_ordered = order_covers(other, time);
        if (!is_ordered && (order_is_unfollowed(other, time) || order_is_unfollowed(self, time))) {
            history_gap("a dealloc may be ordered by assembly or by a library that is not instrumented, which the "
                        "driver cannot follow");
            continue;
        }
        history_aside(ASIDE_REMARK, 0, 0, "orderChecked");
        if (!is_ordered && !history_is_unordered())
            report(name, other, time);
    }
}
