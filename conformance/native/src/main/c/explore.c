#include "explore.h"

#include "code.h"
#include "history.h"
#include "run.h"

#include <sched.h>
#include <string.h>

enum { MAX_WORD = 200, MAX_STACKED_POINTS = 1 << 26, ATTEMPTS = 3 };

// A recording with a gap cannot lead to a pass, so only the visits that are quick to reach are searched for a failure.
enum { QUICK_OCCURRENCES = 64 };

static const struct program *program;
static history_sink *sink;
static struct schedule schedule;
static const char *gap;

static const char *const places[] = {"fork", "end", "wait", "call", "dealloc"};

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

static bool offer(void) {
    note_gap(history_gap_reason());
    if (history_outcome() == ABANDONED)
        return true;
    char words[COUNT_OF(schedule.departure) * MAX_WORD] = "", *end = words;
    for (int i = 0; i < schedule.length; i++)
        end += sprintf(end, i ? " %s" : "%s", spell(&schedule.departure[i]));
    return sink(schedule.length ? words : NULL);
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
    if (schedule.length == COUNT_OF(schedule.departure)) {
        note_gap("a schedule has more switches than the driver can hold");
        return false;
    }
    schedule.departure[schedule.length++] = (struct departure){at, next};
    return true;
}

// Offers every schedule that extends the current one by exactly so many preemptions. `points` is spare room.
static bool search(int preemptions, struct point *points) {
    run_schedule(preemptions > 0);
    // This schedule has been offered untraced. If it had ended early then, the search would not have gone on.
    if (preemptions > 0 && history_outcome() != COMPLETED)
        history_gap("the runtime cannot be traced to the end of a run; does it block or handle SIGSEGV or SIGTRAP?");
    const char *left_out = history_gap_reason();
    note_gap(left_out);
    if (preemptions == 0 && !offer())
        return false;

    struct point *end = mempcpy(points, recording->point, recording->length * sizeof *points);
    for (const struct point *point = points; point < end; point++) {
        if (left_out && point->occurrence > QUICK_OCCURRENCES)
            continue;
        for (int next = 1; next <= program->threads; next++) {
            if (point->candidates & 1u << next && depart(*point, next)) {
                if (!search(preemptions - is_preemption(point), end))
                    return false;
                schedule.length--;
            }
        }
    }
    return true;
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
    static struct point *points;
    if (!points)
        points = reserve(MAX_STACKED_POINTS * sizeof *points);

    schedule.length = 0;
    if (program->schedule[0] && restore_schedule()) {
        run_schedule(false);
        if (!offer())
            return;
    }
    // The fewest preemptions come first, so the first failure is among the simplest.
    schedule.length = 0;
    for (int preemptions = 0, most = most_preemptions(); preemptions <= most; preemptions++)
        if (!search(preemptions, points))
            return;
}

static void explore_heaps(void) {
    schedule.length = 0;
    run(program, HEAP_POISON, NULL);
    offer();
    run(program, HEAP_REUSE, NULL);
    offer();
}

const char *explore(const struct program *new_program, history_sink *new_sink) {
    program = new_program;
    sink = new_sink;
    gap = NULL;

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
