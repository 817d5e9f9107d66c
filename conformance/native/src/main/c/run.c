#include "run.h"

#include "accesses.h"
#include "background.h"
#include "blocks.h"
#include "callbacks.h"
#include "child.h"
#include "classes.h"
#include "code.h"
#include "history.h"
#include "names.h"
#include "operations.h"
#include "order.h"
#include "self_test.h"
#include "stacks.h"
#include "uses.h"
#include "watch.h"

#include <inttypes.h>
#include <string.h>

// A table that doubles keeps one block, and a cache or a set of stripes fills up. Only a leak grows this many times in
// a row. A program too big for that within the other two limits gets no verdict on its bookkeeping.
enum { LEAK_REPETITIONS = 2048, LEAK_CALLS = 1 << 25, LEAK_BYTES = 1 << 28 };

static const struct program *program;
static const struct schedule *schedule;
static enum heap_mode mode;

static struct result perform(const struct step *step) {
    progress->pulse++;
    progress->calls++;
    threads_note_progress();
    return operation_perform(step);
}

static bool are_same(struct result one, struct result other) {
    return one.object == other.object && one.word == other.word && one.number == other.number;
}

// The next call reuses the buffer.
static const char *spell(struct result result) {
    static char digits[24];
    if (result.kind == NUMBER)
        snprintf(digits, sizeof digits, "%" PRIuPTR, result.number);
    return result.kind == NUMBER ? digits : result.kind == WORD ? result.word : names_spell(result.object);
}

static void call(const struct step *step, uint32_t times) {
    threads_before_call();
    history_add(times == step->times ? "call %u" : "call %u x%u", step->number, times);

    uses_note_call(step);
    struct result first = perform(step), other = first;
    uses_note_result(step, first.object);
    for (uint32_t i = 1; i < times && are_same(first, other); i++)
        other = perform(step);

    if (first.kind == TORN)
        other.object = first.other;

    callbacks_read_warnings();
    if (!are_same(first, other)) {
        char spelled[32];
        snprintf(spelled, sizeof spelled, "%s", spell(first));
        history_add("return %s/%s", spelled, spell(other));
    } else if (first.kind != NOTHING) {
        history_add("return %s", spell(first));
    } else {
        history_add("return");
    }
}

static void run_block(struct block block) {
    for (const struct step *step = block.begin; step < block.end; step++) {
        if (step->is_hook) {
            struct block *hook = &objects[step->operand[0]].hook[step->operand[2]];
            accesses_note(WRITE, hook, sizeof *hook);
            *hook = (struct block){step + 1, step + 1 + step->operand[1]};
            step += step->operand[1];
        } else {
            call(step, step->times);
        }
    }
}

static void release_all(const struct step *step) {
    const struct object *object = &objects[step->operand[0]];
    if (object->held > 1)
        call(step, (uint32_t)object->held - 1);
    if (object->held > 0 && !object->dead)
        call(step, 1);
}

static void clean_up(void) {
    for (uint32_t name = 0; name < program->names; name++)
        memset(objects[name].hook, 0, sizeof objects[name].hook);
    operations_abandon_slots(program);
    for (const struct step *step = program->clean_up.begin; step < program->clean_up.end; step++) {
        if (!operation_applies(step))
            continue;
        if (step->operation == OP_release)
            release_all(step);
        else
            call(step, 1);
    }
}

static void run_thread(int number) {
    run_block(program->thread[number]);
}

static void run_once(void) {
    names_reset(program);
    run_block(program->before);
    if (schedule) {
        history_add("fork");
        if (self_test_can_see_orders())
            order_begin();
        threads_run(program->threads, run_thread, schedule);
        history_add("join");
    }
    run_block(program->after);
    clean_up();
}

// The blocks that each further run of the program leaves behind, if it always leaves some.
static long leaked_blocks(void) {
    if (program->calls > LEAK_CALLS / LEAK_REPETITIONS)
        return 0;
    long least = 0;
    for (int i = 0; i < LEAK_REPETITIONS; i++) {
        long before = heap_live_blocks();
        // The first run also sets up what the runtime keeps for good, so a leak is explained by the second.
        if (i == 0)
            blocks_restart();
        run_once();
        blocks_stop();
        long growth = heap_live_blocks() - before;
        if (growth <= 0 || heap_footprint() > LEAK_BYTES)
            return 0;
        if (i == 0 || growth < least)
            least = growth;
    }
    return least;
}

static void in_child(void) {
    heap_begin(mode);
    heap_scatter(program->scatter);
    // What a runtime allocates for a new class is never freed, so that cannot be told from a leak.
    bool makes_classes = classes_prepare(program);
    callbacks_begin(run_block);
    blocks_restart();
    watch_begin();
    long objects_before = heap_live_objects(), blocks_before = heap_live_blocks();

    run_once();
    operations_verify_slots(program);
    heap_verify();
    if (schedule && schedule->records_preemptions && code_has_grown())
        history_gap("the runtime loads a library after it has been set up, and the driver does not step through that");
    if (!self_test_can_count_objects())
        return;
    long live_objects = heap_live_objects() - objects_before;
    history_census(live_objects, 0);
    history_end(COMPLETED, 0, "");

    // With addresses reused, a stale entry would be found again instead of piling up.
    if (mode == HEAP_POISON && !schedule && !makes_classes && live_objects == 0 && heap_live_blocks() > blocks_before)
        history_census(0, leaked_blocks());
    blocks_explain_leaks();
}

static void run_child(bool with_stacks) {
    *recording = (struct recording){0};
    accesses->length = 0;
    stacks_reset(with_stacks);
    child_run(in_child);
}

void run(const struct program *new_program, enum heap_mode new_mode, const struct schedule *new_schedule) {
    program = new_program;
    mode = new_mode;
    schedule = new_schedule;
    bool is_traced = schedule && (schedule->records_preemptions || schedule->watched);
    bool with_stacks = program->wants_stacks && !is_traced;
    if (with_stacks)
        watch_forget();
    run_child(with_stacks);
    if (with_stacks && history_outcome() != COMPLETED && watch_has_words())
        run_child(true);
    if (background_thread_exists()) {
        const char *reason = "the runtime starts a thread of its own, which the driver does not run";
        history_excuse(reason);
        if (schedule)
            history_gap(reason);
    }
}
