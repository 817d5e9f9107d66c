#include "protocol/replies.h"

#include "base/memory.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "protocol/program.h"

#include <string.h>

// The checker can stop a search only in answer to a history, so one is sent now and then even if it is not new.
enum { MOST_REPEATED = 256, REMEMBERED = 1 << 14 };

static struct {
    enum { WANTS_MORE, OWES_ANSWER, SENT_PROGRAM } checker;
    unsigned repeated;
    uint64_t programs;
    uint64_t sent[REMEMBERED]; // a later hash may displace an earlier one
} * state;

void replies_set_up(void) {
    state = reserve_kept(sizeof *state);
    state->checker = OWES_ANSWER;
}

// An answer is read as late as possible, so that running and judging overlap.
static bool wants_more(void) {
    if (state->checker == OWES_ANSWER) {
        const char *answer = channel_read_line();
        state->checker = strcmp(answer, "more") == 0 ? WANTS_MORE : SENT_PROGRAM;
        if (state->checker == SENT_PROGRAM && strcmp(answer, "program") != 0)
            fail("a program was due");
    }
    return state->checker == WANTS_MORE;
}

void replies_await_program(void) {
    if (wants_more())
        fail("a program was due");
    program_read();
    state->checker = WANTS_MORE;
    state->repeated = 0;
    state->programs++;
}

static bool is_new(uint64_t extras) {
    uint64_t hash = history_hash() ^ extras ^ scramble(state->programs), *cell = &state->sent[hash % REMEMBERED];
    bool is_new = *cell != hash;
    *cell = hash;
    return is_new;
}

static bool begin_reply(void) {
    if (!wants_more())
        return false;
    if (state->repeated)
        channel_print("repeated %u\n", state->repeated);
    state->repeated = 0;
    state->checker = OWES_ANSWER;
    return true;
}

bool replies_offer(void (*print)(void), uint64_t extras, bool needed) {
    if (!is_new(extras) && !needed && state->repeated < MOST_REPEATED) {
        state->repeated++;
        return true;
    }
    if (!begin_reply())
        return false;
    print();
    channel_flush();
    // The next run is likely to be unwanted, and may be as slow to end.
    return history_outcome() == COMPLETED || wants_more();
}

void replies_end(const char *gap, void (*print)(void)) {
    if (!begin_reply())
        return;
    channel_print("%s%s", gap ? "undecided " : "done", gap ? gap : "");
    if (!gap && print)
        print();
    channel_print("\n");
    channel_flush();
}
