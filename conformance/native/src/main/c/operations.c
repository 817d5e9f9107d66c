#include "operations.h"

#include "accesses.h"
#include "classes.h"
#include "heap.h"
#include "history.h"
#include "names.h"
#include "threads.h"

static const struct result nothing;
static _Thread_local struct pool *innermost_pool;

static struct result object(id object) {
    return (struct result){.is_object = true, .object = object};
}

static struct result word(const char *word) {
    return (struct result){.word = word};
}

static id load(const id *storage) {
    accesses_note(READ, storage, sizeof *storage);
    return *storage;
}

static void store(id *storage, id value) {
    accesses_note(WRITE, storage, sizeof *storage);
    *storage = value;
}

static id value(uint32_t name) {
    return load(&objects[name].id);
}

static void verify_slot(const struct slot *slot) {
    if (slot->state == SLOT_GONE && slot->storage != heap_poison())
        end_run(USED_AFTER_FREE, 0, "a weak slot was written to after it had gone out of scope");
}

void operations_verify_slots(const struct program *program) {
    for (uint32_t name = 0; name < program->names; name++)
        verify_slot(&slots[name]);
}

static id *slot(uint32_t name) {
    return &slots[name].storage;
}

// A slot that is about to be initialized may hold anything.
static void open_slot(uint32_t name) {
    verify_slot(&slots[name]);
    accesses_note(WRITE, &slots[name], sizeof *slots);
    slots[name] = (struct slot){.storage = heap_poison(), .state = SLOT_INITIALIZED};
}

static void drop_slot(uint32_t name) {
    accesses_note(WRITE, &slots[name], sizeof *slots);
    slots[name] = (struct slot){.storage = heap_poison(), .state = SLOT_GONE};
}

void operations_abandon_slots(const struct program *program) {
    for (const struct step *step = program->clean_up.begin; step < program->clean_up.end; step++)
        if (step->operation == OP_destroyWeak)
            slots[step->operand[0]].in_clean_up = true;
    for (uint32_t name = 0; name < program->names; name++)
        if (slots[name].state == SLOT_INITIALIZED && !slots[name].in_clean_up)
            drop_slot(name);
}

static void push(struct pool *pool) {
    void *token = rt.objc_autoreleasePoolPush();
    *pool = (struct pool){token, innermost_pool, true, threads_current()};
    innermost_pool = pool;
}

static void pop(struct pool *pool) {
    struct pool *outer = pool->outer;
    rt.objc_autoreleasePoolPop(pool->token);
    for (; innermost_pool && innermost_pool != outer; innermost_pool = innermost_pool->outer)
        innermost_pool->open = false;
}

static void set_ivar(id owner, enum ivar ivar, id value) {
    id *storage = classes_ivar(owner, ivar);
    if (ivar == IVAR_STRONG)
        rt.objc_storeStrong(storage, value);
    else if (ivar == IVAR_WEAK)
        rt.objc_storeWeak(storage, value);
    else
        store(storage, value);
}

static id get_ivar(id owner, enum ivar ivar) {
    id *storage = classes_ivar(owner, ivar);
    return ivar == IVAR_WEAK ? rt.objc_loadWeakRetained(storage) : load(storage);
}

static const void *key(uint32_t name) {
    return name ? &keys[name] : NULL;
}

static struct result call_runtime(const struct step *step) {
    uint32_t a = step->operand[0], b = step->operand[1], c = step->operand[2], d = step->operand[3];
    switch (step->operation) {
    case OP_alloc: names_bind(a, classes_allocate(b)); break;
    case OP_tagged: names_bind(a, adapter->tagged(a)); break;
    case OP_retain: return object(rt.objc_retain(value(a)));
    case OP_release: rt.objc_release(value(a)); break;
    case OP_expect: return word(objects[a].dead ? "dead" : "live");

    case OP_initWeak: return object(rt.objc_initWeak(slot(a), value(b)));
    case OP_storeWeak: return object(rt.objc_storeWeak(slot(a), value(b)));
    case OP_initWeakOrNil: return object(rt.objc_initWeakOrNil(slot(a), value(b)));
    case OP_storeWeakOrNil: return object(rt.objc_storeWeakOrNil(slot(a), value(b)));
    case OP_loadWeak: return object(rt.objc_loadWeak(slot(a)));
    case OP_loadWeakRetained: return object(rt.objc_loadWeakRetained(slot(a)));
    case OP_copyWeak: rt.objc_copyWeak(slot(a), slot(b)); break;
    case OP_moveWeak: rt.objc_moveWeak(slot(a), slot(b)); break;
    case OP_destroyWeak: rt.objc_destroyWeak(slot(a)); break;

    case OP_push: push(&pools[a]); return word("token");
    case OP_pop: pop(&pools[a]); break;
    case OP_autorelease: return object(rt.objc_autorelease(value(a)));
    case OP_retainAutorelease: return object(rt.objc_retainAutorelease(value(a)));

    case OP_autoreleaseReturnValue: return object(rt.objc_autoreleaseReturnValue(value(a)));
    case OP_retainAutoreleaseReturnValue: return object(rt.objc_retainAutoreleaseReturnValue(value(a)));
    case OP_retainAutoreleasedReturnValue: return object(rt.objc_retainAutoreleasedReturnValue(value(a)));
    case OP_unsafeClaimAutoreleasedReturnValue: return object(rt.objc_unsafeClaimAutoreleasedReturnValue(value(a)));

    case OP_storeStrong: rt.objc_storeStrong(&variables[a], value(b)); break;
    case OP_loadStrong: return object(load(&variables[a]));
    case OP_setIvar: set_ivar(value(a), b, value(c)); break;
    case OP_getIvar: return object(get_ivar(value(a), b));

    case OP_setAssociated: rt.objc_setAssociatedObject(value(a), key(b), value(c), d); break;
    case OP_getAssociated: return object(rt.objc_getAssociatedObject(value(a), key(b)));
    case OP_removeAssociated: rt.objc_removeAssociatedObjects(value(a)); break;
    }
    return nothing;
}

struct result operation_perform(const struct step *step) {
    const struct footprint *footprint = &footprints[step->operation];
    uint32_t subject = step->operand[0];
    if (footprint->opens_slot)
        open_slot(subject);
    objects[subject].held += footprint->subject_gain;
    struct result result = call_runtime(step);
    int gain = footprint->result_gain[footprint->takes_ivar ? step->operand[1] : 0];
    if (gain)
        names_find(result.object)->held += gain;
    if (footprint->closes_slot)
        drop_slot(subject);
    return result;
}

bool operation_applies(const struct step *step) {
    uint32_t name = step->operand[0];
    char kind = footprints[step->operation].operands[0];
    if (kind == 'w')
        return slots[name].state == SLOT_INITIALIZED;
    if (kind == 'p')
        return pools[name].open && pools[name].thread == 0;
    return kind == 'v' || (objects[name].id && !objects[name].dead);
}
