#include "explore.h"

#include "child.h"
#include "code.h"
#include "conflicts.h"
#include "debugger.h"
#include "history.h"
#include "run.h"

#include <sched.h>
#include <string.h>

enum { MAX_WORD = 200, MAX_STACKED = 1 << 26, ATTEMPTS = 3 };

// A recording with a gap cannot lead to a pass, so only the visits that are quick to reach are searched for a failure.
enum { QUICK_OCCURRENCES = 64 };

// A run at full speed takes about as long as tracing this many instructions.
enum { STEPS_PER_RUN = 500 };

// The tests build a driver that tries every point, to compare the two.
#ifndef PRUNES
#define PRUNES true
#endif

// For each departure of the schedule that is a preemption: what the other threads touch until its thread resumes, in
// all the schedules that begin so.
static struct window {
    struct touched touched;
    uint64_t steps;     // the most that one of those runs traced
    uint64_t unwatched; // points tried since
    bool is_complete;
} * windows;

// A copy of what one run recorded. The copies of the runs that extend it follow it in memory.
struct path {
    struct point *points, *end;
    struct access *accesses, *accesses_end;
};

static const struct program *program;
static history_sink *sink;
static struct schedule schedule;
// The first schedule that showed a missing order. A wrong result says more, so the search looks for one first.
static struct schedule unordered;
static bool has_unordered;
static const char *gap;

static const char *const places[] = {"fork", "end", "wait", "call", "dealloc", "copy"};

// THREAD/CALL/PLACE/OCCURRENCE/NEXT. The next call reuses the buffer.
static const char *spell(const struct departure *departure) {
    static char word[MAX_WORD];
    const struct point *at = &departure->at;
    snprintf(word, sizeof word, "%d/%u/%s/%u/%d", at->thread, at->call,
             at->place < PLACES ? places[at->place] : code_name(at->place), at->occurrence, departure->next);
    return word;
}

static void note_gap(const char *reason) {
    if (!gap)
        gap = reason;
}

static bool offer(bool with_unordered) {
    note_gap(history_gap_reason());
    if (history_outcome() == ABANDONED)
        return true;
    char words[MAX_DEPARTURES * MAX_WORD] = "", *end = words;
    for (int i = 0; i < schedule.length; i++)
        end += sprintf(end, i ? " %s" : "%s", spell(&schedule.departure[i]));
    if (history_is_unordered() && !has_unordered) {
        unordered = schedule;
        has_unordered = true;
    }
    return sink(schedule.length ? words : NULL, with_unordered);
}

static void run_schedule(bool records_preemptions) {
    schedule.records_preemptions = records_preemptions;
    // A thread that only seemed stuck may have been moved on, which another attempt is unlikely to repeat.
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        run(program, HEAP_POISON, &schedule);
        if (recording->departures_taken == schedule.length)
            return;
    }
    history_gap("the runtime took another path through the same schedule, and never reached a planned switch");
}

static bool depart(struct point at, int next) {
    if (schedule.length == MAX_DEPARTURES) {
        note_gap("a schedule has more switches than the driver can hold");
        return false;
    }
    schedule.departure[schedule.length++] = (struct departure){at, next};
    return true;
}

static bool is_watched(int departure) {
    return schedule.watched >> departure & 1;
}

// Runs the schedule, and adds what it touches to the windows that are watched.
static void run_and_watch(bool records_preemptions) {
    run_schedule(records_preemptions);
    bool is_complete = history_outcome() == COMPLETED && !history_gap_reason();
    for (int i = 0; i < schedule.length; i++) {
        if (!is_watched(i))
            continue;
        windows[i].is_complete &= is_complete;
        if (windows[i].steps < progress->steps)
            windows[i].steps = progress->steps;
        for (const struct access *access = accesses->access; access < accesses->access + accesses->length; access++)
            if (access->during >> i & 1)
                touched_add(&windows[i].touched, access);
    }
    // Tracing may itself be the cause, and this run does not depend on it.
    if (!is_complete && !records_preemptions && schedule.watched) {
        uint32_t watched = schedule.watched;
        schedule.watched = 0;
        run_schedule(false);
        schedule.watched = watched;
    }
}

// How what the thread does between the point before and this one conflicts with the window.
static enum conflict conflict_before(const struct point *point, const struct path *path, const struct window *window) {
    if (point == path->points || point[-1].turn != point->turn || !is_preemption(&point[-1]) || !is_preemption(point))
        return CHANGES_PATH;
    return touched_conflict(&window->touched, path->accesses + point[-1].accesses, path->accesses + point->accesses);
}

// Whether tracing the others at this point is likely to save more than it costs, going by when they were last traced.
// They may do far less by now, as when they wait for a lock, so the runs made without tracing count towards another
// try.
static bool is_worth_watching(const struct point *point, const struct path *path, const struct window *window) {
    uint64_t saved = window->unwatched * STEPS_PER_RUN / 2;
    while (saved < window->steps && ++point < path->end) {
        enum conflict conflict = conflict_before(point, path, window);
        if (conflict == CHANGES_PATH)
            break;
        if (conflict == NO_CONFLICT)
            saved += STEPS_PER_RUN;
    }
    return saved >= window->steps;
}

static bool search(int preemptions, const struct path *parent);

static bool search_from(const struct point *point, int preemptions, const struct path *path) {
    for (int next = 1; next <= program->threads; next++) {
        if (point->candidates & 1u << next && depart(*point, next)) {
            if (!search(preemptions - is_preemption(point), path))
                return false;
            schedule.length--;
        }
    }
    return true;
}

