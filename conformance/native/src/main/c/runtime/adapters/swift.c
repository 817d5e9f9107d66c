// Swift's runtime: strong and weak references to a native class instance. The contract is that of the comments in its
// RefCount.h and WeakReference.h.
#include "built_in.h"

enum { OBJECT_SIZE = 16, ALIGNMENT_MASK = 7 };

static void *(*swift_allocObject)(const void *, size_t, size_t);
static void (*swift_deallocObject)(void *, size_t, size_t);
static void *(*swift_retain_n)(void *, uint32_t);
static void (*swift_release_n)(void *, uint32_t);

__attribute__((used)) static void deinit(void *self) {
    arccheck_dealloc(self);
    swift_deallocObject(self, OBJECT_SIZE, ALIGNMENT_MASK);
}

// Swift passes self in a register of its own.
__attribute__((visibility("hidden"))) void arccheck_swift_destroy(void);
#if defined(__ELF__) && defined(__x86_64__)
#define PASS_SELF "mov %r13, %rdi\n jmp deinit"
#elif defined(__ELF__) && defined(__aarch64__)
#define PASS_SELF "mov x0, x20\n b deinit"
#endif
#ifdef PASS_SELF
__asm__(".pushsection .text\n.balign 4\narccheck_swift_destroy:\n" PASS_SELF "\n.popsection");

// As much of a class's metadata as reference counting reads. An object points at `kind`.
static const struct {
    const void *layout;
    void (*destroy)(void);
    const void *value_witnesses;
    uintptr_t kind;
    const void *superclass;
    uint32_t flags, address_point, instance_size;
    uint16_t alignment_mask;
} metadata = {.destroy = arccheck_swift_destroy, .instance_size = OBJECT_SIZE, .alignment_mask = ALIGNMENT_MASK};
#endif

static void *allocate(void) {
#ifdef PASS_SELF
    return swift_allocObject(&metadata.kind, OBJECT_SIZE, ALIGNMENT_MASK);
#else
    arccheck_refuse("arccheck knows Swift's calling convention and class layout only for Linux on x86-64 and arm64");
#endif
}

// These two are for the few references that a compiler merges. Near 2^29 at once, they take a side table's address for
// a count.
enum { MOST_AT_ONCE = 1 << 26 };

static void retain_many(void *object, uint64_t times) {
    for (; times > MOST_AT_ONCE; times -= MOST_AT_ONCE)
        swift_retain_n(object, MOST_AT_ONCE);
    swift_retain_n(object, (uint32_t)times);
}

static void release_many(void *object, uint64_t times) {
    for (; times > MOST_AT_ONCE; times -= MOST_AT_ONCE)
        swift_release_n(object, MOST_AT_ONCE);
    swift_release_n(object, (uint32_t)times);
}

void swift_describe(struct arccheck_adapter *adapter) {
    adapter->deviations = ARCCHECK_SILENT_WEAK_STORES | ARCCHECK_NO_RACING_SLOT_WRITES | ARCCHECK_MOVES_END_SOURCE |
                          ARCCHECK_SLOTS_NEED_DESTROY;
    REQUIRE(swift_allocObject);
    REQUIRE(swift_deallocObject);
    adapter->allocate = allocate;
    BIND(adapter->retain, "swift_retain");
    BIND(adapter->release, "swift_release");

    // The first weak reference moves the counts to a side table. In either place, one retain past this limit aborts.
    adapter->count_limit = 1 << 30;
    REQUIRE(swift_retain_n);
    REQUIRE(swift_release_n);
    adapter->retain_many = retain_many;
    adapter->release_many = release_many;

    BIND(adapter->weak_init, "swift_weakInit");
    BIND(adapter->weak_store, "swift_weakAssign");
    BIND(adapter->weak_load, "swift_weakLoadStrong");
    BIND(adapter->weak_destroy, "swift_weakDestroy");
    BIND(adapter->weak_copy, "swift_weakCopyInit");
    BIND(adapter->weak_move, "swift_weakTakeInit");
}
