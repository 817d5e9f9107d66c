#include "data_races.h"

#include "history.h"
#include "order.h"
#include "threads.h"

// Races are only noted, so one past these limits may go unseen.
enum { MAX_RECORDS = 1 << 20, MAX_RANGE = 4096, BUCKETS = 512, WORD = 8 };

// A thread's last read or write of some bytes of a word. A race's heap never hands a block out twice, so none goes
// stale.
static struct record {
    uintptr_t word, code;
    struct record *next;
    uint32_t time;
    uint8_t bytes, thread;
    bool writes;
} * records, *buckets[BUCKETS];

static size_t record_count;

static void access_word(struct record access) {
    struct record **bucket = &buckets[access.word % BUCKETS], *own = NULL;
    for (struct record *earlier = *bucket; earlier; earlier = earlier->next) {
        if (earlier->word != access.word || !(earlier->bytes & access.bytes))
            continue;
        if (earlier->thread == access.thread && earlier->bytes == access.bytes && earlier->writes == access.writes)
            own = earlier;
        else if ((earlier->writes || access.writes) && !order_covers(earlier->thread, earlier->time))
            history_data_race(earlier->code, access.code);
    }
    if (own) {
        own->time = access.time;
        own->code = access.code;
    } else if (record_count < MAX_RECORDS) {
        access.next = *bucket;
        *(*bucket = &records[record_count++]) = access;
    }
}

void data_races_access(const volatile void *address, size_t size, bool writes, uintptr_t code) {
    uint32_t time = threads_current() == 0 ? 0 : order_now();
    if (!time)
        return;
    if (!records)
        records = reserve(MAX_RECORDS * sizeof *records);
    uintptr_t begin = (uintptr_t)address, end = begin + (size < MAX_RANGE ? size : MAX_RANGE);
    for (uintptr_t at = begin; at < end; at = (at / WORD + 1) * WORD) {
        size_t length = end - at < WORD ? end - at : WORD;
        access_word((struct record){.word = at / WORD,
                                    .code = code,
                                    .time = time,
                                    .bytes = (uint8_t)(((1u << length) - 1) << at % WORD),
                                    .thread = (uint8_t)threads_current(),
                                    .writes = writes});
    }
}
