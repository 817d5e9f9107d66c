// The literals and helpers that a compiler emits for blocks, laid out as clang's Block Implementation Specification
// says.
#include "objc.h"

enum { HAS_COPY_DISPOSE = 1 << 25, IS_GLOBAL = 1 << 28 };

struct block {
    void *isa;
    int flags, reserved;
    void (*invoke)(void);
    const struct descriptor {
        unsigned long reserved, size;
        void (*copy)(struct block *to, struct block *from);
        void (*dispose)(struct block *);
    } * descriptor;
    void *captured;
    enum arccheck_field field;
};

struct byref {
    void *isa;
    struct byref *forwarding;
    int flags, size;
    void (*keep)(struct byref *to, struct byref *from);
    void (*dispose)(void *);
};

static void (*assign_field)(void *, const void *, int);
static void (*dispose_field)(const void *, int);
static void *stack_class, *global_class;

static void copy_helper(struct block *to, struct block *from) {
    arccheck_moved(from, to);
    assign_field(&to->captured, from->captured, from->field);
}

static void dispose_helper(struct block *block) {
    arccheck_dealloc(block);
    dispose_field(block->captured, block->field);
}

static const struct descriptor descriptor = {0, sizeof(struct block), copy_helper, dispose_helper};

static void *stack_block(void *frame, void *captured, enum arccheck_field field) {
    *(struct block *)frame =
        (struct block){stack_class, HAS_COPY_DISPOSE, 0, objc_do_nothing, &descriptor, captured, field};
    return frame;
}

static void *global_block(void *frame) {
    *(struct block *)frame = (struct block){global_class, IS_GLOBAL, 0, objc_do_nothing, &descriptor, NULL, 0};
    return frame;
}

static void keep_helper(struct byref *to, struct byref *from) {
    arccheck_moved(from, to);
}

static void *byref(void *frame) {
    *(struct byref *)frame =
        (struct byref){NULL, frame, HAS_COPY_DISPOSE, sizeof(struct byref), keep_helper, arccheck_dealloc};
    return frame;
}

static void end_scope(void *frame) {
    dispose_field(frame, ARCCHECK_BYREF_FIELD);
    if (((struct byref *)frame)->forwarding == frame)
        arccheck_dealloc(frame);
}

static void *captured(void *pointer) {
    struct block *block = pointer;
    return block->field == ARCCHECK_BYREF_FIELD ? ((struct byref *)block->captured)->forwarding : block->captured;
}

void objc_bind_blocks(struct arccheck_adapter *adapter) {
    if (!(stack_class = arccheck_find("_NSConcreteStackBlock")))
        return;
    BIND(global_class, "_NSConcreteGlobalBlock");
    BIND(assign_field, "_Block_object_assign");
    BIND(dispose_field, "_Block_object_dispose");
    BIND(adapter->block_copy, "_Block_copy");
    BIND(adapter->block_release, "_Block_release");
    BIND(adapter->retain_block, "objc_retainBlock");
    adapter->stack_block = stack_block;
    adapter->global_block = global_block;
    adapter->byref = byref;
    adapter->end_scope = end_scope;
    adapter->captured = captured;
}
