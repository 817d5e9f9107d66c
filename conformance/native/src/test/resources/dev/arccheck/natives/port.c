// An adapter with a small runtime inside it, which behaves on one thread as objc4-779.1 does. -DFAULT plants a
// difference that only the objc4 level can see.
#include <arccheck.h>
#include <stdlib.h>

static const enum {
    NONE,
    COUNTS_ONE_SHORT,
    DRAINS_OLDEST_FIRST,
    HAS_NO_PLACEHOLDER,
    NEVER_HANDS_OFF,
    IS_SILENT_ON_OVERRELEASE,
    IS_SILENT_ON_WEAK_ERROR,
    DESTROY_CLEARS_SLOT,
    LOAD_BYPASSES_OVERRIDE,
    STORE_SKIPS_INITIALIZE,
    NEVER_ABORTS,
} fault = FAULT;

enum { OVERRIDES = ARCCHECK_CUSTOM | ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD };

struct class {
    unsigned traits;
    bool initialized;
};

struct referrer {
    struct referrer *next;
    void **slot;
};

typedef struct object {
    struct class *class;
    uintptr_t count;
    bool deallocating;
    struct referrer *referrers;
} object;

static void *define_class(unsigned traits) {
    struct class *class = malloc(sizeof *class);
    *class = (struct class){traits, !(traits & ARCCHECK_UNINITIALIZED)};
    return class;
}

static void *allocate_instance(void *class) {
    object *self = malloc(sizeof *self);
    *self = (object){.class = class, .count = 1};
    return self;
}

static void *allocate(void) {
    static struct class root = {.initialized = true};
    return allocate_instance(&root);
}

static struct class *initialized(struct class *class) {
    if (!class->initialized) {
        class->initialized = true;
        arccheck_initialize(class);
    }
    return class;
}

static void set_class(void *self, void *class) {
    ((object *)self)->class = initialized(class);
}

static object *receiver(object *self) {
    initialized(self->class);
    return self;
}

static object *send(enum arccheck_message message, object *self) {
    if (receiver(self)->class->traits & OVERRIDES)
        arccheck_sent(message, self);
    return self;
}

// Counts

static void *retain(void *self) {
    if (self)
        send(ARCCHECK_SENT_RETAIN, self)->count++;
    return self;
}

static void dealloc(object *self) {
    self->deallocating = true;
    arccheck_dealloc(self);
    if (self->class->traits & ARCCHECK_SUBCLASS)
        arccheck_sent(ARCCHECK_SENT_DESTRUCT_SUBCLASS, self);
    if (self->class->traits & ARCCHECK_DESTRUCTOR)
        arccheck_sent(ARCCHECK_SENT_DESTRUCT, self);
    for (struct referrer *referrer; (referrer = self->referrers); free(referrer)) {
        self->referrers = referrer->next;
        if (*referrer->slot == self)
            *referrer->slot = NULL;
        else if (*referrer->slot && fault != IS_SILENT_ON_WEAK_ERROR)
            arccheck_warned(ARCCHECK_WEAK_ERROR);
    }
    free(self);
}

static void release(void *value) {
    object *self = value;
    if (!self)
        return;
    if (send(ARCCHECK_SENT_RELEASE, self)->count > 1)
        self->count--;
    else if (!self->deallocating)
        dealloc(self);
    else if (fault != IS_SILENT_ON_OVERRELEASE)
        arccheck_warned(ARCCHECK_OVERRELEASE);
}

static uintptr_t retain_count(void *self) {
    return receiver(self)->count - (fault == COUNTS_ONE_SHORT);
}

static bool is_deallocating(void *self) {
    return receiver(self)->deallocating;
}

static bool try_retain(void *self) {
    return !is_deallocating(self) && ++((object *)self)->count;
}

// Weak references

static void unregister(void **slot) {
    object *self = *slot;
    if (!self || !self->referrers)
        return;
    struct referrer **link = &self->referrers;
    while (*link && (*link)->slot != slot)
        link = &(*link)->next;
    struct referrer *referrer = *link;
    if (referrer)
        *link = referrer->next;
    else
        arccheck_warned(ARCCHECK_WEAK_ERROR);
    free(referrer);
}

static void *store(void **slot, object *self, bool has_old, bool refusal_is_fatal) {
    if (self && fault != STORE_SKIPS_INITIALIZE)
        receiver(self);
    if (has_old)
        unregister(slot);
    if (self && self->class->traits & OVERRIDES)
        arccheck_sent(ARCCHECK_SENT_ALLOWS_WEAK_REFERENCE, self);
    if (self && (self->deallocating || self->class->traits & ARCCHECK_REFUSES_WEAK)) {
        if (refusal_is_fatal && fault != NEVER_ABORTS)
            abort();
        self = NULL;
    }
    if (self) {
        struct referrer *referrer = malloc(sizeof *referrer);
        *referrer = (struct referrer){self->referrers, slot};
        self->referrers = referrer;
    }
    return *slot = self;
}

