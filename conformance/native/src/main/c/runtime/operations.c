#include "runtime/operations.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "protocol/history.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/services.h"

static const struct result nothing;
static struct pool *innermost_pools[MAX_THREADS + 1];

static struct result object(id object) {
    return (struct result){.kind = OBJECT, .object = object};
}

static struct result word(const char *word) {
    return (struct result){.kind = WORD, .word = word};
}

static struct result number(uintptr_t number) {
    return (struct result){.kind = NUMBER, .number = number};
}

static struct result truth(bool answer) {
    return word(answer ? "true" : "false");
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
    for (size_t i = 0; slot->state == SLOT_GONE && i < COUNT_OF(slot->storage); i++)
        if (slot->storage[i] != services.poison) {
            listeners.moment(MOMENT_CORRUPTED, &slot->storage[i], 0);
            end_run(USED_AFTER_FREE, 0, "a weak slot was written to after it had gone out of scope");
        }
}

void operations_verify_slots(void) {
    for (uint32_t name = 0; name < program->names; name++)
        verify_slot(&slots[name]);
}

static id *variable(uint32_t name) {
    return &variables[name];
}

static id *slot(uint32_t name) {
    return slots[name].storage;
}

static void poison_slot(struct slot *slot) {
    accesses_note(WRITE, slot, sizeof *slot);
    slot->last_bits = slot->storage[0];
    for (size_t i = 0; i < COUNT_OF(slot->storage); i++)
        slot->storage[i] = services.poison;
}

// A slot that is about to be initialized may hold anything.
static void open_slot(uint32_t name) {
    verify_slot(&slots[name]);
    poison_slot(&slots[name]);
    slots[name].state = SLOT_INITIALIZED;
    services.ban(slot(name), ARCCHECK_SLOT_SIZE, BAN_NONE);
}

static void drop_slot(uint32_t name) {
    poison_slot(&slots[name]);
    slots[name].state = SLOT_GONE;
    services.ban(slot(name), ARCCHECK_SLOT_SIZE, BAN_SLOT);
}

static id peek(uint32_t name) {
    return load(slots[name].state == SLOT_GONE ? &slots[name].last_bits : slot(name));
}

void operations_abandon_slots(void) {
    for (const struct step *step = program->clean_up.begin; step < program->clean_up.end; step++)
        if (step->operation == OP_destroyWeak)
            slots[step->operand[0]].in_clean_up = true;
    for (uint32_t name = 0; name < program->names; name++)
        if (slots[name].state == SLOT_INITIALIZED && !slots[name].in_clean_up)
            drop_slot(name);
}

static struct result push(struct pool *pool) {
    void *token = adapter.pool_push();
    int thread = services.current_thread();
    *pool = (struct pool){token, innermost_pools[thread], true, thread};
    innermost_pools[thread] = pool;
    return word(adapter.objc4 && token == (void *)1 ? "placeholder" : "token");
}

static void close_pools_inside(const struct pool *outer) {
    for (struct pool **pool = &innermost_pools[services.current_thread()]; *pool && *pool != outer;
         *pool = (*pool)->outer)
        (*pool)->open = false;
}

void operations_close_pools(void) {
    close_pools_inside(NULL);
}

static void pop(const struct pool *pool) {
    struct pool popped = *pool;
    adapter.pool_pop(popped.token);
    // A misuse pops one that is closed already.
    if (popped.open)
        close_pools_inside(popped.outer);
}

static void set_ivar(id owner, enum arccheck_ivar ivar, id value) {
    id *storage = adapter.ivar(owner, ivar);
    if (ivar == ARCCHECK_STRONG_IVAR)
        adapter.store_strong(storage, value);
    else if (ivar == ARCCHECK_WEAK_IVAR)
        adapter.weak_store(storage, value);
    else
        store(storage, value);
}

static id get_ivar(id owner, enum arccheck_ivar ivar) {
    id *storage = adapter.ivar(owner, ivar);
    return ivar == ARCCHECK_WEAK_IVAR ? adapter.weak_load(storage) : load(storage);
}

static const void *key(uint32_t name) {
    return name ? &keys[name] : NULL;
}

static void set_struct(struct words *property, id value) {
    struct words own;
    for (size_t i = 0; i < COUNT_OF(own.word); i++)
        own.word[i] = value;
    adapter.set_struct(property, &own, sizeof own);
}

static struct result get_struct(const struct words *property) {
    struct words own;
    adapter.get_struct(&own, property, sizeof own);
    for (size_t i = 1; i < COUNT_OF(own.word); i++)
        if (own.word[i] != own.word[0])
            return (struct result){.kind = TORN, .object = own.word[0], .other = own.word[i]};
    return object(own.word[0]);
}

static void *frame(uint32_t name) {
    services.ban(frames[name].guard, sizeof frames[name].guard, BAN_OUTSIDE);
    return frames[name].bytes;
}

// A literal refers to a __block variable by its place on the stack, wherever it has gone since.
static id stack_block(uint32_t name, uint32_t captured) {
    enum operation kind = objects[captured].made_by;
    if (kind == OP_byref)
        return adapter.stack_block(frame(name), frame(captured), ARCCHECK_BYREF_FIELD);
    bool is_block = kind == OP_stackBlock || kind == OP_globalBlock;
    return adapter.stack_block(frame(name), value(captured), is_block ? ARCCHECK_BLOCK_FIELD : ARCCHECK_OBJECT_FIELD);
}

