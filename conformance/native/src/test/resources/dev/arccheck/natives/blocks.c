// An adapter with objects and blocks that capture nothing. -DFAULT plants a defect.
#include <arccheck.h>
#include <stdlib.h>

static const enum { NONE, RETAIN_BLOCK_NEVER_MOVES, RETAIN_MOVES, SKIPS_DESTRUCTOR, READS_BEFORE_BLOCK } fault = FAULT;

struct object {
    long count;
    enum { HEAP, STACK, GLOBAL } place;
    unsigned traits;
};

static void *define_class(unsigned traits) {
    static unsigned classes[2] = {0, ARCCHECK_DESTRUCTOR};
    return &classes[traits != 0];
}

static void *allocate_instance(void *class) {
    struct object *object = malloc(sizeof *object);
    *object = (struct object){1, HEAP, *(unsigned *)class};
    return object;
}

static void *allocate(void) {
    return allocate_instance(define_class(0));
}

static void *plain_retain(void *pointer) {
    struct object *object = pointer;
    if (object && object->place == STACK && fault == READS_BEFORE_BLOCK)
        (void)((volatile long *)object)[-1];
    if (object && object->place == HEAP)
        object->count++;
    return object;
}

static void release(void *pointer) {
    struct object *object = pointer;
    if (!object || object->place != HEAP || --object->count > 0)
        return;
    object->count = 1 << 30;
    arccheck_dealloc(object);
    if (object->traits && fault != SKIPS_DESTRUCTOR)
        arccheck_sent(ARCCHECK_SENT_DESTRUCT, object);
    free(object);
}

static void *block_copy(void *pointer) {
    struct object *block = pointer;
    if (!block || block->place != STACK)
        return plain_retain(block);
    void *copy = allocate();
    arccheck_moved(block, copy);
    return copy;
}

static void *stack_block(void *frame, void *captured, enum arccheck_field field) {
    (void)captured, (void)field;
    *(struct object *)frame = (struct object){.place = STACK};
    return frame;
}

static void *global_block(void *frame) {
    *(struct object *)frame = (struct object){.place = GLOBAL};
    return frame;
}

static void *captured(void *block) {
    (void)block;
    return NULL;
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    *adapter = (struct arccheck_adapter){
        .allocate = allocate,
        .retain = fault == RETAIN_MOVES ? block_copy : plain_retain,
        .release = release,
        .traits = ARCCHECK_DESTRUCTOR | ARCCHECK_SUBCLASS,
        .define_class = define_class,
        .allocate_instance = allocate_instance,
        .stack_block = stack_block,
        .global_block = global_block,
        .byref = global_block,
        .end_scope = arccheck_dealloc,
        .captured = captured,
        .block_copy = block_copy,
        .block_release = release,
        .retain_block = fault == RETAIN_BLOCK_NEVER_MOVES ? plain_retain : block_copy,
    };
}
