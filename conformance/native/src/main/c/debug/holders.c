#include "debug/holders.h"

#include "base/memory.h"
#include "debug/stacks.h"
#include "thread/threads.h"

#include <string.h>

enum { WORDS = 1 << 12, CHANGES = 8 };

// A word may displace another, whose holder is then not named.
static struct word {
    const volatile void *address;
    unsigned changes;
    struct stack change[CHANGES];
    // Whether the latest update has changed anything is known only afterwards.
    size_t size_of_latest;
    uint64_t before_latest;
    struct stack latest;
} * words;

static const volatile void *looked_at[MAX_THREADS + 1], *awaited[MAX_THREADS + 1];

void holders_set_up(void) {
    words = reserve(WORDS * sizeof *words);
}

static struct word *word_for(const volatile void *address) {
    return &words[(scramble((uintptr_t)address) >> 32) % WORDS];
}

static uint64_t value_of(const volatile void *address, size_t size) {
    uint64_t value = 0;
    memcpy(&value, (const void *)address, size < sizeof value ? size : sizeof value);
    return value;
}

static void settle(struct word *word) {
    if (word->size_of_latest && value_of(word->address, word->size_of_latest) != word->before_latest) {
        word->change[word->changes++ % CHANGES] = word->latest;
        word->size_of_latest = 0;
    }
}

static struct word *claim(const volatile void *address) {
    struct word *word = word_for(address);
    if (word->address != address)
        *word = (struct word){.address = address};
    return word;
}

void holders_locked(const volatile void *lock) {
    struct word *word = claim(lock);
    word->change[word->changes++ % CHANGES] = stacks_take();
}

void holders_reads(const volatile void *address) {
    if (word_for(address)->address == address)
        looked_at[threads_current()] = address;
}

void holders_updates(const volatile void *address, size_t size) {
    struct word *word = claim(address);
    settle(word);
    // A thread that spins makes the same attempt over and over, and a stack is slow to take.
    bool is_repeated = word->size_of_latest && word->latest.thread == threads_current() && awaited[threads_current()];
    if (!is_repeated)
        word->latest = stacks_take();
    word->size_of_latest = size;
    word->before_latest = value_of(address, size);
    looked_at[threads_current()] = address;
}

void holders_waits(const volatile void *lock) {
    awaited[threads_current()] = lock ? lock : looked_at[threads_current()];
}

// A waiter may change the lock too, to say that it waits.
static bool is_own_attempt(const struct stack *change, const struct stack *waiter) {
    return change->thread == waiter->thread && change->depth == waiter->depth &&
           memcmp(change->frame + 1, waiter->frame + 1, sizeof change->frame - sizeof *change->frame) == 0;
}

static void explain(struct word *word, const struct stack *waiter) {
    settle(word);
    for (unsigned age = 1; age <= word->changes && age <= CHANGES; age++) {
        const struct stack *change = &word->change[(word->changes - age) % CHANGES];
        // A call that waits for the lock that the same call took earlier has no other change to blame.
        if (age == word->changes || !is_own_attempt(change, waiter)) {
            stacks_replace("locked", *change);
            return;
        }
    }
}

void holders_explain(void) {
    for (int thread = 0; thread <= MAX_THREADS; thread++) {
        const struct stack *waiter = stacks_find("waits", thread);
        if (waiter && waiter->depth > 0 && awaited[thread] && word_for(awaited[thread])->address == awaited[thread])
            explain(word_for(awaited[thread]), waiter);
    }
}
