#include "runtime/self_test.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "runtime/classes.h"
#include "runtime/services.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int deallocs;
static id last_dealloc, last_moved;
static bool objects_are_blocks = true;
static _Alignas(16) void *slot[ARCCHECK_SLOT_SIZE / sizeof(void *)], *other_slot[COUNT_OF(slot)];

// The part in progress, in words for a person.
static char trace[512];

static void count_dealloc(id object) {
    deallocs++;
    last_dealloc = object;
}

static void note_move(id from, id to) {
    (void)from;
    last_moved = to;
}

static void ignore_class(void *class) {
    (void)class;
}

static void ignore_message(enum arccheck_message message, id object) {
    (void)message, (void)object;
}

static void ignore_warning(enum arccheck_warning warning) {
    (void)warning;
}

static void expect(bool holds, const char *what) {
    if (!holds)
        fail("%s failed a first check, which is far likelier a slip in its adapter than a defect: %s. It was %s",
             adapter.name, what, trace);
}

static void *with_garbage(void **storage) {
    for (size_t i = 0; i < COUNT_OF(slot); i++)
        storage[i] = services.poison;
    return storage;
}

static void retain(id object) {
    expect(adapter.retain(object) == object, "retain did not return its argument");
    adapter.release(object);
}

static void associate(id object) {
    adapter.associate(object, &deallocs, object, ARCCHECK_ASSIGN);
    expect(adapter.associated(object, &deallocs) == object, "an association did not give its value back");
}

static void autorelease(id object) {
    void *pool = adapter.pool_push();
    adapter.autorelease(adapter.retain(object));
    adapter.pool_pop(pool);
}

static bool is_stored(id result, id object) {
    return result == object || adapter.deviations & ARCCHECK_SILENT_WEAK_STORES;
}

static void load_weak(id object) {
    expect(is_stored(adapter.weak_init(with_garbage(slot), object), object),
           "weak_init did not return its value. If the runtime's does not, declare ARCCHECK_SILENT_WEAK_STORES");
    expect(adapter.weak_load(slot) == object, "a weak reference to a new object did not load it");
    adapter.release(object);
    expect(deallocs == 0, "weak_load did not give a new reference");
    adapter.weak_destroy(slot);
}

static void load_weak_autoreleased(id object) {
    void *pool = adapter.pool_push();
    adapter.weak_init(with_garbage(slot), object);
    adapter.weak_load_autoreleased(slot);
    adapter.weak_destroy(slot);
    adapter.pool_pop(pool);
}

static void copy_weak(id object) {
    adapter.weak_init(with_garbage(slot), object);
    adapter.weak_copy(with_garbage(other_slot), slot);
    adapter.weak_destroy(other_slot);
    adapter.weak_destroy(slot);
}

static void store_weak(id object) {
    adapter.weak_init(with_garbage(slot), NULL);
    expect(is_stored(adapter.weak_store(slot, object), object),
           "weak_store did not return its value. If the runtime's does not, declare ARCCHECK_SILENT_WEAK_STORES");
    adapter.weak_destroy(slot);
}

static void use_property(id owner) {
    id value = classes_allocate(0, NULL, NULL);
    void *pool = adapter.pool_push();
    adapter.set_property(owner, value, ARCCHECK_RETAIN);
    expect(*adapter.ivar(owner, ARCCHECK_STRONG_IVAR) == value, "set_property did not store into the strong ivar");
    expect(adapter.get_property(owner, true) == value, "get_property did not give the strong ivar's value");
    adapter.pool_pop(pool);
    adapter.store_strong(adapter.ivar(owner, ARCCHECK_STRONG_IVAR), NULL);
    adapter.release(value);
    deallocs = 0;
}

static void copy_block(id unused) {
    static _Alignas(16) char frame[ARCCHECK_FRAME_SIZE];
    (void)unused;
    id block = adapter.block_copy(adapter.stack_block(frame, NULL, ARCCHECK_OBJECT_FIELD));
    expect(block && block == last_moved, "a block's copy helper did not call arccheck_moved");
    adapter.block_release(block);
    expect(block == last_dealloc, "a block's dispose helper did not call arccheck_dealloc");
    deallocs = 0;
}

static void count_nil(id unused) {
    (void)unused;
    adapter.release(adapter.retain(NULL));
}

static void end_thread(id unused) {
    (void)unused;
    adapter.exit_thread();
}

