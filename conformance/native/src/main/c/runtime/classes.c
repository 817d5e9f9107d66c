#include "runtime/classes.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "runtime/services.h"

static void *classes[TRAIT_SETS];

// By the number of the step.
static void **prepared;

bool classes_exist(unsigned traits) {
    unsigned overrides = traits & (SINGLE_OVERRIDES | ARCCHECK_CUSTOM | ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD);
    return (traits & ~adapter.traits) == 0 && (!(traits & SINGLE_OVERRIDES) || __builtin_popcount(overrides) == 1);
}

void classes_define(void) {
    prepared = reserve((MAX_STEPS + 1) * sizeof *prepared);
    set_up_step = "defining a class";
    for (unsigned traits = 0; adapter.define_class && traits < TRAIT_SETS; traits++)
        if (classes_exist(traits) && !(classes[traits] = adapter.define_class(traits)))
            fail("the adapter's define_class gave null for the traits 0x%x", traits);
}

static bool takes_traits(const struct step *step) {
    return step->operation == OP_alloc || step->operation == OP_allocBeside || step->operation == OP_setClass;
}

static bool needs_own(const struct step *step) {
    return !step->is_hook && (step->operation == OP_literal || step->operation == OP_classObject ||
                              (takes_traits(step) && step->traits & ARCCHECK_UNINITIALIZED));
}

bool classes_prepare(void) {
    bool has_any = false;
    for (const struct step *step = program->before.begin; step < program->clean_up.begin; step++) {
        if (!needs_own(step))
            continue;
        has_any = true;
        prepared[step->number] = step->operation == OP_literal       ? adapter.literal()
                                 : step->operation == OP_classObject ? adapter.class_object()
                                                                     : adapter.define_class(step->traits);
    }
    return has_any;
}

void *classes_of(const struct step *step) {
    return needs_own(step) ? prepared[step->number] : classes[step->traits];
}

uint32_t classes_instance(const void *class) {
    for (const struct step *step = program->before.begin; step < program->clean_up.begin; step++)
        if (needs_own(step) && takes_traits(step) && prepared[step->number] == class)
            return step->operand[0];
    return 0;
}

id classes_allocate(unsigned traits, void *class, id neighbour) {
    static size_t block_size[TRAIT_SETS];
    size_t *usual_size = &block_size[traits % TRAIT_SETS];
    services.begin_object(*usual_size, neighbour);
    id object = traits == 0 ? adapter.allocate() : adapter.allocate_instance(class ? class : classes[traits]);
    *usual_size = services.end_object(object);
    return object;
}
