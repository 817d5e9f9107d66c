#include "search/complete.h"

#include "protocol/history.h"
#include "protocol/program.h"
#include "search/conflicts.h"
#include "search/run.h"
#include "search/saved.h"

#include <string.h>

// A run follows some departures, and then records the points where it could depart once more. The search extends it by
// each of those in turn.

// Each departure has a bit in the marks of the log of accesses.
enum { MAX_DEPTH = 32, MAX_POINTS = 1 << 20, MAX_STACKED = 1 << 26 };

// A recording with a gap cannot lead to a pass, so only the visits that are quick to reach are searched for a failure.
enum { QUICK_OCCURRENCES = 64, QUICK_POINTS = 1 << 16 };

// The tests build a driver that tries every point, to compare the two.
#ifndef PRUNES
#define PRUNES true
#endif

struct recorded {
    struct point point;
    uint32_t turn;   // how often the turn has been passed
    size_t accesses; // how many have been logged
};

// Shared with the run.
static struct {
    int depth;
    struct departure departure[MAX_DEPTH];
    bool records_preemptions;
    // A bit for each preemption whose window is being collected.
    uint32_t watched;
    size_t points;
    struct recorded point[MAX_POINTS];
} * plan;

// A copy of what one run recorded. The copies of the runs that extend it follow it in memory.
struct path {
    struct recorded *points, *end;
    struct access *accesses, *accesses_end;
};

static struct {
    enum heap_mode heap;
    bool (*after_run)(bool);
    struct path root;
    // For each departure that is a preemption: what the other threads touch until its thread resumes, in all the
    // schedules that begin so.
    struct window {
        struct touched touched;
        bool is_complete;
    } window[MAX_DEPTH + 1];
} * search;

void complete_set_up(void) {
    plan = reserve_shared(sizeof *plan);
    search = reserve_kept(sizeof *search);
    search->root.end = reserve_kept(MAX_STACKED * sizeof *search->root.end);
    search->root.accesses_end = reserve_kept(MAX_STACKED * sizeof *search->root.accesses_end);
}

// In the run

// A bit for each departure whose preempted thread has yet to resume, and each thread's own.
static uint32_t outstanding, preempted_by[MAX_THREADS + 1];
static uint32_t turns;

// A run can be given up, and begun again.
static void begin(void) {
    plan->points = 0;
}

static int choose(const struct point *point) {
    int taken = (int)threads_departures();
    if (taken < plan->depth) {
        int next = saved_departure(&plan->departure[taken], point);
        if (next && is_preemption(point))
            outstanding |= preempted_by[point->thread] = 1u << taken;
        return next;
    }
    if (plan->points == MAX_POINTS)
        history_gap("the threads have too many points to switch at");
    else if (plan->records_preemptions || !is_preemption(point))
        plan->point[plan->points++] = (struct recorded){*point, turns, accesses->length};
    return 0;
}

static void resumed(int thread) {
    turns++;
    outstanding &= ~preempted_by[thread];
    bool is_wanted = plan->records_preemptions || outstanding & plan->watched;
    accesses_log(thread != 0 && (int)threads_departures() == plan->depth && is_wanted, outstanding);
}

static const struct strategy strategy = {.begin = begin, .choose = choose, .resumed = resumed, .is_complete = true};

// Between runs

static void run_plan(bool records_preemptions) {
    plan->records_preemptions = records_preemptions;
    plan->points = 0;
    run((struct run){search->heap, &strategy, plan->depth == 0 && !records_preemptions});
    if (schedule_taken->length < plan->depth)
        history_revise(history_outcome(),
                       "the runtime took another path through the same schedule, and never reached a planned switch");
    if (accesses->length == MAX_ACCESSES)
        history_revise(history_outcome(), "the threads make too many accesses to follow");

    for (int i = 0; i < plan->depth; i++) {
        if (!(plan->watched >> i & 1))
            continue;
        search->window[i].is_complete &= history_outcome() == COMPLETED && !history_gap_reason();
        for (const struct access *access = accesses->access; access < accesses->access + accesses->length; access++)
            if (access->mark >> i & 1)
                touched_add(&search->window[i].touched, access);
    }
}

// How what the thread does between the point before and this one conflicts with the window.
static enum conflict conflict_before(const struct recorded *here, const struct path *path,
                                     const struct window *window) {
    if (!window->is_complete || here == path->points || here[-1].turn != here->turn ||
        !is_preemption(&here[-1].point) || !is_preemption(&here->point))
        return CHANGES_PATH;
    return touched_conflict(&window->touched, path->accesses + here[-1].accesses, path->accesses + here->accesses);
}

static bool extend(int preemptions, const struct path *parent);

static bool extend_at(const struct point *point, int preemptions, const struct path *path) {
    for (int next = 1; next <= program->threads; next++) {
        if (point->candidates & 1u << next) {
            plan->departure[plan->depth++] = (struct departure){*point, next};
            if (!extend(preemptions - is_preemption(point), path))
                return false;
            plan->depth--;
        }
    }
    return true;
}

// A preemption is left out if the thread has done nothing, since the one before, that conflicts with what the others
// did there. The two give the same histories.
static bool extend_along(const struct path *path, int preemptions, bool has_gap) {
    struct window *window = &search->window[plan->depth];
    uint32_t outer = plan->watched;
    window->is_complete = false;
    for (const struct recorded *here = path->points; here < path->end; here++) {
        if (has_gap && here->point.occurrence > (path->end - path->points < QUICK_POINTS ? QUICK_OCCURRENCES : 1))
            continue;
        enum conflict conflict = conflict_before(here, path, window);
        if (conflict == NO_CONFLICT)
            continue;
        if (conflict == CHANGES_PATH && (window->is_complete = PRUNES && !has_gap && is_preemption(&here->point))) {
            touched_clear(&window->touched);
            plan->watched |= 1u << plan->depth;
        }
        if (!extend_at(&here->point, preemptions, path))
            return false;
        plan->watched = outer;
    }
    return true;
}

// Tries the schedules that extend the plan by exactly so many preemptions.
static bool extend(int preemptions, const struct path *parent) {
    run_plan(preemptions > 0);
    bool is_too_deep = plan->depth == MAX_DEPTH && plan->points > 0;
    if (is_too_deep)
        history_revise(history_outcome(), "a schedule has more switches than the driver can hold");
    bool has_gap = history_gap_reason();
    struct path path = {.points = parent->end, .accesses = parent->accesses_end};
    path.end = mempcpy(path.points, plan->point, plan->points * sizeof *path.points);
    path.accesses_end =
        mempcpy(path.accesses, accesses->access, preemptions ? accesses->length * sizeof *path.accesses : 0);
    return search->after_run(preemptions == 0) && (is_too_deep || extend_along(&path, preemptions, has_gap));
}

bool complete_search(int preemptions, enum heap_mode heap, bool (*after_run)(bool)) {
    search->heap = heap;
    search->after_run = after_run;
    plan->depth = 0;
    plan->watched = 0;
    return extend(preemptions, &search->root);
}
