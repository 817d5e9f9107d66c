#include "coverage/flow.h"

#ifdef __x86_64__

#include "watch/code.h"

// One for each byte of code. Ways in are counted up to two.
static struct facts { uint8_t is_read : 1, is_run_into : 1, is_jumped_to : 1, ways_in : 2; } * facts;

static struct facts *facts_at(uintptr_t code) {
    return &facts[code_index(code)];
}

void flow_set_up(void) {
    facts = reserve_kept((code_size() + 1) * sizeof *facts);
}

void flow_for_each(struct range function, void (*visit)(uintptr_t code, const struct instruction *)) {
    bool may_be_padding = false;
    for (uintptr_t code = function.begin; code < function.end;) {
        struct instruction it = x86_decode(code_bytes(code), code);
        if (it.flow == FLOW_UNSUPPORTED)
            return;
        if (!may_be_padding || !x86_is_nop(&it)) {
            visit(code, &it);
            may_be_padding = !flow_goes_straight_on(&it) && !flow_branches(&it);
        }
        code += it.length;
    }
}

static void add_way_in(uintptr_t code) {
    facts_at(code)->ways_in += facts_at(code)->ways_in < 2;
}

static void read_instruction(uintptr_t code, const struct instruction *it) {
    if (flow_goes_straight_on(it) || flow_branches(it)) {
        add_way_in(code + it->length);
        facts_at(code + it->length)->is_run_into = flow_goes_straight_on(it);
    }
    if (it->flow == FLOW_JUMP || flow_branches(it)) {
        add_way_in(it->target);
        facts_at(it->target)->is_jumped_to = true;
    }
}

void flow_read(struct range function) {
    if (facts_at(function.begin)->is_read)
        return;
    *facts_at(function.begin) = (struct facts){.is_read = true, .is_jumped_to = true, .ways_in = 2};
    flow_for_each(function, read_instruction);
}

bool flow_begins_block(uintptr_t code) {
    return facts_at(code)->is_jumped_to || !facts_at(code)->is_run_into;
}

bool flow_has_one_way_in(uintptr_t code) {
    return facts_at(code)->ways_in == 1;
}

#endif
