// A small program for each defect. Witness n exits 0 with the correct runtime, and fails with -DDEFECT=n.
//
//     cc -g -pthread -fsanitize=address -DWITNESS -DDEFECT=n witnesses.c -o witness && ./witness n
//
// The runtime is included so that a witness can choose objects by their shard. Witnesses change the runtime's state
// only through its public calls.
#ifndef WITNESS
#define WITNESS
#endif
#include "runtime.c"

#include <semaphore.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "wrong: %s\n", #condition), _exit(1)))

// ---- A second thread, which pauses at one hook until the main thread is done, or is plainly waiting for it ----

static _Thread_local const char *armed;
static sem_t paused, resumed;
static pthread_t other;
static void (*other_body)(void);

void rt_witness_hook(const char *name) {
    if (!armed || strcmp(armed, name))
        return;
    armed = NULL;
    sem_post(&paused);
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    sem_timedwait(&resumed, &limit);
}

static void *run_other(void *hook) {
    armed = hook;
    other_body();
    return NULL;
}

static void start(void (*body)(void), const char *hook) {
    other_body = body;
    CHECK(!pthread_create(&other, NULL, run_other, (void *)hook));
    if (hook)
        sem_wait(&paused);
}

static void finish(void) {
    sem_post(&resumed);
    pthread_join(other, NULL);
}

// ---- Objects ----

struct node {
    rt_object header;
    int id;
    void (*on_dealloc)(void *);
};

static atomic_int made, deaths[1 << 14];
static struct node *a, *b, *c;
static rt_weak w, v, u;
static void *result, *property;
static size_t counted;
static char keys[3];
static const rt_policy ATOMIC = RT_RETAIN | RT_ATOMIC;

static void dealloc(void *object) {
    struct node *node = object;
    CHECK(!deaths[node->id]++);
    if (node->on_dealloc)
        node->on_dealloc(node);
}

static struct node *make(void) {
    static const rt_class cls = {.size = sizeof(struct node), .dealloc = dealloc};
    struct node *node = rt_new(&cls);
    node->id = made++;
    CHECK(node->id < 1 << 14);
    return node;
}

// An object in this shard and, unless `bucket` is negative, with this home in a smallest table.
static struct node *make_in(size_t shard, int bucket) {
    static void *volatile rejected[1 << 14];
    for (;;) {
        struct node *node = make();
        if (stripe_of(node, SHARDS) == shard && (bucket < 0 || (int)(hash_pointer(node) % MIN_BUCKETS) == bucket))
            return node;
        rejected[node->id] = node;
        (void)rejected[0];
    }
}

static void retain_times(void *object, int times) {
    while (times--)
        rt_retain(object);
}

static void release_times(void *object, int times) {
    while (times--)
        rt_release(object);
}

// Leaves a new object with 1 inline, and this many batches in the side table.
static void at_borrow_point(void *object, int batches) {
    retain_times(object, INLINE_MAX + (batches - 1) * SPILL_BATCH);
    release_times(object, INLINE_MAX - SPILL_BATCH);
}

static void *peek(rt_weak *slot) {
    void *value = rt_weak_load_retained(slot);
    rt_release(value);
    return value;
}

// ---- What the second thread does ----

static void load_w(void) {
    result = rt_weak_load_retained(&w);
}
static void store_a_in_w(void) {
    rt_weak_store(&w, a);
}
static void store_b_in_w(void) {
    rt_weak_store(&w, b);
}
static void copy_w_to_v(void) {
    rt_weak_copy(&v, &w);
}
static void move_w_to_v(void) {
    rt_weak_move(&v, &w);
}
static void retain_a(void) {
    rt_retain(a);
}
static void release_a(void) {
    rt_release(a);
}
static void count_a(void) {
    counted = rt_retain_count(a);
}
static void associate_b(void) {
    rt_associate(a, keys, b, ATOMIC);
}
static void remove_all(void) {
    rt_remove_associations(a);
}
static void set_property_b(void) {
    rt_set_property(&property, b, ATOMIC);
}

static void get_association(void) {
    void *pool = rt_pool_push();
    struct node *value = rt_associated(a, keys);
    CHECK(!value || !deaths[value->id]);
    rt_pool_pop(pool);
}

