// What a runtime calls for an atomic operation: the hooks of a build with -fsanitize=thread, and in any build the
// functions of libatomic, whose definitions these come before. One thread runs at a time, and none is stopped in the
// driver, so an ordinary access here is atomic.
#include "base/libc.h"
#include "base/listeners.h"

#include <string.h>

// The bits above these are hints for lock elision.
enum { ORDER_BITS = 7 };

static void atomic(const volatile void *address, size_t size, enum action action, int order, uintptr_t code) {
    struct touch touch = {address, size, action, code};
    listeners.reach(&touch);
    listeners.order(&touch, order & ORDER_BITS);
    listeners.moment(action == ACTION_UPDATE ? MOMENT_UPDATES : MOMENT_READS, address, size);
}

static void load(const volatile void *address, void *value, size_t size, int order, uintptr_t code) {
    struct touch touch = {address, size, ACTION_READ, code};
    listeners.reach(&touch);
    listeners.moment(MOMENT_READS, address, size);
    libc_move(value, (const void *)address, size);
    listeners.load(&touch, order & ORDER_BITS, value);
}

static bool swap(volatile void *address, void *expected, const void *value, size_t size, int order, int failure_order,
                 bool is_weak, uintptr_t code) {
    listeners.reach(&(struct touch){address, size, ACTION_UPDATE, code});
    listeners.moment(MOMENT_UPDATES, address, size);
    bool found = memcmp((void *)address, expected, size) == 0 &&
                 !(is_weak && listeners.fails_spuriously(&(struct touch){address, size, ACTION_UPDATE, code}));
    listeners.order(&(struct touch){address, size, found ? ACTION_UPDATE : ACTION_READ, code},
                    (found ? order : failure_order) & ORDER_BITS);
    libc_move(found ? (void *)address : expected, found ? value : (void *)address, size);
    return found;
}

// A compiler has built-in functions with libatomic's names, so each function is given its symbol apart.
#define DEFINE(type, symbol, ...)                                                                                      \
    type as##symbol(__VA_ARGS__) __asm__(#symbol);                                                                     \
    type as##symbol(__VA_ARGS__)

#define LOAD(symbol, type)                                                                                             \
    DEFINE(type, symbol, const volatile type *address, int order) {                                                    \
        type value;                                                                                                    \
        load(address, &value, sizeof value, order, CALLER);                                                            \
        return value;                                                                                                  \
    }

#define STORE(symbol, type)                                                                                            \
    DEFINE(void, symbol, volatile type *address, type value, int order) {                                              \
        atomic(address, sizeof value, ACTION_WRITE, order, CALLER);                                                    \
        *address = value;                                                                                              \
    }

#define UPDATE(symbol, type, result)                                                                                   \
    DEFINE(type, symbol, volatile type *address, type value, int order) {                                              \
        atomic(address, sizeof value, ACTION_UPDATE, order, CALLER);                                                   \
        type old = *address;                                                                                           \
        *address = (type)(result);                                                                                     \
        return old;                                                                                                    \
    }

#define SWAP(symbol, type, is_weak)                                                                                    \
    DEFINE(int, symbol, volatile type *address, type *expected, type value, int order, int failure_order) {            \
        return swap(address, expected, &value, sizeof value, order, failure_order, is_weak, CALLER);                   \
    }

#define OPERATIONS_ON(type, prefix, suffix)                                                                            \
    LOAD(prefix##load##suffix, type)                                                                                   \
    STORE(prefix##store##suffix, type)                                                                                 \
    UPDATE(prefix##exchange##suffix, type, value)                                                                      \
    UPDATE(prefix##fetch_add##suffix, type, old + value)                                                               \
    UPDATE(prefix##fetch_sub##suffix, type, old - value)                                                               \
    UPDATE(prefix##fetch_and##suffix, type, (old & value))                                                             \
    UPDATE(prefix##fetch_or##suffix, type, old | value)                                                                \
    UPDATE(prefix##fetch_xor##suffix, type, old ^ value)                                                               \
    UPDATE(prefix##fetch_nand##suffix, type, ~(old & value))

#define HOOKS(bits, type)                                                                                              \
    OPERATIONS_ON(type, __tsan_atomic##bits##_, )                                                                      \
    SWAP(__tsan_atomic##bits##_compare_exchange_strong, type, false)                                                   \
    SWAP(__tsan_atomic##bits##_compare_exchange_weak, type, true)                                                      \
    type __tsan_atomic##bits##_compare_exchange_val(volatile type *address, type expected, type value, int order,      \
                                                    int failure_order) {                                               \
        swap(address, &expected, &value, sizeof value, order, failure_order, false, CALLER);                           \
        return expected;                                                                                               \
    }

HOOKS(8, uint8_t)
HOOKS(16, uint16_t)
HOOKS(32, uint32_t)
HOOKS(64, uint64_t)

#ifdef __SIZEOF_INT128__
HOOKS(128, __uint128_t)
OPERATIONS_ON(__uint128_t, __atomic_, _16)
SWAP(__atomic_compare_exchange_16, __uint128_t, false)
#endif

// libatomic's forms for any size.

DEFINE(void, __atomic_load, size_t size, void *address, void *result, int order) {
    load(address, result, size, order, CALLER);
}

DEFINE(void, __atomic_store, size_t size, void *address, void *value, int order) {
    atomic(address, size, ACTION_WRITE, order, CALLER);
    libc_move(address, value, size);
}

DEFINE(void, __atomic_exchange, size_t size, char *address, char *value, char *result, int order) {
    atomic(address, size, ACTION_UPDATE, order, CALLER);
    // The value and the result may be one variable.
    for (size_t i = 0; i < size; i++) {
        char old = address[i];
        address[i] = value[i];
        result[i] = old;
    }
}

DEFINE(bool, __atomic_compare_exchange, size_t size, void *address, void *expected, void *value, int order,
       int failure_order) {
    return swap(address, expected, value, size, order, failure_order, false, CALLER);
}

void __tsan_atomic_thread_fence(int order) {
    listeners.fence(order & ORDER_BITS);
}

// With these annotations, code says what its assembly or its own kind of lock orders.

void __tsan_acquire(const void *address) {
    listeners.order(&(struct touch){address, 1, ACTION_READ, CALLER}, __ATOMIC_ACQUIRE);
}

void __tsan_release(const void *address) {
    listeners.order(&(struct touch){address, 1, ACTION_UPDATE, CALLER}, __ATOMIC_RELEASE);
}

void __tsan_mutex_post_lock(const void *lock, unsigned flags) {
    enum { TRY_LOCK_FAILED = 1 << 5 };
    if (!(flags & TRY_LOCK_FAILED))
        listeners.order(&(struct touch){lock, 1, ACTION_READ, CALLER}, ORDER_LOCK);
}

int __tsan_mutex_pre_unlock(const void *lock) {
    listeners.order(&(struct touch){lock, 1, ACTION_UPDATE, CALLER}, ORDER_UNLOCK);
    return 0;
}
