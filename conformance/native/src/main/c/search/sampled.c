#include "search/sampled.h"

#include "base/memory.h"
#include "protocol/program.h"
#include "search/contention.h"

// A schedule has to fit on a line of the protocol.
enum { MOST_DEPARTURES = 1000 };

// A thread's first call is not counted, and a race of one call each needs pauses too.
enum { LEAST_CALLS = 2 };

enum { RECENT_ADDRESSES = 8, WORD = 8 };

// Shared with the run.
static struct { uint32_t sample, calls_in_first; } * state;

// What varies from run to run.
static struct {
    double share;        // how many pauses a place can expect
    double nesting;      // how much of that is left while another thread is paused
    uint32_t longest;    // the most calls that a pause lasts, unless it waits for a conflict
    double focus_chance; // of a pause at a place in focus
    double most_chance;  // of a pause at one visit
    uint32_t turn_calls; // how many calls a turn has, on average
    bool keeps_level;    // whether the thread that has made the fewest calls is the next
} style;

static struct thread {
    // The words that its call has touched last.
    struct use {
        uintptr_t word;
        uint64_t value;
        bool writes;
    } recent[RECENT_ADDRESSES];
    uint32_t uses, call;
    uint32_t points_near_conflict; // those on either side of an access to a word that threads conflict on

    // While it is paused: how many calls of the others, conflicts and points are left until it is due. 0 is for none.
    uint32_t calls_left, conflicts_left, points_left;
    bool resumes_in_call;
    // It is due when the word that it was about to touch has changed, and changed back.
    bool awaits_same_value, has_seen_other_value;
} threads[MAX_THREADS + 1];

static unsigned paused;
static uint64_t random_state;

void sampled_set_up(void) {
    state = reserve_shared(sizeof *state);
    contention_set_up();
}

void sampled_prepare(uint32_t sample) {
    state->sample = sample;
    if (sample == 0)
        contention_begin_program(program->focus);
}

