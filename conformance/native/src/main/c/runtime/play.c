#include "runtime/play.h"

#include "base/accesses.h"
#include "base/progress.h"
#include "protocol/history.h"
#include "runtime/callbacks.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/operations.h"
#include "runtime/services.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct result perform(const struct step *step, uint32_t done, uint32_t times) {
    progress->pulse++;
    progress->calls++;
    services.before_repetition(done, times);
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

// The results are the first, and the first that differs from it if any does.
struct repetitions {
    const struct step *step;
    uint32_t times;
    struct result first, other;
};

static void repeat(void *argument) {
    struct repetitions *all = argument;
    all->first = all->other = perform(all->step, 0, all->times);
    for (uint32_t i = 1; i < all->times && are_same(all->first, all->other); i++)
        all->other = perform(all->step, i, all->times);
}

// A thread's end may run deallocs that were put off, so with `collect` it belongs to the thread's last call.
static bool ends_thread(const struct step *step) {
    int thread = services.current_thread();
    return thread != 0 && adapter.collect && step == program->thread[thread].end - 1;
}

// Returns the object that it gave, if any.
static id call(const struct step *step, uint32_t times) {
    services.before_call();
    history_add(times == step->times ? "call %u" : "call %u x%u", step->number, times);

    struct repetitions all = {.step = step, .times = times};
    services.on_caller(repeat, &all);
    struct result first = all.first, other = all.other;
    services.after_call(step, &first);
    if (adapter.thread_end && ends_thread(step))
        services.unscheduled(adapter.thread_end);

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
    return first.object;
}

static void release_loaded(const struct step *step, id loaded) {
    uint32_t name = loaded ? (uint32_t)(names_find(loaded) - objects) : 0;
    if (name)
        call(&(struct step){.operation = OP_release, .number = step->number, .times = 1, .operand = {name}}, 1);
}

static void run_block(struct block block) {
    id last = NULL;
    for (const struct step *step = block.begin; step < block.end; step++) {
        if (step->is_hook) {
            struct block *hook = &objects[step->operand[0]].hook[step->operand[2]];
            accesses_note(WRITE, hook, sizeof *hook);
            *hook = (struct block){step + 1, step + 1 + step->operand[1]};
            step += step->operand[1];
        } else if (step->operation == OP_releaseLoaded) {
            release_loaded(step, last);
        } else {
            last = call(step, step->times);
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
    operations_abandon_slots();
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
    if (adapter.thread_start)
        services.unscheduled(adapter.thread_start);
    run_block(program->thread[number]);
    if (adapter.thread_end && !adapter.collect)
        services.unscheduled(adapter.thread_end);
}

bool play_prepare(void) {
    bool makes_classes = classes_prepare();
    callbacks_begin(run_block);
    return makes_classes;
}

void play(void) {
    names_reset();
    run_block(program->before);
    if (program->threads) {
        history_add("fork");
        services.run_threads(program->threads, run_thread);
        history_add("join");
    }
    run_block(program->after);
    clean_up();
    operations_verify_slots();
}