static void release(uint32_t name) {
    if (objects[name].made_by == OP_byref)
        adapter.end_scope(frame(name));
    else
        adapter.release(value(name));
}

static void make(const struct step *step, id made) {
    uint32_t name = step->operand[0];
    objects[name].made_by = step->operation;
    if (!made || (names_find(made)->id == made && !names_find(made)->dead))
        end_run(USED_AFTER_FREE, 0, "a new object is nil, or has the address of one that is alive");
    names_bind(name, made);
    if (adapter.objc4)
        history_add("placed %s", names_spell_address(made));
}

static void go_to_count(struct object *object, uint64_t count) {
    if (count > (uint64_t)object->held)
        adapter.retain_many(object->id, count - (uint64_t)object->held);
    else if (count < (uint64_t)object->held)
        adapter.release_many(object->id, (uint64_t)object->held - count);
    object->held = (long)count;
}

static void preset(struct object *object, uint64_t count, bool from_above) {
    if (from_above)
        go_to_count(object, adapter.count_limit && 2 * count > adapter.count_limit ? count : 2 * count);
    go_to_count(object, count);
}

// The returning call is put off until the accepting one, so that the adapter can make both as a compiler would.
static id return_in_pair(const struct step *step, id object) {
    if (footprints[step->operation].marks & HANDS_OFF)
        return object;
    return adapter.paired_return(object, step[-1].operation == OP_retainAutoreleaseReturnValue,
                                 step->operation == OP_retainAutoreleasedReturnValue);
}

static struct result call_runtime(const struct step *step) {
    uint32_t a = step->operand[0], b = step->operand[1], c = step->operand[2], d = step->operand[3];
    if (step->is_paired && adapter.marked_return && footprints[step->operation].marks & HANDS_OFF)
        return object(adapter.marked_return(value(a), step->operation == OP_retainAutoreleaseReturnValue));
    if (step->is_paired && adapter.paired_return && !adapter.marked_return)
        return object(return_in_pair(step, value(a)));
    switch (step->operation) {
        PLAIN_CALLS
    case OP_alloc: make(step, classes_allocate(step->traits, classes_of(step), NULL)); break;
    case OP_allocBeside: make(step, classes_allocate(step->traits, classes_of(step), value(b))); break;
    case OP_tagged: make(step, adapter.tagged(a)); break;
    case OP_literal:
    case OP_classObject: make(step, classes_of(step)); break;
    case OP_setClass: adapter.set_class(value(a), classes_of(step)); break;
    case OP_expect: return word(objects[a].dead ? "dead" : "live");

    case OP_release: release(a); break;
    case OP_presetCount: preset(&objects[a], step->count, false); break;
    case OP_presetCountFromAbove: preset(&objects[a], step->count, true); break;

    case OP_peekWeak: return object(peek(a));
    case OP_overwriteWeak: store(slot(a), value(b)); break;

    case OP_push: return push(&pools[a]);
    case OP_pop: pop(&pools[a]); break;
    case OP_exitThread: adapter.exit_thread(), operations_close_pools(); break;

    case OP_loadStrong: return object(load(variable(a)));
    case OP_setIvar: set_ivar(value(a), b, value(c)); break;
    case OP_getIvar: return object(get_ivar(value(a), b));

    case OP_getProperty: return object(adapter.get_property(value(a), b == ARCCHECK_RETAIN || b == ARCCHECK_COPY));
    case OP_setStruct: set_struct(&structs[a], value(b)); break;
    case OP_getStruct: return get_struct(&structs[a]);

    case OP_stackBlock: make(step, stack_block(a, b)); break;
    case OP_globalBlock: make(step, adapter.global_block(frame(a))); break;
    case OP_byref: make(step, adapter.byref(frame(a))); break;
    case OP_releaseLoaded: break; // played as a release
    }
    return nothing;
}

struct result operation_perform(const struct step *step) {
    const struct footprint *footprint = &footprints[step->operation];
    uint32_t subject = step->operand[0];
    if (footprint->marks & OPENS_SLOT)
        open_slot(subject);
    objects[subject].held += footprint->subject_gain;

    struct result result = call_runtime(step);
    if (step->operation == OP_tryRetain && result.word[0] == 'f')
        objects[subject].held--;
    int gain = footprint->result_gain[footprint->marks & TAKES_IVAR ? step->operand[1] : 0];
    if (gain)
        names_find(result.object)->held += gain;
    if (footprint->marks & CLOSES_SLOT)
        drop_slot(subject);
    if (footprint->marks & MOVES && adapter.deviations & ARCCHECK_MOVES_END_SOURCE)
        drop_slot(step->operand[1]);
    return footprint->marks & STORES_WEAK && adapter.deviations & ARCCHECK_SILENT_WEAK_STORES ? nothing : result;
}

bool operation_applies(const struct step *step) {
    uint32_t name = step->operand[0];
    switch (footprints[step->operation].operands[0]) {
    case 'w': return slots[name].state == SLOT_INITIALIZED;
    case 'p': return pools[name].open && pools[name].thread == 0;
    case 'o': return objects[name].id && !objects[name].dead;
    default: return true;
    }
}