// This is SplitMix64.
static uint64_t next_random(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint32_t below(uint32_t bound) {
    return (uint32_t)((next_random() >> 32) * bound >> 32);
}

static bool by_chance(double probability) {
    return (double)(next_random() >> 11) < probability * (1ull << 53);
}

// From 1 to a power of two, with each doubling as likely as the next.
static uint32_t size_up_to(uint32_t most) {
    return 1 + below(1u << below((uint32_t)__builtin_ctz(most) + 1));
}

static int any_of(unsigned set) {
    for (uint32_t skipped = below((uint32_t)__builtin_popcount(set)); skipped > 0; skipped--)
        set &= set - 1;
    return __builtin_ctz(set);
}

static void begin(void) {
    bool is_first = state->sample == 0;
    random_state = program->seed + ((uint64_t)state->sample << 32);
    contention_begin_run(is_first);
    paused = 0;
    state->calls_in_first = is_first ? 0 : state->calls_in_first;
    double calls = state->calls_in_first > LEAST_CALLS ? state->calls_in_first : LEAST_CALLS;
    style.share = is_first ? 0.5 : calls / (contention_places() + 1) / (1u << below(4));
    style.focus_chance = 0;
    if (!is_first && program->focus[0]) {
        style.share *= below(3) / 8.0;
        style.focus_chance = (1u << below(5)) / (contention_visits_in_focus() + 1.0);
    }
    style.most_chance = 1.0 / (2u << below(4));
    style.nesting = below(3) / 2.0;
    style.longest = 1u << 2 * below(5);
    style.keeps_level = below(4);
    style.turn_calls = 1u << below(style.keeps_level ? 3 : 6);
}

static bool has_used(const struct thread *thread, struct use use) {
    for (uint32_t i = 0; i < thread->uses && i < RECENT_ADDRESSES; i++)
        if (thread->recent[i].word == use.word && (use.writes || thread->recent[i].writes))
            return true;
    return false;
}

static void watch_value(struct thread *thread, struct use use) {
    struct use last = thread->recent[(thread->uses - 1) % RECENT_ADDRESSES];
    if (use.word != last.word)
        return;
    if (use.value != last.value) {
        thread->has_seen_other_value = true;
    } else if (thread->has_seen_other_value) {
        thread->has_seen_other_value = false;
        thread->points_left = below(2);
    }
}

static void touches(int number, uintptr_t address, uint64_t value, bool writes) {
    struct use use = {address / WORD, value, writes};
    if (contention_touch(number, use.word, writes))
        threads[number].points_near_conflict = 2;
    threads[number].recent[threads[number].uses++ % RECENT_ADDRESSES] = use;
    for (unsigned rest = paused; rest; rest &= rest - 1) {
        struct thread *other = &threads[__builtin_ctz(rest)];
        if (other->awaits_same_value)
            watch_value(other, use);
        if (other->conflicts_left == 0 || !has_used(other, use) || --other->conflicts_left > 0)
            continue;
        if (other->resumes_in_call)
            other->points_left = size_up_to(16);
        else
            other->calls_left = size_up_to(4);
    }
}

static void pause_thread(int number) {
    struct thread *self = &threads[number];
    bool awaits_conflict = below(2);
    paused |= 1u << number;
    self->awaits_same_value =
        !awaits_conflict && self->uses > 0 && self->recent[(self->uses - 1) % RECENT_ADDRESSES].writes && below(2);
    self->has_seen_other_value = false;
    self->calls_left = awaits_conflict || self->awaits_same_value ? 8 * style.longest : size_up_to(style.longest);
    self->conflicts_left = awaits_conflict ? size_up_to(below(4) ? 8 : 256) : 0;
    self->resumes_in_call = below(2);
    self->points_left = 0;
}

// A paused thread whose time has come, or 0.
static int due_thread(const struct point *point) {
    int due = 0;
    for (unsigned rest = paused; rest; rest &= rest - 1) {
        struct thread *other = &threads[__builtin_ctz(rest)];
        bool has_had_points = other->points_left > 0 && --other->points_left == 0;
        if (has_had_points || (point->place == BEFORE_CALL && (other->calls_left == 0 || --other->calls_left == 0)))
            due = __builtin_ctz(rest);
    }
    return due;
}

static int next_of(unsigned set) {
    int next = any_of(set);
    for (unsigned rest = set; rest && style.keeps_level; rest &= rest - 1)
        if (threads[__builtin_ctz(rest)].call < threads[next].call)
            next = __builtin_ctz(rest);
    return next;
}

static int choose_between_calls(const struct point *point, unsigned unpaused) {
    struct thread *self = &threads[point->thread];
    self->uses = 0;
    self->call = point->call;
    state->calls_in_first += state->sample == 0;
    if (!unpaused || below(style.turn_calls))
        return 0;
    int next = next_of(unpaused);
    return style.keeps_level && threads[next].call > self->call ? 0 : next;
}

// Between two conflicting accesses one pause is as good as another. A conflict may have gone unseen, so the rest get a
// few.
static bool wants_pause(const struct point *point) {
    struct thread *self = &threads[point->thread];
    bool is_near_conflict = self->points_near_conflict > 0 || point->place < PLACES;
    self->points_near_conflict -= self->points_near_conflict > 0;
    if (!is_near_conflict && below(16))
        return false;
    struct contended_place *place = contention_visit(point->place);
    place->is_contended |= is_near_conflict;
    uint32_t visits = place->visits > place->visits_in_first_run ? place->visits : place->visits_in_first_run;
    double chance = (style.share / visits + place->is_in_focus * style.focus_chance) * (paused ? style.nesting : 1);
    return by_chance(chance < style.most_chance ? chance : style.most_chance);
}

static int choose(const struct point *point) {
    unsigned unpaused = point->candidates & ~paused;
    if (threads_departures() >= MOST_DEPARTURES)
        return 0;
    if (!is_preemption(point))
        return below((uint32_t)__builtin_popcount(point->candidates) + 1) ? any_of(point->candidates) : 0;

    int due = due_thread(point);
    if (point->place == BEFORE_CALL) {
        int next = choose_between_calls(point, unpaused);
        return due ? due : next;
    }
    if (!due && !wants_pause(point))
        return 0;
    pause_thread(point->thread);
    return due ? due : next_of(unpaused ? unpaused : point->candidates);
}

static void resumed(int thread) {
    paused &= ~(1u << thread);
}

const struct strategy sampled_strategy = {.begin = begin, .choose = choose, .resumed = resumed, .touches = touches};
