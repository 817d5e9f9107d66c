#include "visits.h"

#include "history.h"

enum { PLACES_COUNTED = 1 << 14 };

static _Thread_local struct {
    struct visits *table;
    uint32_t round, counted;
    // How often any place has been reached in another state than the time before.
    uint32_t changes;
} self = {.round = 1};

static struct visits *visits_of(uintptr_t code) {
    if (!self.table)
        self.table = reserve(PLACES_COUNTED * sizeof *self.table);
    for (uintptr_t i = code;; i++) {
        struct visits *visits = &self.table[i % PLACES_COUNTED];
        if (visits->round != self.round) {
            if (++self.counted == PLACES_COUNTED)
                abandon_run("one call runs through too much code to trace");
            *visits = (struct visits){.code = code, .round = self.round};
        }
        if (visits->code == code)
            return visits;
    }
}

const struct visits *visits_count(uintptr_t code, uint32_t state) {
    struct visits *visits = visits_of(code);
    visits->count++;
    self.changes += state != visits->state;
    visits->repeats = self.changes == visits->changes ? visits->repeats + 1 : 0;
    visits->changes = self.changes;
    visits->state = state;
    return visits;
}

void visits_forget(void) {
    self.round++;
    self.counted = 0;
}
