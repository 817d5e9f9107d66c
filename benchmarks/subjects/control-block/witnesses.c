// A scenario of legal calls for each defect, which must fail with that defect and pass without it.
// cc -O1 -g -pthread -fsanitize=address witnesses.c && ./a.out [NUMBER]
//
// runtime.c is included unchanged, with its atomics and locks wrapped so that one thread runs at a time and can be
// preempted around any of them. A scenario fixes the order of the turns, and every length of its cut turns is tried.
#define _GNU_SOURCE
#include "runtime.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PASSED = 0, FAILED = 1, FIRST_CUT_TOO_LATE = 10, SECOND_CUT_TOO_LATE = 11, MAX_THREADS = 3 };

const char *__asan_default_options(void) {
    return "symbolize=0:print_legend=0:detect_leaks=0";
}

static void check(bool ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "%s\n", what);
        _exit(FAILED);
    }
}

// ---- The scheduler

// A letter for each turn. A capital runs until it ends, blocks or hands over. A small one is also cut short.
static const char *turns = "";
static int cuts[2], cuts_begun, cuts_made[2], steps_left, threads, fruitless_turns;
static bool finished[MAX_THREADS];
static sem_t baton[MAX_THREADS];
static _Thread_local int me = -1;
static _Thread_local bool unbroken; // set for preparation that is not worth preempting

static int next_thread(void) {
    steps_left = 0;
    while (*turns) {
        char turn = *turns++;
        bool cut = turn >= 'a';
        int thread = turn - (cut ? 'a' : 'A');
        steps_left = cut ? cuts[cuts_begun++] : 0;
        if (!finished[thread])
            return thread;
        steps_left = 0;
    }
    for (int i = 1; i <= threads; i++) {
        if (!finished[(me + i) % threads])
            return (me + i) % threads;
    }
    return -1;
}

static void hand_over(void) {
    sem_post(&baton[next_thread()]);
    sem_wait(&baton[me]);
}

static void step(void) {
    if (me < 0)
        return;
    fruitless_turns = 0;
    if (!unbroken && steps_left > 0 && --steps_left == 0) {
        cuts_made[cuts_begun - 1] = true;
        hand_over();
    }
}

static void stepped_lock(pthread_mutex_t *mutex) {
    step();
    while (pthread_mutex_trylock(mutex) != 0) {
        check(me >= 0 && ++fruitless_turns < 20, "deadlock");
        hand_over();
    }
    step();
}

#define STEPPED(call)                                                                                                  \
    ({                                                                                                                 \
        step();                                                                                                        \
        __auto_type result_ = (call);                                                                                  \
        step();                                                                                                        \
        result_;                                                                                                       \
    })
#undef atomic_load_explicit
#undef atomic_store_explicit
#undef atomic_compare_exchange_strong_explicit
#undef atomic_compare_exchange_weak_explicit
#undef atomic_fetch_sub_explicit
#undef atomic_fetch_or
#define atomic_load_explicit(p, order) STEPPED(__atomic_load_n(p, order))
#define atomic_store_explicit(p, value, order) (step(), __atomic_store_n(p, value, order), step())
#define atomic_compare_exchange_strong_explicit(p, old, new, won, lost)                                                \
    STEPPED(__atomic_compare_exchange_n(p, old, new, false, won, lost))
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
#define atomic_fetch_sub_explicit(p, n, order) STEPPED(__atomic_fetch_sub(p, n, order))
#define atomic_fetch_or(p, n) STEPPED(__atomic_fetch_or(p, n, __ATOMIC_SEQ_CST))
#define pthread_mutex_lock stepped_lock
#define pthread_mutex_unlock(mutex) (pthread_mutex_unlock(mutex), step())

static int planted;
#undef DEFECT
#define DEFECT planted
#include "runtime.c"

// ---- What the scenarios share

enum { HELD = RT_OWNS | RT_ATOMIC, MANY = 64 };

static int live, kept_count;
static rt_object *x, *y, *property, *kept[MANY];
static rt_weak w, v, kept_slots[MANY];
static char keys[MANY];
static bool seen;
static unsigned char pair[2];

