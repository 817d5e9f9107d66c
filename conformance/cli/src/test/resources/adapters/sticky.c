// A runtime whose count sticks at RAW_LIMIT for a raw object, and at DESTRUCTOR_LIMIT for one with a destructor. 0 is
// no limit.
#include <arccheck.h>
#include <stdatomic.h>
#include <stdlib.h>

struct object {
    atomic_long count;
    unsigned traits;
};

static void *define_class(unsigned traits) {
    unsigned *class = malloc(sizeof *class);
    *class = traits;
    return class;
}

static void *allocate_instance(void *class) {
    struct object *object = malloc(sizeof *object);
    *object = (struct object){1, *(unsigned *)class};
    return object;
}

static void *allocate(void) {
    return allocate_instance(&(unsigned){0});
}

static void *retain(void *pointer) {
    struct object *object = pointer;
    long limit = object->traits & ARCCHECK_RAW          ? RAW_LIMIT
                 : object->traits & ARCCHECK_DESTRUCTOR ? DESTRUCTOR_LIMIT
                                                        : 0;
    if (object->count != limit || limit == 0)
        object->count++;
    return object;
}

static void release(void *pointer) {
    struct object *object = pointer;
    if (--object->count == 0) {
        arccheck_dealloc(object);
        if (object->traits & ARCCHECK_SUBCLASS)
            arccheck_sent(ARCCHECK_SENT_DESTRUCT_SUBCLASS, object);
        if (object->traits & ARCCHECK_DESTRUCTOR)
            arccheck_sent(ARCCHECK_SENT_DESTRUCT, object);
        free(object);
    }
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = retain;
    adapter->release = release;
    adapter->traits = ARCCHECK_RAW | ARCCHECK_DESTRUCTOR | ARCCHECK_SUBCLASS;
    adapter->define_class = define_class;
    adapter->allocate_instance = allocate_instance;
}
