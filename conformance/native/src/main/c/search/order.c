#include "search/order.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "thread/threads.h"

enum { MAX_ATOMICS = 1 << 24, MAX_LOCATIONS = 1 << 20, BUCKETS = 256 };

struct clock {
    uint32_t time[MAX_THREADS + 1];
};

static struct thread {
    struct clock now;
    struct clock seen;   // what it has read without acquire order, which its next acquire fence brings in
    struct clock fenced; // what its last release fence has made its later writes release
    uint32_t last_write, acquire_fence, last_unfollowed;
} threads[MAX_THREADS + 1];

static struct location {
    const volatile void *address;
    struct location *next;
    struct clock released;
    int head; // the thread whose store began the release sequence
} * locations, *buckets[BUCKETS];

// The atomic accesses, to name a missing edge by.
static struct entry {
    struct location *location;
    uintptr_t code;
    uint32_t time, published;
    uint8_t thread, action, order;
} * entries;

static size_t location_count, entry_count, writes;
static uint32_t current_time;

void order_set_up(void) {
    locations = reserve(MAX_LOCATIONS * sizeof *locations);
    entries = reserve(MAX_ATOMICS * sizeof *entries);
}

void order_begin(void) {
    current_time = 1;
}

uint32_t order_now(void) {
    return current_time ? threads[threads_current()].now.time[threads_current()] = ++current_time : 0;
}

bool order_covers(int thread, uint32_t time) {
    return threads[threads_current()].now.time[thread] >= time;
}

bool order_has_written(int thread, uint32_t time) {
    return threads[thread].last_write > time;
}

void order_unfollowed(void) {
    threads[threads_current()].last_unfollowed = order_now();
}

bool order_is_unfollowed(int thread, uint32_t time) {
    return threads[thread].last_unfollowed > time;
}

size_t order_writes(void) {
    return writes;
}

// Every compiler gives a consume load acquire order.
static bool acquires(int order) {
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE && order != ORDER_UNLOCK;
}

static bool releases(int order) {
    return order == __ATOMIC_RELEASE || order == __ATOMIC_ACQ_REL || order == __ATOMIC_SEQ_CST || order == ORDER_UNLOCK;
}

static void join(struct clock *clock, const struct clock *other) {
    for (int t = 0; t <= MAX_THREADS; t++)
        if (clock->time[t] < other->time[t])
            clock->time[t] = other->time[t];
}

static struct location *location_at(const volatile void *address) {
    struct location **link = &buckets[(uintptr_t)address / 8 % BUCKETS];
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    if (!*link) {
        if (location_count == MAX_LOCATIONS)
            abandon_run("the threads use too many atomics to follow their orders");
        (*link = &locations[location_count++])->address = address;
    }
    return *link;
}

void order_atomic(const struct touch *touch, int order) {
    enum action action = touch->action;
    writes += action != ACTION_READ;
    uint32_t time = order_now();
    if (!time)
        return;
    int number = threads_current();
    struct thread *self = &threads[number];
    struct location *location = location_at(touch->address);
    const struct clock *published = releases(order) ? &self->now : &self->fenced;

    if (action & ACTION_READ)
        join(acquires(order) ? &self->now : &self->seen, &location->released);
    if (action == ACTION_WRITE && order != ORDER_UNLOCK && location->head != number)
        location->released = (struct clock){0};
    if (action & ACTION_WRITE) {
        join(&location->released, published);
        if (published->time[number])
            location->head = number;
        self->last_write = time;
    }
    // The log only explains a failure, so when it is full the verdict is still right.
    if (entry_count < MAX_ATOMICS)
        entries[entry_count++] = (struct entry){
            location, touch->code, time, published->time[number], (uint8_t)number, (uint8_t)action, (uint8_t)order};
}

void order_fence(int order) {
    struct thread *self = &threads[threads_current()];
    uint32_t time = order_now();
    if (acquires(order)) {
        join(&self->now, &self->seen);
        self->acquire_fence = time;
    }
    if (releases(order))
        self->fenced = self->now;
}

static struct end describe(const struct entry *entry, bool suffices) {
    static const char *const orders[] = {"relaxed", "consume", "acquire", "release", "acq_rel",
                                         "seq_cst", "plain",   "lock",    "unlock"};
    static const char *const actions[] = {[ACTION_READ] = "read", [ACTION_WRITE] = "write", [ACTION_UPDATE] = "update"};
    return (struct end){orders[entry->order], actions[entry->action], entry->code, suffices};
}

bool order_nearest_edge(int thread, uint32_t time, struct edge *nearest) {
    int best = -1, self = threads_current();
    for (const struct entry *write = entries; write < entries + entry_count; write++) {
        if (write->thread != thread || write->time < time || !(write->action & ACTION_WRITE))
            continue;
        for (const struct entry *read = write; read < entries + entry_count; read++) {
            if (read->thread != self || read->location != write->location || !(read->action & ACTION_READ))
                continue;
            bool released = write->published >= time;
            bool acquired = acquires(read->order) || threads[self].acquire_fence > read->time;
            if (released + acquired >= best) {
                best = released + acquired;
                *nearest = (struct edge){describe(write, released), describe(read, acquired)};
            }
        }
    }
    return best >= 0;
}