static void on_dealloc(rt_object *o) {
    (void)o;
    live--;
}
static const rt_class plain = {NULL, sizeof(rt_object), on_dealloc, NULL, rt_retain};
static rt_object *fresh(void) {
    live++;
    return rt_alloc(&plain);
}
static void retain_times(rt_object *o, int n) {
    while (n--)
        rt_retain(o);
}
static void release_times(rt_object *o, int n) {
    while (n--)
        rt_release(o);
}

static void expect_load(rt_weak *slot, rt_object *expected) {
    rt_object *loaded = rt_weak_load(slot);
    check(loaded == expected, "a weak load gave the wrong value");
    rt_release(loaded);
}

static void set_key(int key) {
    rt_object *value = fresh();
    rt_set_associated(x, &keys[key], value, HELD);
    rt_release(value);
}
static void clear_key(int key) {
    rt_set_associated(x, &keys[key], NULL, HELD);
}
static bool has_key(int key) {
    void *pool = rt_pool_push();
    bool has = rt_get_associated(x, &keys[key]) != NULL;
    rt_pool_pop(pool);
    return has;
}
static void expect_key(int key) {
    check(has_key(key), "an association was lost");
}

// Objects with a weak slot each. Two that share a control block show as a wrong load.
static void keep(int n) {
    while (n--) {
        int i = kept_count++;
        kept[i] = fresh();
        rt_weak_init(&kept_slots[i], kept[i]);
    }
}
static void drop(int i) {
    rt_weak_destroy(&kept_slots[i]);
    rt_store_strong(&kept[i], NULL);
}
static void audit(void) {
    keep(2 * MAGAZINE_SIZE);
    for (int i = 0; i < kept_count; i++)
        expect_load(&kept_slots[i], kept[i]);
}
static void end_thread(void) {
    thread_exit(this_thread());
}

// ---- The scenarios. x and y start with one reference each, and whatever they and the property hold is released last.

static void fill_property(void) {
    property = fresh();
}
static void get_property(void) {
    rt_get_property(&property, true);
}
static void set_property(void) {
    rt_set_property(&property, y, HELD);
}
static void copy_property(void) {
    rt_set_property(&property, y, HELD | RT_COPIES);
}

static void weak_x(void) {
    rt_weak_init(&w, x);
}
static void kill_x(void) {
    rt_store_strong(&x, NULL);
}
static void dead_slot(void) {
    weak_x();
    kill_x();
}
static void two_dead_slots(void) {
    rt_weak_init(&v, x);
    dead_slot();
}
static void load_w(void) {
    rt_release(rt_weak_load(&w));
}
static void store_y(void) {
    rt_weak_store(&w, y);
}
static void w_is_x(void) {
    expect_load(&w, x);
}
static void w_is_y(void) {
    expect_load(&w, y);
}
static void copy_w(void) {
    rt_weak_copy(&v, &w);
}
static void destroy_w(void) {
    rt_weak_destroy(&w);
}
static void destroy_v(void) {
    rt_weak_destroy(&v);
}
static void weak_x_and_load(void) {
    rt_weak_init(&v, x);
    expect_load(&v, x);
}
static void load_not_y(void) {
    rt_object *loaded = rt_weak_load(&w);
    check(loaded != y, "a weak load gave an object that was never in the slot");
    rt_release(loaded);
}
static void recycle_block(void) {
    rt_weak_store(&w, NULL);
    kill_x();
    rt_weak_init(&v, y);
}

static void overflow_page(rt_object *o) {
    unbroken = true;
    for (int i = 0; i < PAGE_CELLS; i++)
        rt_autorelease(rt_retain(o));
    unbroken = false;
    rt_autorelease(rt_retain(o));
}
static void overflow_x(void) {
    overflow_page(x);
}
static void overflow_y(void) {
    overflow_page(y);
    hand_over();
}

