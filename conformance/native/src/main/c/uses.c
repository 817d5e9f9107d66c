#include "uses.h"

#include "history.h"
#include "order.h"
#include "threads.h"

static void use(struct object *object, bool gives_up) {
    struct use *use = &object->use[threads_current()];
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
            use(&objects[step->operand[i]], footprint->subject_gain < 0 && !(footprint->marks & HANDS_OFF));
}

void uses_note_result(const struct step *step, id result) {
    if (threads_current() != 0 && result && (step->operation == OP_loadWeak || step->operation == OP_loadWeakRetained))
        use(names_find(result), false);
}

void uses_check(const struct object *object) {
    int self = threads_current();
    for (int other = 1; other <= MAX_THREADS; other++) {
        // After the join, a reference that a thread kept has been handed over, and only one that it gave up counts.
        uint32_t time = self == 0 ? object->use[other].gave_up : object->use[other].latest;
        if (other == self || time == 0 || !order_has_written(other, time))
            continue;
        struct edge edge;
        history_order_checked();
        if (!order_covers(other, time))
            history_unordered((unsigned)(object - objects), other,
                              order_nearest_edge(other, time, &edge) ? &edge : NULL);
    }
}
