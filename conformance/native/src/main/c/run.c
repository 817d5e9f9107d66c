#include "run.h"

#include "accesses.h"
#include "background.h"
#include "child.h"
#include "classes.h"
#include "code.h"
#include "history.h"
#include "names.h"
#include "operations.h"
#include "order.h"
#include "self_test.h"
#include "uses.h"

// A table that doubles keeps one block, and a cache or a set of stripes fills up. Only a leak grows this many times in
// a row. A program too big for that within the other two limits gets no verdict on its bookkeeping.
enum { LEAK_REPETITIONS = 2048, LEAK_CALLS = 1 << 25, LEAK_BYTES = 1 << 28 };

static const struct program *program;
static const struct schedule *schedule;
static enum heap_mode mode;
static bool hooks_armed;

static struct result perform(const struct step *step) {
    progress->pulse++;
    progress->calls++;
    threads_note_progress();
    return operation_perform(step);
}

static void call(const struct step *step, uint32_t times) {
    threads_before_call();
    history_add(times == step->times ? "call %u" : "call %u x%u", step->number, times);

    uses_note_call(step);
    struct result first = perform(step);
    uses_note_result(step, first.object);
    id other = first.object;
    for (uint32_t i = 1; i < times; i++) {
        id next = perform(step).object;
        if (other == first.object)
            other = next;
    }

    if (other != first.object) {
        char spelled[32];
        snprintf(spelled, sizeof spelled, "%s", names_spell(first.object));
        history_add("return %s/%s", spelled, names_spell(other));
    } else if (first.is_object || first.word) {
        history_add("return %s", first.word ? first.word : names_spell(first.object));
    } else {
        history_add("return");
    }
}

static void run_block(struct block block) {
    for (const struct step *step = block.begin; step < block.end; step++) {
        if (step->is_hook) {
            struct block *hook = &objects[step->operand[0]].hook;
            accesses_note(WRITE, hook, sizeof *hook);
            *hook = (struct block){step + 1, step + 1 + step->operand[1]};
            step += step->operand[1];
        } else {
            call(step, step->times);
        }
    }
}

static void on_dealloc(id self) {
    struct object *object = names_find(self);
    progress->pulse++;
    history_add("enter %s", names_spell(self));
    accesses_note(WRITE, &object->dead, sizeof object->dead);
    if (object->dead)
        end_run(CRASHED, 0, "dealloc ran twice");
    object->dead = true;
    uses_check(object);
    threads_in_dealloc();
    accesses_note(READ, &object->hook, sizeof object->hook);
    if (hooks_armed)
        run_block(object->hook);
    history_add("leave %s", names_spell(self));
}

static void on_message(const char *selector, id self) {
    history_add("sent %s %s", selector, names_spell(self));
}

static void release_all(const struct step *step) {
    const struct object *object = &objects[step->operand[0]];
    if (object->held > 1)
        call(step, (uint32_t)object->held - 1);
    if (object->held > 0 && !object->dead)
        call(step, 1);
}

static void clean_up(void) {
    hooks_armed = false;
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
    hooks_armed = true;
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
        run_once();
        long growth = heap_live_blocks() - before;
        if (growth <= 0 || heap_footprint() > LEAK_BYTES)
            return 0;
        if (i == 0 || growth < least)
            least = growth;
    }
    return least;
}

static void in_child(void) {
    static const struct observer reporter = {on_dealloc, on_message};
    observer = &reporter;
    heap_begin(mode);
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
    if (mode == HEAP_POISON && !schedule && live_objects == 0 && heap_live_blocks() > blocks_before)
        history_census(0, leaked_blocks());
}

void run(const struct program *new_program, enum heap_mode new_mode, const struct schedule *new_schedule) {
    program = new_program;
    mode = new_mode;
    schedule = new_schedule;
    *recording = (struct recording){0};
    accesses->length = 0;
    child_run(in_child);
    if (background_thread_exists()) {
        const char *reason = "the runtime starts a thread of its own, which the driver does not run";
        history_excuse(reason);
        if (schedule)
            history_gap(reason);
    }
}