static void use_a_page(void) {
    const char *hook = armed;
    armed = NULL;
    rt_pool_pop(rt_pool_push());
    armed = hook;
    rt_thread_detach();
}

static void use_two_pages(void) {
    void *pool = rt_pool_push();
    for (int i = 0; i < PAGE_CELLS + 4; i++)
        rt_autorelease(make());
    rt_pool_pop(pool);
}

// ---- Races. a, b and c start with one reference each, in different shards, and have the ids ia, ib and ic. ----

static int ia, ib, ic;

static void witness1(void) {
    rt_weak_init(&w, a);
    start(load_w, "weak-load");
    rt_release(a);
    finish();
    CHECK(!result);
}

static void witness2(void) {
    at_borrow_point(a, 2);
    start(release_a, "borrow");
    rt_retain(a);
    finish();
    release_times(a, 2 * SPILL_BATCH);
    CHECK(!deaths[ia]);
}

static void witness3(void) {
    associate_b();
    rt_release(b);
    start(get_association, "association-get");
    rt_associate(a, keys, NULL, ATOMIC);
    finish();
}

static void witness4(void) {
    rt_weak_init(&w, a);
    rt_weak_init(&v, b);
    start(store_b_in_w, "lock-pair");
    rt_weak_store(&v, a);
    finish();
}

static void witness5(void) {
    rt_weak_init(&w, a);
    start(load_w, "try-retain");
    rt_release(a);
    finish();
    CHECK(!result || !deaths[ia]);
}

static void witness6(void) {
    start(store_a_in_w, "weak-register");
    rt_weak_store(&w, b);
    finish();
    void *winner = peek(&w);
    rt_release(winner == a ? b : a);
    CHECK(peek(&w) == winner);
}

static void witness7(void) {
    start(associate_b, "mark-associated");
    rt_retain(a);
    finish();
    rt_release(a);
    CHECK(!deaths[ia]);
}

static void witness8(void) {
    rt_weak_init(&w, a);
    start(copy_w_to_v, "weak-register");
    rt_weak_copy(&u, &w);
    finish();
    rt_release(a);
    CHECK(!peek(&v) && !peek(&u));
}

static void witness9(void) {
    retain_times(a, INLINE_MAX - 1);
    start(retain_a, "spill");
    release_times(a, SPILL_BATCH);
    finish();
    CHECK(rt_retain_count(a) == INLINE_MAX + 1 - SPILL_BATCH);
}

static void witness10(void) {
    rt_set_property(&property, a, ATOMIC);
    start(set_property_b, "property-set");
    rt_set_property(&property, c, ATOMIC);
    finish();
    CHECK(!deaths[ia]);
}

static void witness11(void) {
    static rt_weak slots[3];
    struct node *nodes[3];
    size_t free_shard = stripe_of(&w, SHARDS) == 1 ? 2 : 1; // the paused store holds two others
    rt_weak_init(&v, b);
    rt_weak_destroy(&v);
    rt_thread_detach();
    start(store_a_in_w, "depot-pop");
    for (int i = 0; i < 3; i++)
        rt_weak_init(&slots[i], nodes[i] = make_in(free_shard, -1));
    rt_thread_detach();
    finish();
    for (int i = 0; i < 3; i++) {
        rt_release(nodes[i]);
        CHECK(!peek(&slots[i]));
    }
}

static void witness12(void) {
    rt_weak_init(&w, a);
    start(release_a, "weak-clear");
    rt_weak_store(&w, b);
    finish();
    CHECK(peek(&w) == b);
}

static void witness13(void) {
    at_borrow_point(a, 1);
    start(release_a, "borrow-start");
    rt_retain(a);
    finish();
    release_times(a, SPILL_BATCH);
    CHECK(!deaths[ia]);
}

static void witness14(void) {
    rt_weak_init(&w, a);
    start(store_b_in_w, "weak-register");
    void *seen = peek(&w);
    finish();
    CHECK(seen == a || seen == b);
}

static void witness15(void) {
    rt_associate(a, keys + 1, c, ATOMIC);
    rt_associate(a, keys + 2, c, ATOMIC);
    start(associate_b, "association-append");
    rt_associate(a, keys, c, ATOMIC);
    finish();
    rt_associate(a, keys, NULL, ATOMIC);
    CHECK(!rt_associated(a, keys));
}