// Each is done between the allocation of an object and its release.
static const struct part {
    void (*steps)(id);
    const char *trace, *hint;
} parts[] = {
    {NULL, "", ""},
    {retain, "retain a; release a; ", ""},
    {associate, "setAssociated a k a assign; getAssociated a k; ", ""},
    {autorelease, "push p; retain a; autorelease a; pop p; ", ""},
    {load_weak, "initWeak w a; loadWeakRetained w; release a; destroyWeak w; ", ""},
    {load_weak_autoreleased, "push p; initWeak w a; loadWeak w; destroyWeak w; pop p; ", ""},
    {copy_weak, "initWeak w a; copyWeak x w; destroyWeak x; destroyWeak w; ", ""},
    {store_weak, "initWeak w nil; storeWeak w a; destroyWeak w; ", ""},
    {use_property, "alloc b; push p; setProperty a b retain; getProperty a retain; pop p; release b; ", ""},
    {copy_block, "stackBlock b nil; blockCopy b; blockRelease b; ", ""},
    {count_nil, "retain nil; release nil; ",
     "\nIf the runtime does not allow null there, declare ARCCHECK_NO_NIL_COUNTS"},
    // This comes last, so that a run starts with no pool page.
    {end_thread, "exitThread; ", ""},
};

// Shared with a process that tries the parts out.
static struct {
    size_t current;
    bool is_left_out[COUNT_OF(parts)];
} * tried;

static bool applies(void (*steps)(id), unsigned traits) {
    bool takes_weak = adapter.weak_init && !(traits & (ARCCHECK_REFUSES_WEAK | ARCCHECK_REFUSES_LOAD));
    return steps == associate                          ? adapter.associate && !(traits & ARCCHECK_FORBIDS_ASSOCIATIONS)
           : steps == autorelease                      ? adapter.pool_push != NULL
           : steps == load_weak || steps == store_weak ? takes_weak
           : steps == load_weak_autoreleased           ? takes_weak && adapter.weak_load_autoreleased
           : steps == copy_weak                        ? takes_weak && adapter.weak_copy
           : steps == use_property                     ? traits == ARCCHECK_IVARS && adapter.get_property
           : steps == copy_block                       ? traits == 0 && adapter.stack_block
           : steps == count_nil                        ? traits == 0 && !(adapter.deviations & ARCCHECK_NO_NIL_COUNTS)
           : steps == end_thread                       ? traits == 0 && adapter.exit_thread
                                                       : true;
}

static void describe(const struct part *part, unsigned traits) {
    int length = snprintf(trace, sizeof trace, "running this trace:\nalloc a");
    for (unsigned trait = 1; trait <= traits; trait *= 2)
        if (traits & trait)
            length += snprintf(trace + length, sizeof trace - (size_t)length, " %s", program_trait_word(trait));
    snprintf(trace + length, sizeof trace - (size_t)length, "; %srelease a%s", part->trace, part->hint);
}

static void release_and_collect(id object) {
    adapter.release(object);
    if (adapter.collect)
        adapter.collect();
}

static void check(const struct part *part, unsigned traits) {
    describe(part, traits);
    // The first allocation may set the class up, and so allocate more than the object.
    id first = part->steps ? NULL : classes_allocate(traits, NULL, NULL);
    if (first)
        release_and_collect(first);

    deallocs = 0;
    long objects = services.live_objects();
    id object = classes_allocate(traits, NULL, NULL);
    expect(object != NULL, "no object could be allocated");
    objects_are_blocks &= !adapter.retain_if_live && services.live_objects() > objects;
    if (part->steps)
        part->steps(object);
    expect(deallocs == 0, "an object was deallocated while it was still owned");
    release_and_collect(object);
    expect(deallocs == 1,
           "releasing a new object did not run its dealloc method once, with a call of arccheck_dealloc");
    expect(last_dealloc == object, "arccheck_dealloc was given another pointer than the one that allocate returned");
    expect(!objects_are_blocks || part->steps || services.live_objects() == objects,
           "disposing of an object did not free its memory");
}

static void check_all(void) {
    for (tried->current = 0; tried->current < COUNT_OF(parts); tried->current++)
        for (unsigned traits = 0; traits < TRAIT_SETS && !tried->is_left_out[tried->current]; traits++)
            if (classes_exist(traits) && applies(parts[tried->current].steps, traits))
                check(&parts[tried->current], traits);
}

static bool passes_in_a_copy(void) {
    enum { LIMIT_SECONDS = 5 };
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        alarm(LIMIT_SECONDS);
        check_all();
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child)
        fail("cannot fork");
    return tried->current == COUNT_OF(parts);
}

void self_test_run(void) {
    static const struct observer counter = {count_dealloc, ignore_class, ignore_message, ignore_warning, note_move};
    observer = &counter;
    set_up_step = trace;
    tried = reserve_shared(sizeof *tried);
    while (adapter_is_built_in && !passes_in_a_copy())
        tried->is_left_out[tried->current] = true;
    check_all();
}

bool self_test_can_count_objects(void) {
    return objects_are_blocks;
}

bool self_test_can_release(void) {
    return !tried->is_left_out[1];
}
