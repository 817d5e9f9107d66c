#include "watch/points.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "thread/threads.h"

// A thread is idle while its places touch the same addresses as before, and one of them has found the same value so
// many times in a row. To switch at a later turn of such a loop gives nothing new.
enum { IDLE_REPEATS = 16 };

// It is taken to be waiting after so many turns, or so many visits to any place. That is longer than a lock usually
// spins before it takes its slow path, which should be explored too.
enum { SPIN_REPEATS = 1000, SPIN_VISITS = 20000 };

enum { MAX_OCCURRENCE = 99999, PLACES_COUNTED = 1 << 14 };

struct place_seen {
    uintptr_t code, address;
    uint64_t value, round;
    uint32_t departures, occurrence; // the visits since the thread had made so many departures
    uint32_t moves, repeats;
};

// A new round empties a table, so they can be kept from run to run.
static struct table {
    uint64_t round;
    struct place_seen place[PLACES_COUNTED];
} * tables;

static struct thread {
    uint32_t counted;
    uint32_t moves; // how often a place has touched another address than the time before
    uint32_t idle_visits;
    // It has changed shared memory at visits that were left out, which is harmless only if it goes on to wait.
    bool owes_wait;
    uint32_t waits_before;
} threads[MAX_THREADS + 1];

void points_set_up(void) {
    tables = reserve_kept((MAX_THREADS + 1) * sizeof *tables);
}

static void note_long_loop(void) {
    if (threads_need_every_point())
        history_gap("a loop in one call goes round too often to switch threads at each turn");
}

static struct place_seen *place_of(uintptr_t code, struct table *table, struct thread *self) {
    for (uintptr_t i = code;; i++) {
        struct place_seen *place = &table->place[i % PLACES_COUNTED];
        if (place->round != table->round) {
            if (++self->counted == PLACES_COUNTED)
                abandon_run("one call runs through too much code to follow");
            *place = (struct place_seen){.code = code, .address = UINTPTR_MAX, .round = table->round};
        }
        if (place->code == code)
            return place;
    }
}

static uint32_t next_occurrence(struct place_seen *place) {
    if (place->departures != threads_own_departures())
        place->occurrence = 0;
    place->departures = threads_own_departures();
    return ++place->occurrence;
}

static uint64_t value_of(const struct visit *visit) {
    return visit->size >= 8   ? *(const volatile uint64_t *)visit->address
           : visit->size >= 4 ? *(const volatile uint32_t *)visit->address
           : visit->size > 0  ? *(const volatile uint8_t *)visit->address
                              : 0;
}

static void follow(struct place_seen *place, const struct visit *visit, struct thread *self) {
    uint64_t value = visit->kind == VISIT_SHARED ? value_of(visit) : 0;
    bool has_what_it_awaited = place->repeats >= IDLE_REPEATS && value != place->value;
    // A loop that backs off may go over its own stack as it likes.
    if (has_what_it_awaited || (visit->kind != VISIT_PRIVATE && visit->address != place->address)) {
        self->moves++;
        self->idle_visits = 0;
    }
    bool is_same = visit->kind == VISIT_SHARED && place->moves == self->moves && place->value == value;
    place->repeats = is_same ? place->repeats + 1 : 0;
    place->address = visit->address;
    place->value = value;
    place->moves = self->moves;
    if (self->idle_visits > 0 || place->repeats >= IDLE_REPEATS)
        self->idle_visits++;
}

static void stay_idle(struct place_seen *place, const struct visit *visit, struct thread *self) {
    if (visit->kind == VISIT_SHARED && place->repeats == 0 && !self->owes_wait) {
        self->owes_wait = true;
        self->waits_before = threads_waits();
    }
    bool seems_to_wait =
        (place->repeats > 0 && place->repeats % SPIN_REPEATS == 0) || self->idle_visits % SPIN_VISITS == 0;
    if (seems_to_wait && threads_is_another_under_way()) {
        threads_give_way();
        // The access is yet to be made, and may now find what it waits for.
        follow(place, visit, self);
    }
}

static struct place_seen *observe(const struct visit *visit) {
    struct thread *self = &threads[threads_current()];
    struct place_seen *place = place_of(visit->code, &tables[threads_current()], self);
    follow(place, visit, self);
    if (visit->kind == VISIT_SHARED)
        threads_touch(visit->address, place->value, visit->writes);
    if (self->idle_visits > 0)
        stay_idle(place, visit, self);
    return place;
}

void points_observe(const struct visit *visit) {
    observe(visit);
}

uint32_t points_visit(const struct visit *visit) {
    struct place_seen *place = observe(visit);
    uint32_t occurrence = next_occurrence(place);
    if (threads[threads_current()].idle_visits > 0)
        return 0;
    if (occurrence > MAX_OCCURRENCE) {
        note_long_loop();
        return 0;
    }
    // A thread that is given the turn again still stands before the same access.
    while (threads_pass(visit->code, occurrence))
        occurrence = next_occurrence(place);
    return occurrence;
}

void points_restart(bool is_new_call) {
    struct thread *self = &threads[threads_current()];
    if (self->owes_wait && self->waits_before == threads_waits())
        note_long_loop();
    *self = (struct thread){.counted = is_new_call ? 0 : self->counted, .moves = self->moves + 1};
    tables[threads_current()].round += is_new_call;
}
