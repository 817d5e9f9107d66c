#include "hooks.h"

#include "accesses.h"
#include "code.h"
#include "data_races.h"
#include "names.h"
#include "stepper.h"
#include "threads.h"

static _Thread_local uintptr_t last_caller;

uintptr_t hooks_last_caller(void) {
    return last_caller;
}

static void reach(const volatile void *address, size_t size, bool writes, uintptr_t code) {
    last_caller = code;
    threads_in_hook();
    stepper_hook(code, address);
    accesses_note(writes ? WRITE : READ, address, size);
}

void hooks_plain(const volatile void *address, size_t size, bool writes, uintptr_t code) {
    if (!code_is_instrumented(code))
        return;
    reach(address, size, writes, code);
    data_races_access(address, size, writes, code);
}

#define PLAIN(name, size, writes)                                                                                      \
    void __tsan_##name(const void *address) {                                                                          \
        hooks_plain(address, size, writes, CALLER);                                                                    \
    }

#define PLAIN_OF_SIZE(prefix, size)                                                                                    \
    PLAIN(prefix##read##size, size, false)                                                                             \
    PLAIN(prefix##write##size, size, true)                                                                             \
    PLAIN(prefix##read_write##size, size, true)                                                                        \
    PLAIN(prefix##volatile_read##size, size, false)                                                                    \
    PLAIN(prefix##volatile_write##size, size, true)

#define PLAIN_OF_EACH_SIZE(prefix)                                                                                     \
    PLAIN_OF_SIZE(prefix, 1)                                                                                           \
    PLAIN_OF_SIZE(prefix, 2) PLAIN_OF_SIZE(prefix, 4) PLAIN_OF_SIZE(prefix, 8) PLAIN_OF_SIZE(prefix, 16)

PLAIN_OF_EACH_SIZE()
PLAIN_OF_EACH_SIZE(unaligned_)
PLAIN(vptr_read, sizeof(void *), false)

void __tsan_vptr_update(void *const *pointer, const void *value) {
    hooks_plain(pointer, sizeof *pointer, *pointer != value, CALLER);
}

void __tsan_read_range(const void *address, size_t size) {
    hooks_plain(address, size, false, CALLER);
}

void __tsan_write_range(const void *address, size_t size) {
    hooks_plain(address, size, true, CALLER);
}

// The compiler leaves ranges to these functions, or in newer versions to their twins. The checked forms in libc do the
// work.
void *__memmove_chk(void *to, const void *from, size_t size, size_t room);
void *__memset_chk(void *to, int byte, size_t size, size_t room);

// A call out of the runtime is one step, and so could never tear a struct property. This stops half way through one.
static void *copy(char *to, const char *from, size_t size) {
    size_t half = 0;
    if (names_is_struct(to) || names_is_struct(from)) {
        __memmove_chk(to, from, half = size / 2, SIZE_MAX);
        threads_in_copy();
        accesses_note(WRITE, to, size);
        accesses_note(READ, from, size);
    }
    __memmove_chk(to + half, from + half, size - half, SIZE_MAX);
    return to;
}

#define COPY(name)                                                                                                     \
    void *name(void *to, const void *from, size_t size) {                                                              \
        hooks_plain(from, size, false, CALLER);                                                                        \
        hooks_plain(to, size, true, CALLER);                                                                           \
        return copy(to, from, size);                                                                                   \
    }

#define FILL(name)                                                                                                     \
    void *name(void *to, int byte, size_t size) {                                                                      \
        hooks_plain(to, size, true, CALLER);                                                                           \
        return __memset_chk(to, byte, size, SIZE_MAX);                                                                 \
    }

COPY(memcpy)
COPY(memmove)
COPY(__tsan_memcpy)
COPY(__tsan_memmove)
FILL(memset)
FILL(__tsan_memset)

// One thread runs at a time, and none is stopped in the driver, so an ordinary access here is atomic.

// The bits above these are hints for lock elision.
enum { ORDER_BITS = 7 };

static void atomic(const volatile void *address, size_t size, enum action action, int order, uintptr_t code) {
    reach(address, size, action != ACTION_READ, code);
    order_atomic(address, action, order & ORDER_BITS, code);
}

#define UPDATE(bits, type, name, result)                                                                               \
    type __tsan_atomic##bits##_##name(volatile type *address, type value, int order) {                                 \
        atomic(address, sizeof value, ACTION_UPDATE, order, CALLER);                                                   \
        type old = *address;                                                                                           \
        *address = (type)(result);                                                                                     \
        return old;                                                                                                    \
    }

#define ATOMICS(bits, type)                                                                                            \
    type __tsan_atomic##bits##_load(const volatile type *address, int order) {                                         \
        atomic(address, sizeof(type), ACTION_READ, order, CALLER);                                                     \
        return *address;                                                                                               \
    }                                                                                                                  \
    void __tsan_atomic##bits##_store(volatile type *address, type value, int order) {                                  \
        atomic(address, sizeof value, ACTION_WRITE, order, CALLER);                                                    \
        *address = value;                                                                                              \
    }                                                                                                                  \
    UPDATE(bits, type, exchange, value)                                                                                \
    UPDATE(bits, type, fetch_add, old + value)                                                                         \
    UPDATE(bits, type, fetch_sub, old - value)                                                                         \
    UPDATE(bits, type, fetch_and, (old & value))                                                                       \
    UPDATE(bits, type, fetch_or, old | value)                                                                          \
    UPDATE(bits, type, fetch_xor, old ^ value)                                                                         \
    UPDATE(bits, type, fetch_nand, ~(old & value))                                                                     \
    static bool swap##bits(volatile type *address, type *expected, type value, int order, int failure_order,           \
                           uintptr_t code) {                                                                           \
        reach(address, sizeof value, true, code);                                                                      \
        bool found = *address == *expected;                                                                            \
        order_atomic(address, found ? ACTION_UPDATE : ACTION_READ, (found ? order : failure_order) & ORDER_BITS,       \
                     code);                                                                                            \
        *expected = *address;                                                                                          \
        if (found)                                                                                                     \
            *address = value;                                                                                          \
        return found;                                                                                                  \
    }                                                                                                                  \
    int __tsan_atomic##bits##_compare_exchange_strong(volatile type *address, type *expected, type value, int order,   \
                                                      int failure_order) {                                             \
        return swap##bits(address, expected, value, order, failure_order, CALLER);                                     \
    }                                                                                                                  \
    int __tsan_atomic##bits##_compare_exchange_weak(volatile type *address, type *expected, type value, int order,     \
                                                    int failure_order) {                                               \
        return swap##bits(address, expected, value, order, failure_order, CALLER);                                     \
    }                                                                                                                  \
    type __tsan_atomic##bits##_compare_exchange_val(volatile type *address, type expected, type value, int order,      \
                                                    int failure_order) {                                               \
        swap##bits(address, &expected, value, order, failure_order, CALLER);                                           \
        return expected;                                                                                               \
    }

ATOMICS(8, uint8_t)
ATOMICS(16, uint16_t)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)
#ifdef __SIZEOF_INT128__
ATOMICS(128, __uint128_t)
#endif

void __tsan_atomic_thread_fence(int order) {
    order_fence(order & ORDER_BITS);
}

// With these two annotations, code says what its assembly orders.
void __tsan_acquire(const void *address) {
    order_atomic(address, ACTION_READ, __ATOMIC_ACQUIRE, CALLER);
}

void __tsan_release(const void *address) {
    order_atomic(address, ACTION_UPDATE, __ATOMIC_RELEASE, CALLER);
}

#define IGNORED(name)                                                                                                  \
    void __tsan_##name(void) {}

IGNORED(init)
IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(atomic_signal_fence)
IGNORED(ignore_thread_begin)
IGNORED(ignore_thread_end)
