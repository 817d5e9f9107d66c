#include "search/orders.h"

#include "base/libc.h"
#include "base/memory.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "protocol/program.h"
#include "thread/threads.h"
#include "watch/code.h"
#include "watch/symbols.h"
#include <inttypes.h>

// Only the start of a longer range is logged.
enum { MAX_ENTRIES = 1 << 22, MAX_RANGE = 256, WORD = 8, WORDS_KNOWN = 1 << 16 };

struct entry {
    enum { ACCESS, WEAK_UPDATE, FENCE, UNFOLLOWED, WAITS } kind;
    uint8_t thread, action, order;
    uint8_t back;     // how many stores a load has skipped; 1 for a weak update that has failed spuriously
    uint32_t ordinal; // among its call's loads, or weak updates. It is 0 for a load that cannot be made stale
    uint32_t size;
    uintptr_t address, code;
    size_t position;
    uint64_t replaced; // by an atomic write
};

// Shared with the run.
static struct {
    size_t length, printed;
    struct entry entry[MAX_ENTRIES];
} * logged;

// Which threads have touched each word. A stamp that is out of date empties a cell.
static struct {
    uint64_t stamp;
    size_t count;
    struct word {
        uint64_t stamp;
        uintptr_t number;
        uint8_t threads;
        bool is_written;
    } word[WORDS_KNOWN];
} * words;

static bool is_logging, is_poisoned, is_relaxing;
static struct thread { uint32_t call, loads, weak_updates; } threads[MAX_THREADS + 1];

void orders_set_up(void) {
    logged = reserve_shared(sizeof *logged);
    words = reserve_kept(sizeof *words);
}

void orders_reset(void) {
    logged->length = 0;
}

void orders_begin(bool heap_is_poisoned, bool relaxes) {
    is_logging = true;
    is_poisoned = heap_is_poisoned;
    is_relaxing = relaxes;
}

void orders_note_call(void) {
    struct thread *self = &threads[threads_current()];
    *self = (struct thread){.call = self->call + 1};
}

static bool is_on(void) {
    return is_logging && !history_is_sealed();
}

static void add(struct entry entry) {
    if (!is_on())
        return;
    if (logged->length == MAX_ENTRIES)
        abandon_run("the threads make too many accesses to follow their orders");
    entry.thread = (uint8_t)threads_current();
    entry.position = history_position();
    logged->entry[logged->length] = entry;
    logged->length++;
}

static struct entry entry_of(const struct touch *touch, int order) {
    return (struct entry){.action = (uint8_t)touch->action,
                          .order = (uint8_t)order,
                          .size = (uint32_t)(touch->size < MAX_RANGE ? touch->size : MAX_RANGE),
                          .address = (uintptr_t)touch->address,
                          .code = touch->code};
}

// Where blocks are reused, one address is not one location.
void orders_access(const struct touch *touch, int order) {
    struct entry entry = entry_of(touch, order);
    if (order == ORDER_PLAIN && (!is_poisoned || threads_current() == 0 || !code_is_instrumented(touch->code)))
        return;
    if (is_relaxing && order < ORDER_PLAIN && touch->action & ACTION_WRITE && touch->size <= sizeof entry.replaced)
        libc_move(&entry.replaced, (const void *)touch->address, touch->size);
    add(entry);
}

// What the program asks of the running thread's load or weak update with this ordinal, or null.
static const struct relaxation *relaxation_at(uint32_t ordinal, bool is_load) {
    for (size_t i = 0; is_relaxing && is_on() && i < program->relaxations; i++) {
        const struct relaxation *one = &program->relaxation[i];
        if (one->thread == threads_current() && one->call == threads[one->thread].call && one->ordinal == ordinal &&
            (one->back > 0) == is_load)
            return one;
    }
    return NULL;
}

// The driver only does as it is asked. The checker sees from the log whether the memory model allows it.
void orders_load(const struct touch *touch, int order, void *value) {
    struct entry entry = entry_of(touch, order);
    if (threads_current() != 0 && is_poisoned && touch->size <= sizeof entry.replaced)
        entry.ordinal = ++threads[threads_current()].loads;
    const struct relaxation *wanted = entry.ordinal ? relaxation_at(entry.ordinal, true) : NULL;
    for (size_t i = logged->length, skipped = 0; wanted && !entry.back && i-- > 0;) {
        const struct entry *write = &logged->entry[i];
        if (write->kind == ACCESS && write->address == entry.address && write->action & ACTION_WRITE &&
            ++skipped == wanted->back) {
            libc_move(value, &write->replaced, touch->size);
            entry.back = (uint8_t)skipped;
        }
    }
    add(entry);
}