static void witness16(void) {
    use_two_pages();
    rt_thread_detach();
    start(use_a_page, "page-push");
    void *pool = rt_pool_push();
    rt_autorelease(a);
    finish();
    start(use_two_pages, NULL);
    finish();
    rt_pool_pop(pool);
    CHECK(deaths[ia]);
}

static void witness17(void) {
    rt_weak_init(&w, a);
    start(move_w_to_v, "weak-move");
    rt_weak_store(&w, b);
    finish();
    CHECK(peek(&v) == a || peek(&v) == b);
}

static void witness18(void) {
    static rt_weak slots[6];
    rt_weak_init(&w, a);
    for (int i = 0; i < 6; i++)
        rt_weak_init(&slots[i], make_in(0, -1));
    for (int i = 0; i < 4; i++)
        rt_release(peek(&slots[i]));
    struct node *late = make_in(0, -1);
    start(release_a, "table-resize");
    rt_weak_init(&v, late);
    finish();
    rt_release(late);
    CHECK(!peek(&v));
}

static void witness19(void) {
    at_borrow_point(a, 1);
    start(count_a, "count");
    rt_release(a);
    finish();
    CHECK(counted == SPILL_BATCH || counted == SPILL_BATCH + 1);
}

static void witness20(void) {
    associate_b();
    start(remove_all, "association-upgrade");
    rt_associate(a, keys, NULL, ATOMIC);
    finish();
    CHECK(rt_retain_count(b) == 1);
}

// ---- Sequential defects ----

static void witness21(void) {
    static rt_weak slots[9];
    for (int i = 0; i < 9; i++)
        rt_weak_init(&slots[i], a);
    for (int i = 8; i > 4; i--)
        rt_weak_destroy(&slots[i]);
    rt_weak_destroy(&slots[0]);
    rt_release(a);
    CHECK(!peek(&slots[4]));
}

static void witness22(void) {
    struct node *last = make_in(0, MIN_BUCKETS - 1), *first = make_in(0, 0);
    rt_associate(last, keys, b, RT_RETAIN);
    rt_associate(first, keys, b, RT_RETAIN);
    rt_release(last);
    CHECK(rt_associated(first, keys) == b);
}

static void autorelease_b_and_c(void *dying) {
    (void)dying;
    rt_autorelease(b);
    rt_autorelease(c);
}

static void witness23(void) {
    void *pool = rt_pool_push();
    a->on_dealloc = autorelease_b_and_c;
    rt_autorelease(a);
    rt_pool_pop(pool);
    CHECK(deaths[ib] && deaths[ic]);
}

static void associate_with_dying(void *dying) {
    rt_associate(dying, keys, b, RT_RETAIN);
}

static void witness24(void) {
    a->on_dealloc = associate_with_dying;
    rt_release(a);
    rt_release(b);
    CHECK(deaths[ib]);
}

static void read_property(void *dying) {
    (void)dying;
    CHECK(rt_get_property(&property, true) == b);
}

static void witness25(void) {
    a->on_dealloc = read_property;
    rt_set_property(&property, a, ATOMIC);
    rt_release(a);
    set_property_b();
}

static void witness26(void) {
    rt_weak_init(&w, a);
    retain_times(a, INLINE_MAX - 1);
    CHECK(rt_weak_load_retained(&w) == a);
    release_times(a, INLINE_MAX);
    CHECK(!deaths[ia]);
}

int main(int argc, char **argv) {
    static void (*const witnesses[])(void) = {
        witness1,  witness2,  witness3,  witness4,  witness5,  witness6,  witness7,  witness8,  witness9,
        witness10, witness11, witness12, witness13, witness14, witness15, witness16, witness17, witness18,
        witness19, witness20, witness21, witness22, witness23, witness24, witness25, witness26,
    };
    int n = argc == 2 ? atoi(argv[1]) : DEFECT;
    if (n < 1 || n > 26)
        return fprintf(stderr, "usage: witness N, from 1 to 26\n"), 2;
    sem_init(&paused, 0, 0);
    sem_init(&resumed, 0, 0);
    alarm(4); // a deadlock is a failure
    ia = (a = make_in(0, -1))->id;
    ib = (b = make_in(1, -1))->id;
    ic = (c = make_in(2, -1))->id;
    witnesses[n - 1]();
    _exit(0); // a witness does not clean up, so it skips the leak check
}
