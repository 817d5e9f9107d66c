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

int saved_departure(const struct departure *departure, const struct point *point) {
    const struct point *at = &departure->at;
    // If the run has taken another path than its schedule, the thread to switch to may have ended.
    return at->place == point->place && at->occurrence == point->occurrence && at->thread == point->thread &&
                   at->call == point->call && point->candidates & 1u << departure->next
               ? departure->next
               : 0;
}

static int follow(const struct schedule *followed, const struct point *point) {
    int taken = (int)threads_departures();
    return taken < followed->length ? saved_departure(&followed->departure[taken], point) : 0;
}

static int follow_saved(const struct point *point) {
    return follow(saved_schedule, point);
}

static int follow_taken(const struct point *point) {
    return follow(schedule_taken, point);
}

const struct strategy saved_strategy = {.choose = follow_saved}, repeating_strategy = {.choose = follow_taken};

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
