#include "search/data_races.h"

#include "base/memory.h"
#include "protocol/history.h"
#include "search/order.h"
#include "thread/threads.h"

// Races are only noted, so one past these limits may go unseen.
enum { MAX_RECORDS = 1 << 20, MAX_RANGE = 4096, BUCKETS = 512, WORD = 8 };

// A thread's last read or write of some bytes of a word. On the poisoned heap, none goes stale.
static struct record {
    uintptr_t word, code;
    struct record *next;
    uint32_t time;
    uint8_t bytes, thread;
    bool writes;
} * records, *buckets[BUCKETS];

static size_t record_count;

void data_races_set_up(void) {
    records = reserve(MAX_RECORDS * sizeof *records);
}

static void access_word(struct record access) {
    struct record **bucket = &buckets[access.word % BUCKETS], *own = NULL;
    for (struct record *earlier = *bucket; earlier; earlier = earlier->next) {
        if (earlier->word != access.word || !(earlier->bytes & access.bytes))
            continue;
        if (earlier->thread == access.thread && earlier->bytes == access.bytes && earlier->writes == access.writes)
            own = earlier;
        else if ((earlier->writes || access.writes) && !order_covers(earlier->thread, earlier->time))
            history_aside(ASIDE_REMARK, earlier->code, access.code, "dataRace @ @");
    }
    if (own) {
        own->time = access.time;
        own->code = access.code;
    } else if (record_count < MAX_RECORDS) {
        access.next = *bucket;
        *(*bucket = &records[record_count++]) = access;
    }
}

void data_races_access(const struct touch *touch) {
    uint32_t time = threads_current() == 0 ? 0 : order_now();
    if (!time)
        return;

    uintptr_t begin = (uintptr_t)touch->address, end = begin + (touch->size < MAX_RANGE ? touch->size : MAX_RANGE);
    for (uintptr_t at = begin; at < end; at = (at / WORD + 1) * WORD) {
        size_t length = end - at < WORD ? end - at : WORD;
        access_word((struct record){.word = at / WORD,
                                    .code = touch->code,
                                    .time = time,
                                    .bytes = (uint8_t)(((1u << length) - 1) << at % WORD),
                                    .thread = (uint8_t)threads_current(),
                                    .writes = touch->action & ACTION_WRITE});
    }
}