bool orders_fails_spuriously(const struct touch *touch) {
    if (threads_current() == 0)
        return false;
    uint32_t ordinal = ++threads[threads_current()].weak_updates;
    bool fails = relaxation_at(ordinal, false);
    add((struct entry){.kind = WEAK_UPDATE, .back = fails, .ordinal = ordinal, .code = touch->code});
    return fails;
}

void orders_fence(int order) {
    add((struct entry){.kind = FENCE, .order = (uint8_t)order});
}

// A thread that waits does the same many times over.
static void add_once(struct entry entry) {
    const struct entry *last = &logged->entry[logged->length > 0 ? logged->length - 1 : 0];
    if (logged->length == 0 || last->kind != entry.kind || last->thread != threads_current() ||
        last->position != history_position())
        add(entry);
}

void orders_unfollowed(void) {
    add_once((struct entry){.kind = UNFOLLOWED});
}

void orders_waits(const volatile void *address) {
    add_once((struct entry){.kind = WAITS, .address = (uintptr_t)address});
}

// Null if there is no room for it.
static struct word *word_at(uintptr_t number) {
    size_t index = (scramble(number) >> 32) % WORDS_KNOWN;
    while (words->word[index].stamp == words->stamp && words->word[index].number != number)
        index = (index + 1) % WORDS_KNOWN;
    struct word *word = &words->word[index];
    if (word->stamp != words->stamp) {
        if (words->count == WORDS_KNOWN / 2)
            return NULL;
        words->count++;
        *word = (struct word){.stamp = words->stamp, .number = number};
    }
    return word;
}

// Notes the access, and returns whether any of its words is known to be one that threads conflict on.
static bool conflicts(const struct entry *entry) {
    bool any = false;
    for (uintptr_t number = entry->address / WORD; number * WORD < entry->address + entry->size; number++) {
        struct word *word = word_at(number);
        if (word) {
            word->threads |= 1u << entry->thread;
            word->is_written |= (entry->action & ACTION_WRITE) != 0;
        }
        any |= !word || (word->is_written && word->threads != 1u << entry->thread);
    }
    return any;
}

uint64_t orders_finish(void) {
    struct entry *end = logged->entry + logged->length;
    words->stamp++;
    words->count = 0;
    for (const struct entry *entry = logged->entry; entry < end; entry++)
        conflicts(entry);
    uint64_t hash = 0;
    logged->length = logged->printed = 0;
    for (const struct entry *entry = logged->entry; entry < end; entry++) {
        bool may_order =
            entry->kind != ACCESS || entry->back || (entry->order != ORDER_PLAIN && entry->action & ACTION_WRITE);
        if (may_order || conflicts(entry)) {
            hash = scramble(hash ^ hash >> 29 ^ entry->code ^ (uint64_t)entry->thread << 56 ^ entry->position << 32);
            logged->entry[logged->length++] = *entry;
        }
    }
    return hash;
}

void orders_each_place(void (*function)(uintptr_t code)) {
    for (size_t i = 0; i < logged->length; i++)
        function(logged->entry[i].code);
}

static void print(const struct entry *entry) {
    static const char *const orders[] = {"relaxed", "acquire", "acquire", "release", "acqRel",
                                         "seqCst",  "plain",   "acquire", "release"};
    static const char *const actions[] = {[ACTION_READ] = "read", [ACTION_WRITE] = "write", [ACTION_UPDATE] = "update"};
    const char *place = symbols_name(entry->code);
    place = place ? place : "outside-the-runtime";
    switch (entry->kind) {
    case ACCESS:
        // An unlock keeps what earlier ones have released, as readers that share a lock need.
        channel_print("memory %u %s %s %" PRIxPTR " %u %u %u %s\n", entry->thread,
                      actions[entry->order == ORDER_UNLOCK ? ACTION_UPDATE : entry->action], orders[entry->order],
                      entry->address, entry->size, entry->ordinal, entry->back, place);
        break;
    case WEAK_UPDATE:
        channel_print("memory %u weakUpdate %u %u %s\n", entry->thread, entry->ordinal, entry->back, place);
        break;
    case FENCE: channel_print("memory %u fence %s\n", entry->thread, orders[entry->order]); break;
    case UNFOLLOWED: channel_print("memory %u unfollowed\n", entry->thread); break;
    case WAITS: channel_print("memory %u waits %" PRIxPTR "\n", entry->thread, entry->address); break;
    }
}

size_t orders_print_up_to(size_t position) {
    for (; logged->printed < logged->length && logged->entry[logged->printed].position <= position; logged->printed++)
        print(&logged->entry[logged->printed]);
    return logged->printed < logged->length ? logged->entry[logged->printed].position : SIZE_MAX;
}