static void set_0(void) {
    set_key(0);
}
static void set_1(void) {
    set_key(1);
}
static void set_3(void) {
    set_key(3);
}
static void set_4(void) {
    set_key(4);
}
static void get_0(void) {
    has_key(0);
}
static void expect_0(void) {
    expect_key(0);
}
static void expect_0_and_1(void) {
    expect_key(0);
    expect_key(1);
}
static void set_0_and_tell(void) {
    set_key(0);
    seen = true;
}
static void get_0_and_tell(void) {
    seen = has_key(0);
}
static void get_0_twice(void) {
    get_0();
    if (seen)
        expect_0();
}
static void get_0_now_and_later(void) {
    get_0();
    hand_over();
    if (seen)
        expect_0();
}
static void remove_all(void) {
    rt_remove_associations(x);
}
static void full_table(void) {
    for (int k = 0; k < 3; k++)
        set_key(k);
}
static void sparse_table(void) {
    for (int k = 0; k < 7; k++)
        set_key(k);
    for (int k = 3; k < 7; k++)
        clear_key(k);
}
static void clear_2(void) {
    clear_key(2);
}
static void expect_0_1_and_3(void) {
    expect_0_and_1();
    expect_key(3);
}

static void full_header(void) {
    retain_times(x, COUNT_MASK - 1);
}
static void about_to_borrow(void) {
    retain_times(x, COUNT_MASK);
    release_times(x, SPILL_STEP - 1);
}
static void retain_x(void) {
    rt_retain(x);
}
static void release_x(void) {
    rt_release(x);
}
static void release_step(void) {
    release_times(x, SPILL_STEP);
}
static void release_rest_of_spill(void) {
    release_times(x, COUNT_MASK - SPILL_STEP);
}
static void release_twice(void) {
    release_times(x, 2);
}

static void stock_free_list(void) {
    keep(2 * MAGAZINE_BATCH);
    while (kept_count)
        drop(--kept_count);
    end_thread();
}
static void keep_batch(void) {
    keep(MAGAZINE_BATCH);
}
static void keep_batch_but_last(void) {
    keep_batch();
    drop(kept_count - 1);
}

static void get_pair(void) {
    unsigned char got[2];
    rt_get_struct(got, pair, sizeof pair);
    check(got[0] == got[1], "a struct was torn");
}
static void set_pair(void) {
    rt_set_struct(pair, (unsigned char[]){1, 1}, sizeof pair);
}

// Which keys make a run that wraps depends on their addresses, so many triples are tried.
static void erase_from_runs(void) {
    for (int a = 0; a < 16; a++)
        for (int b = 16; b < 32; b++)
            for (int c = 32; c < 48; c++) {
                set_key(a);
                set_key(b);
                set_key(c);
                clear_key(a);
                expect_key(b);
                expect_key(c);
                remove_all();
            }
}
static void push_on_full_page(void) {
    void *outer = rt_pool_push();
    for (int i = 1; i < PAGE_CELLS; i++)
        rt_autorelease(fresh());
    int before = live;
    rt_pool_pop(rt_pool_push());
    check(live == before, "a pop released objects of the enclosing pool");
    rt_pool_pop(outer);
}
static void overflow_magazine(void) {
    keep(MAGAZINE_SIZE + 1);
    while (kept_count)
        drop(--kept_count);
}
static void inherit_lookup(void) {
    rt_set_associated(x, keys, y, RT_OWNS);
    rt_get_associated(x, keys);
    kill_x();
    x = fresh();
    weak_x();
    check(!has_key(0), "a new object has a dead one's association");
}
static void load_with_full_header(void) {
    weak_x();
    full_header();
    load_w();
    release_times(x, COUNT_MASK - 1);
}
static void shrink_tables(void) {
    for (int base = 0; base + 7 <= MANY; base += 7) {
        for (int k = 0; k < 7; k++)
            set_key(base + k);
        for (int k = 2; k < 7; k++)
            clear_key(base + k);
        expect_key(base);
        expect_key(base + 1);
        remove_all();
    }
}
static void w_is_x_then_release_twice(void) {
    w_is_x();
    release_twice();
}

typedef void action(void);
typedef struct {
    action *before;
    const char *turns;
    action *threads[MAX_THREADS], *after;
} scenario;

