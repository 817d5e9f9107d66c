#include "search/saved.h"

#include "base/memory.h"
#include "protocol/channel.h"
#include "watch/symbols.h"

#include <stdio.h>
#include <string.h>

// Each departure is THREAD/CALL/PLACE/OCCURRENCE/NEXT. This word comes first for a run on the heap that reuses blocks.
static const char REUSE[] = "reuse";
static const char *const places[] = {"fork", "end", "wait", "call", "dealloc", "copy"};

struct schedule *saved_schedule;

void saved_set_up(void) {
    saved_schedule = reserve_shared(sizeof *saved_schedule);
}

static bool is_at(const struct point *at, const struct point *point) {
    return at->call == point->call && at->place == point->place && at->occurrence == point->occurrence;
}

int saved_departure(const struct departure *departure, const struct point *point) {
    const struct point *at = &departure->at;
    // If the run has taken another path than its schedule, the thread to switch to may have ended.
    return is_at(at, point) && at->thread == point->thread && point->candidates & 1u << departure->next
               ? departure->next
               : 0;
}

// The schedule being followed, and where in it each thread's next departure is.
static const struct schedule *followed;
static int cursor[MAX_THREADS + 1];

static void advance(int thread) {
    do
        cursor[thread]++;
    while (cursor[thread] < followed->length && followed->departure[cursor[thread]].at.thread != thread);
}

static void begin(const struct schedule *schedule) {
    followed = schedule;
    for (int thread = 0; thread <= MAX_THREADS; thread++) {
        cursor[thread] = -1;
        advance(thread);
    }
}

static bool is_past(const struct point *at, const struct point *point) {
    return point->place == AT_END || at->call < point->call || (at->call == point->call && point->place == BEFORE_CALL);
}

// A shrunk trace or a rebuilt runtime may take another path than the schedule's. A departure that is missed is then
// made after its call, and a thread that has got ahead gives way to the one whose departure is due first.
static int follow(const struct point *point) {
    int self = point->thread, reached = -1;
    // A thread that resumes stands at the same point again, so that can have several departures in a row.
    for (bool is_exact = false; !is_exact && cursor[self] < followed->length; advance(self)) {
        const struct point *at = &followed->departure[cursor[self]].at;
        if (!(is_exact = is_at(at, point)) && !is_past(at, point))
            break;
        reached = cursor[self];
    }
    if (reached < 0)
        return 0;
    int next = followed->departure[reached].next;
    for (int other = 1; other <= MAX_THREADS; other++)
        if (point->candidates & 1u << other && cursor[other] < reached)
            reached = cursor[next = other];
    return point->candidates & 1u << next ? next : 0;
}

static void begin_saved(void) {
    begin(saved_schedule);
}

static void begin_taken(void) {
    begin(schedule_taken);
}

const struct strategy saved_strategy = {.begin = begin_saved, .choose = follow};
const struct strategy repeating_strategy = {.begin = begin_taken, .choose = follow};

void saved_print(const struct schedule *schedule, enum heap_mode heap) {
    if (schedule->length == 0 && heap == HEAP_POISON)
        return;
    channel_print("schedule%s%s", heap == HEAP_REUSE ? " " : "", heap == HEAP_REUSE ? REUSE : "");
    for (const struct departure *one = schedule->departure; one < schedule->departure + schedule->length; one++)
        channel_print(" %d/%u/%s/%u/%d", one->at.thread, one->at.call,
                      one->at.place < PLACES ? places[one->at.place] : symbols_name(one->at.place), one->at.occurrence,
                      one->next);
    channel_print("\n");
}

// Reads one word and the space after it. A place in the runtime's code is left in `name`, and given as PLACES.
static bool parse_departure(const char **rest, struct departure *departure, char name[static 200]) {
    struct point *at = &departure->at;
    char word[256];
    size_t length = strcspn(*rest, " ");
    snprintf(word, sizeof word, "%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] == ' ');
    if (sscanf(word, "%d/%u/%199[^/]/%u/%d", &at->thread, &at->call, name, &at->occurrence, &departure->next) != 5)
        return false;
    for (at->place = 0; at->place < PLACES && strcmp(name, places[at->place]) != 0;)
        at->place++;
    return 1 <= departure->next && departure->next <= MAX_THREADS;
}

static const char *after_heap(const char *words) {
    size_t length = strlen(REUSE);
    return strncmp(words, REUSE, length) == 0 ? words + length + (words[length] == ' ') : words;
}

bool saved_parse(const char *words, struct schedule *schedule, enum heap_mode *heap) {
    const char *rest = after_heap(words);
    *heap = rest == words ? HEAP_POISON : HEAP_REUSE;
    for (schedule->length = 0; *rest; schedule->length++) {
        struct departure *departure = &schedule->departure[schedule->length];
        char name[200];
        if (schedule->length == MAX_DEPARTURES || !parse_departure(&rest, departure, name))
            return false;
        if (departure->at.place == PLACES && !(departure->at.place = symbols_find(name)))
            return false;
    }
    return true;
}

int saved_preemptions(const char *words) {
    int preemptions = 0;
    for (const char *rest = after_heap(words); *rest;) {
        struct departure departure;
        char name[200];
        if (!parse_departure(&rest, &departure, name))
            return -1;
        preemptions += is_preemption(&departure.at);
    }
    return preemptions;
}