// A preemption is left out if the thread has done nothing, since the one before, that conflicts with what the others
// did there. The two give the same histories.
static bool search_along(const struct path *path, int preemptions, bool has_gap) {
    struct window *window = &windows[schedule.length];
    uint32_t outer = schedule.watched;
    touched_clear(&window->touched);
    window->steps = window->unwatched = 0;
    window->is_complete = false;

    for (const struct point *point = path->points; point < path->end; point++) {
        if (has_gap && point->occurrence > QUICK_OCCURRENCES) {
            window->is_complete = false;
            continue;
        }
        enum conflict conflict = window->is_complete ? conflict_before(point, path, window) : CHANGES_PATH;
        if (conflict == NO_CONFLICT)
            continue;
        if (conflict == CHANGES_PATH) {
            // With more preemptions to come, the others are traced in any case.
            window->is_complete = PRUNES && !has_gap && is_preemption(point) && schedule.length < MAX_DEPARTURES &&
                                  (preemptions > 1 || is_worth_watching(point, path, window));
            if (window->is_complete) {
                touched_clear(&window->touched);
                window->steps = window->unwatched = 0;
                schedule.watched |= 1u << schedule.length;
            } else {
                window->unwatched++;
            }
        }
        if (!search_from(point, preemptions, path))
            return false;
        schedule.watched = outer;
    }
    return true;
}

// Offers the schedules that extend the current one by exactly so many preemptions.
static bool search(int preemptions, const struct path *parent) {
    run_and_watch(preemptions > 0);
    // This schedule has been offered before. If it had ended early then, the search would not have gone on, unless it
    // was by an abort that the contract allows.
    if (preemptions > 0 && history_outcome() != COMPLETED && history_outcome() != ABORTED)
        history_gap("the runtime cannot be traced to the end of a run; does it block or handle SIGSEGV or SIGTRAP?");
    const char *left_out = history_gap_reason();
    note_gap(left_out);
    if (preemptions == 0 && !offer(false))
        return false;

    struct path path = {.points = parent->end, .accesses = parent->accesses_end};
    path.end = mempcpy(path.points, recording->point, recording->length * sizeof *path.points);
    path.accesses_end = mempcpy(path.accesses, accesses->access, accesses->length * sizeof *path.accesses);
    return search_along(&path, preemptions, left_out != NULL);
}

static bool depart_as_spelled(const char *word) {
    for (const struct point *point = recording->point; point < recording->point + recording->length; point++) {
        for (int next = 1; next <= program->threads; next++) {
            if (point->candidates & 1u << next && strcmp(spell(&(struct departure){*point, next}), word) == 0)
                return depart(*point, next);
        }
    }
    return false;
}

// A saved offset is never trusted, only looked for among the points of a fresh recording. In a rebuilt library it may
// lie in the middle of an instruction.
static bool restore_schedule(void) {
    char words[sizeof program->schedule];
    for (char *rest = strcpy(words, program->schedule); rest;) {
        run_schedule(true);
        if (!depart_as_spelled(strsep(&rest, " ")))
            return false;
    }
    return true;
}

// Two preemptions cost the square of one, so a race that was found with one is searched for again with one.
static int most_preemptions(void) {
    if (!program->schedule[0])
        return program->preemptions;
    int saved = 0;
    char words[sizeof program->schedule], place[MAX_WORD];
    for (char *rest = strcpy(words, program->schedule); rest;) {
        if (sscanf(strsep(&rest, " "), "%*d/%*u/%199[^/]", place) != 1)
            return program->preemptions;
        saved += strcmp(place, places[AT_FORK]) && strcmp(place, places[AT_END]) && strcmp(place, places[AT_WAIT]);
    }
    return saved > 1 || program->preemptions < 1 ? program->preemptions : 1;
}

static void explore_schedules(void) {
    static struct path root;
    if (!windows) {
        windows = reserve((MAX_DEPARTURES + 1) * sizeof *windows);
        root.end = reserve(MAX_STACKED * sizeof *root.end);
        root.accesses_end = reserve(MAX_STACKED * sizeof *root.accesses_end);
    }

    schedule.watched = 0;
    schedule.length = 0;
    if (program->schedule[0] && restore_schedule()) {
        run_schedule(false);
        if (!offer(true))
            return;
    }
    // The fewest preemptions come first, so the first failure is among the simplest.
    schedule.length = 0;
    for (int preemptions = 0, most = most_preemptions(); preemptions <= most; preemptions++) {
        if (!search(preemptions, &root))
            return;
        if (has_unordered && (preemptions > 0 || most == 0)) {
            schedule = unordered;
            schedule.watched = 0;
            run_schedule(false);
            offer(true);
            return;
        }
    }
}

static void explore_heaps(void) {
    schedule.length = 0;
    run(program, HEAP_POISON, NULL);
    offer(false);
    run(program, HEAP_REUSE, NULL);
    offer(false);
}

void explore_for_debugger(const struct program *new_program, FILE *out) {
    program = new_program;
    schedule.watched = 0;
    schedule.length = 0;
    if (program->schedule[0] && !restore_schedule())
        fail("the saved schedule no longer fits");
    debugger_want(program, out);
    schedule.records_preemptions = false;
    run(program, program->debug.run == 2 && !program->threads ? HEAP_REUSE : HEAP_POISON,
        program->threads ? &schedule : NULL);
}

const char *explore(const struct program *new_program, history_sink *new_sink) {
    program = new_program;
    sink = new_sink;
    gap = NULL;
    has_unordered = false;

    // Only one thread is ever ready, and waking it on another core is slow. The kernel picks the core afresh for each
    // program, so drivers that run side by side spread out.
    cpu_set_t allowed, here;
    sched_getaffinity(0, sizeof allowed, &allowed);
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    if (program->threads)
        explore_schedules();
    else
        explore_heaps();
    sched_setaffinity(0, sizeof allowed, &allowed);
    return gap;
}