static const scenario scenarios[] = {
    [1] = {fill_property, "aB", {get_property, set_property}, NULL},
    [2] = {dead_slot, "aB", {load_w, store_y}, w_is_y},
    [3] = {NULL, "aBA", {overflow_x, overflow_y}, NULL},
    [4] = {NULL, "aB", {set_0, set_1}, expect_0_and_1},
    [5] = {weak_x, "aB", {get_0_twice, set_0_and_tell}, NULL},
    [6] = {weak_x, "aB", {load_w, kill_x}, NULL},
    [7] = {about_to_borrow, "aB", {release_x, retain_x}, release_step},
    [8] = {full_table, "aB", {set_3, set_4}, expect_0_and_1},
    [9] = {NULL, "aB", {weak_x, weak_x_and_load}, NULL},
    [10] = {fill_property, "aB", {get_property, copy_property}, NULL},
    [11] = {weak_x, "aB", {load_not_y, recycle_block}, NULL},
    [12] = {full_header, "aB", {retain_x, release_step}, release_rest_of_spill},
    [13] = {set_0, "aB", {get_0, remove_all}, NULL},
    [14] = {stock_free_list, "aB", {keep_batch, keep_batch_but_last}, audit},
    [15] = {dead_slot, "aB", {load_w, copy_w}, NULL},
    [16] = {sparse_table, "aB", {clear_2, set_3}, expect_0_1_and_3},
    [17] = {two_dead_slots, "aB", {destroy_w, destroy_v}, audit},
    [18] = {NULL, "abA", {get_pair, set_pair}, NULL},
    [19] = {weak_x, "aBaC", {w_is_x, retain_x, retain_x}, w_is_x_then_release_twice},
    [20] = {weak_x, "CaBC", {set_0, get_0_and_tell, get_0_now_and_later}, NULL},
    [21] = {erase_from_runs, "", {NULL}, NULL},
    [22] = {push_on_full_page, "", {NULL}, NULL},
    [23] = {overflow_magazine, "", {NULL}, audit},
    [24] = {inherit_lookup, "", {NULL}, NULL},
    [25] = {load_with_full_header, "", {NULL}, NULL},
    [26] = {shrink_tables, "", {NULL}, NULL},
};

// ---- Running them

static const scenario *running;

static void *run_thread(void *index) {
    me = (int)(intptr_t)index;
    sem_wait(&baton[me]);
    running->threads[me]();
    end_thread();
    finished[me] = true;
    int next = next_thread();
    if (next >= 0)
        sem_post(&baton[next]);
    return NULL;
}

static int run(const scenario *s) {
    running = s;
    x = fresh();
    y = fresh();
    if (s->before)
        s->before();

    pthread_t ids[MAX_THREADS];
    while (threads < MAX_THREADS && s->threads[threads])
        sem_init(&baton[threads++], 0, 0);
    for (int t = 0; t < threads; t++)
        check(pthread_create(&ids[t], NULL, run_thread, (void *)(intptr_t)t) == 0, "pthread_create");
    turns = s->turns;
    if (threads)
        sem_post(&baton[next_thread()]);
    for (int t = 0; t < threads; t++)
        pthread_join(ids[t], NULL);

    if (s->after)
        s->after();
    while (kept_count)
        drop(--kept_count);
    rt_release(x);
    rt_release(y);
    rt_release(property);
    check(live == 0, "an object never died");
    return !cuts_made[0] ? FIRST_CUT_TOO_LATE : !cuts_made[1] ? SECOND_CUT_TOO_LATE : PASSED;
}

// Each schedule gets a process of its own, since a failure may be a crash.
static bool fails(int number, int defect) {
    for (cuts[0] = 1;; cuts[0]++) {
        for (cuts[1] = 1;; cuts[1]++) {
            fflush(stdout);
            pid_t child = fork();
            check(child >= 0, "fork");
            if (child == 0) {
                planted = defect;
                alarm(5);
                _exit(run(&scenarios[number]));
            }
            int status;
            waitpid(child, &status, 0);
            int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
            if (outcome == FIRST_CUT_TOO_LATE)
                return false;
            if (outcome == SECOND_CUT_TOO_LATE)
                break;
            if (outcome != PASSED)
                return true;
        }
    }
}

int main(int count, char **arguments) {
    int only = count > 1 ? atoi(arguments[1]) : 0, unproven = 0;
    for (int n = 1; n < (int)(sizeof scenarios / sizeof *scenarios); n++) {
        if (only && n != only)
            continue;
        bool without = fails(n, 0), with = fails(n, n);
        printf("%2d  %s without the defect, %s with it\n", n, without ? "FAILS" : "passes", with ? "fails" : "PASSES");
        unproven += without || !with;
    }
    return unproven != 0;
}
