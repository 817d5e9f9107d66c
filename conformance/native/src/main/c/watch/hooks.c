// What a runtime that was compiled with -fsanitize=thread calls at each plain access. The driver defines these
// functions in place of the sanitizer's own library.
#include "base/accesses.h"
#include "base/libc.h"
#include "base/listeners.h"
#include "runtime/names.h"
#include "thread/threads.h"
#include "watch/code.h"

static void plain(const volatile void *address, size_t size, bool writes, uintptr_t code) {
    if (!code_is_instrumented(code))
        return;
    struct touch touch = {address, size, writes ? ACTION_WRITE : ACTION_READ, code};
    listeners.reach(&touch);
    listeners.order(&touch, ORDER_PLAIN);
}

#define PLAIN(name, size, writes)                                                                                      \
    void __tsan_##name(const void *address) {                                                                          \
        plain(address, size, writes, CALLER);                                                                          \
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
    plain(pointer, sizeof *pointer, *pointer != value, CALLER);
}

void __tsan_read_range(const void *address, size_t size) {
    plain(address, size, false, CALLER);
}

void __tsan_write_range(const void *address, size_t size) {
    plain(address, size, true, CALLER);
}

// The compiler leaves ranges to libc's functions, or in newer versions to their twins.

// A call out of the runtime is one step, and so could never tear a struct property. This stops half way through one.
static void *copy(char *to, const char *from, size_t size) {
    size_t half = 0;
    if (names_is_struct(to) || names_is_struct(from)) {
        libc_move(to, from, half = size / 2);
        threads_in_copy();
        accesses_note(WRITE, to, size);
        accesses_note(READ, from, size);
    }
    libc_move(to + half, from + half, size - half);
    return to;
}

#define COPY(name)                                                                                                     \
    void *name(void *to, const void *from, size_t size) {                                                              \
        plain(from, size, false, CALLER);                                                                              \
        plain(to, size, true, CALLER);                                                                                 \
        return copy(to, from, size);                                                                                   \
    }

#define FILL(name)                                                                                                     \
    void *name(void *to, int byte, size_t size) {                                                                      \
        plain(to, size, true, CALLER);                                                                                 \
        return libc_fill(to, byte, size);                                                                              \
    }

COPY(memcpy)
COPY(memmove)
COPY(__tsan_memcpy)
COPY(__tsan_memmove)
FILL(memset)
FILL(__tsan_memset)

#define IGNORED(name)                                                                                                  \
    void __tsan_##name(void) {}

IGNORED(init)
IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(atomic_signal_fence)
IGNORED(ignore_thread_begin)
IGNORED(ignore_thread_end)
IGNORED(mutex_create)
IGNORED(mutex_destroy)
IGNORED(mutex_pre_lock)
IGNORED(mutex_post_unlock)
IGNORED(mutex_pre_signal)
IGNORED(mutex_post_signal)
IGNORED(mutex_pre_divert)
IGNORED(mutex_post_divert)