static void *weak_init(void *slot, void *value) {
    return store(slot, value, false, true);
}

static void *weak_store(void *slot, void *value) {
    return store(slot, value, true, true);
}

static void *weak_init_or_nil(void *slot, void *value) {
    return store(slot, value, false, false);
}

static void *weak_store_or_nil(void *slot, void *value) {
    return store(slot, value, true, false);
}

static void *weak_load(void *slot) {
    object *self = *(object **)slot;
    if (self && fault != LOAD_BYPASSES_OVERRIDE)
        send(ARCCHECK_SENT_RETAIN_WEAK_REFERENCE, self);
    return self && !(self->class->traits & ARCCHECK_REFUSES_LOAD) && try_retain(self) ? self : NULL;
}

static void weak_destroy(void *slot) {
    unregister(slot);
    if (fault == DESTROY_CLEARS_SLOT)
        *(void **)slot = NULL;
}

static void weak_copy(void *new_slot, void *slot) {
    void *value = weak_load(slot);
    weak_init(new_slot, value);
    release(value);
}

static void weak_move(void *new_slot, void *slot) {
    weak_copy(new_slot, slot);
    unregister(slot);
    *(void **)slot = NULL;
}

// Pools. A null cell is a boundary, and a token is a cell's position plus 2.

static void **cells;
static size_t cell_count, capacity;
static bool placeholder;

static void add_cell(void *content) {
    if (cell_count + 2 > capacity)
        cells = realloc(cells, (capacity = 2 * capacity + 2) * sizeof *cells);
    if (placeholder)
        cells[cell_count++] = NULL;
    placeholder = false;
    cells[cell_count++] = content;
}

static void *pool_push(void) {
    if (!cells && !placeholder && fault != HAS_NO_PLACEHOLDER) {
        placeholder = true;
        return (void *)1;
    }
    add_cell(NULL);
    return (void *)(cell_count + 1);
}

static void pool_pop(void *token) {
    size_t boundary = token == (void *)1 ? 0 : (size_t)token - 2;
    if (boundary > 0 && (boundary >= cell_count || cells[boundary]))
        abort();
    placeholder = false;
    if (fault == DRAINS_OLDEST_FIRST && cell_count == boundary + 3) {
        void *newest = cells[boundary + 2];
        cells[boundary + 2] = cells[boundary + 1];
        cells[boundary + 1] = newest;
    }
    while (cell_count > boundary)
        release(cells[--cell_count]);
}

static void exit_thread(void) {
    pool_pop((void *)1);
    free(cells);
    cells = NULL;
    capacity = 0;
}

static void *autorelease(void *self) {
    if (self)
        add_cell(send(ARCCHECK_SENT_AUTORELEASE, self));
    return self;
}

static void *retain_autorelease(void *self) {
    return autorelease(retain(self));
}

static void *paired_return(void *self, bool callee_retains, bool caller_keeps) {
    (void)caller_keeps; // always, since there is no unsafe claim
    if (fault == NEVER_HANDS_OFF)
        return retain(callee_retains ? retain_autorelease(self) : autorelease(self));
    return callee_retains ? retain(self) : self;
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    *adapter = (struct arccheck_adapter){
        .objc4 = "779.1:x86_64",
        .allocate = allocate,
        .retain = retain,
        .release = release,
        .retain_count = retain_count,
        .try_retain = try_retain,
        .is_deallocating = is_deallocating,
        .traits = ARCCHECK_DESTRUCTOR | ARCCHECK_SUBCLASS | OVERRIDES | ARCCHECK_UNINITIALIZED,
        .define_class = define_class,
        .allocate_instance = allocate_instance,
        .set_class = set_class,
        .slots_hold_pointers = true,
        .weak_init = weak_init,
        .weak_store = weak_store,
        .weak_init_or_nil = weak_init_or_nil,
        .weak_store_or_nil = weak_store_or_nil,
        .weak_load = weak_load,
        .weak_destroy = weak_destroy,
        .weak_copy = weak_copy,
        .weak_move = weak_move,
        .pool_push = pool_push,
        .pool_pop = pool_pop,
        .exit_thread = exit_thread,
        .autorelease = autorelease,
        .retain_autorelease = retain_autorelease,
        .autorelease_return_value = autorelease,
        .retain_autorelease_return_value = retain_autorelease,
        .retain_autoreleased_return_value = retain,
        .paired_return = paired_return,
    };
}
