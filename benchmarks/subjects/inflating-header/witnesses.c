// Shows that each planted defect is real: one program of legal calls for each, which must fail with the defect and
// pass without it.
//
//     cc -std=c11 -O2 -pthread witnesses.c && ./a.out
//
// runtime.c is included with its atomics and locks wrapped, so it needs no hooks. Only one thread runs at a time, which
// makes every run sequentially consistent. DEFECT is a variable here, and each run has a process of its own.
#define _POSIX_C_SOURCE 200809L
#include "runtime.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { VIOLATION = 1, BAD_WITNESS = 2 };

static _Noreturn void stop(int status, const char *why) {
    printf("%s", why);
    fflush(stdout);
    _exit(status);
}

static void expect(bool holds, const char *violation) {
    if (!holds)
        stop(VIOLATION, violation);
}

// ---- A heap that poisons what is freed and never reuses it ----

static struct {
    char *start;
    size_t size;
    bool freed;
} blocks[4096];
static size_t block_count;

static void *tracked_calloc(size_t count, size_t size) {
    if (block_count == sizeof blocks / sizeof *blocks)
        stop(BAD_WITNESS, "too many blocks");
    blocks[block_count].size = count * size;
    return blocks[block_count++].start = calloc(count, size);
}

static void tracked_free(void *memory) {
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i].start == memory) {
            expect(!blocks[i].freed, "double free");
            blocks[i].freed = true;
            memset(memory, 0xdc, blocks[i].size);
        }
    }
}

static void touch(uintptr_t address) {
    for (size_t i = 0; i < block_count; i++)
        expect(!blocks[i].freed || address - (uintptr_t)blocks[i].start >= blocks[i].size, "use after free");
}

// ---- The scheduler ----

typedef struct {
    void (*body)(void);
    sem_t turn;
    const char *event, *function; // where to pause
    int visits;
    bool done;
} actor;

static actor actors[3];
static size_t actor_count;
static sem_t main_turn;
static _Thread_local actor *me;

static void hand_back(void) {
    if (!me)
        stop(BAD_WITNESS, "the main thread would block");
    sem_post(&main_turn);
    sem_wait(&me->turn);
}

static void reach(const char *event, const char *function) {
    if (me && me->event && !strcmp(me->event, event) && !strcmp(me->function, function) && !--me->visits)
        hand_back();
}

// Runs the actor until it has reached the event so many times, or must wait for another, or is done.
static void run_to(actor *who, const char *event, const char *function, int visits) {
    if (who->done)
        return;
    who->event = event;
    who->function = function;
    who->visits = visits;
    sem_post(&who->turn);
    sem_wait(&main_turn);
}

static void run(actor *who) {
    run_to(who, NULL, NULL, 0);
}

static void finish(void) {
    for (int round = 0; round < 20; round++)
        for (size_t i = 0; i < actor_count; i++)
            run(&actors[i]);
    for (size_t i = 0; i < actor_count; i++)
        expect(actors[i].done, "deadlock");
}

#define STEP(name, address, operation)                                                                                 \
    __extension__({                                                                                                    \
        reach("before " name, __func__);                                                                               \
        touch((uintptr_t)(address));                                                                                   \
        __auto_type step_result = (operation);                                                                         \
        reach("after " name, __func__);                                                                                \
        step_result;                                                                                                   \
    })
#define LOCK(try, lock)                                                                                                \
    STEP("lock", lock, __extension__({                                                                                 \
             while (try(lock))                                                                                         \
                 hand_back();                                                                                          \
             0;                                                                                                        \
         }))
#define SC memory_order_seq_cst

#undef atomic_load
#undef atomic_store
#undef atomic_exchange
#undef atomic_fetch_add
#undef atomic_fetch_sub
#undef atomic_compare_exchange_weak
#undef atomic_compare_exchange_strong
#define atomic_load(p) STEP("load", p, atomic_load_explicit(p, SC))
#define atomic_store(p, v) STEP("store", p, (atomic_store_explicit(p, v, SC), 0))
#define atomic_exchange(p, v) STEP("exchange", p, atomic_exchange_explicit(p, v, SC))
#define atomic_fetch_add(p, v) STEP("add", p, atomic_fetch_add_explicit(p, v, SC))
#define atomic_fetch_sub(p, v) STEP("sub", p, atomic_fetch_sub_explicit(p, v, SC))
#define atomic_compare_exchange_strong(p, e, v) STEP("cas", p, atomic_compare_exchange_strong_explicit(p, e, v, SC, SC))
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define pthread_mutex_lock(lock) LOCK(pthread_mutex_trylock, lock)
#define pthread_rwlock_rdlock(lock) LOCK(pthread_rwlock_tryrdlock, lock)
#define pthread_rwlock_wrlock(lock) LOCK(pthread_rwlock_trywrlock, lock)
#define pthread_mutex_unlock(lock) STEP("unlock", lock, pthread_mutex_unlock(lock))
#define pthread_rwlock_unlock(lock) STEP("unlock", lock, pthread_rwlock_unlock(lock))
#define sched_yield hand_back
#define calloc tracked_calloc
#define free tracked_free

static int planted;
#undef DEFECT
#define DEFECT planted
#include "runtime.c"

static void *act(void *argument) {
    me = argument;
    sem_wait(&me->turn);
    me->body();
    // The key's destructor would run after the last turn, outside the schedule.
    end_thread(current_thread());
    me->done = true;
    sem_post(&main_turn);
    return NULL;
}

static actor *spawn(void (*body)(void)) {
    actor *who = &actors[actor_count++];
    who->body = body;
    sem_init(&who->turn, 0, 0);
    pthread_t id;
    if (pthread_create(&id, NULL, act, who))
        stop(BAD_WITNESS, "no thread");
    pthread_detach(id);
    return who;
}

static actor *paused(void (*body)(void), const char *event, const char *function) {
    actor *who = spawn(body);
    run_to(who, event, function, 1);
    return who;
}

// ---- Objects, and the calls that actors make ----

enum { ATOMIC = RT_RETAIN | RT_ATOMIC, WIDTH = 16 };

static rt_object *a, *b, *c, *loaded, *dead[512];
static size_t dead_count;
static void (*in_dealloc_of_a)(void);
static rt_weak s, t, u;
static rt_strong property;
static char keys[256], shared_bytes[WIDTH];

static bool is_dead(rt_object *object) {
    for (size_t i = 0; i < dead_count; i++)
        if (dead[i] == object)
            return true;
    return false;
}

static void on_dealloc(rt_object *object) {
    expect(!is_dead(object), "double dealloc");
    dead[dead_count++] = object;
    if (object == a && in_dealloc_of_a)
        in_dealloc_of_a();
}

static rt_object *fresh(void) {
    static const rt_class cls = {NULL, sizeof(rt_object), on_dealloc, NULL, NULL};
    return rt_alloc(&cls);
}

static rt_object *fresh_inflated(void) {
    rt_weak slot;
    rt_object *object = rt_weak_init(&slot, fresh());
    rt_weak_destroy(&slot);
    return object;
}

static void expect_load(rt_weak *slot, rt_object *value) {
    rt_object *got = rt_weak_load(slot);
    expect(got == value, "wrong weak load");
    rt_release(got);
}

static void give_a_to_property(void) {
    rt_set_property(&property, a, ATOMIC);
    rt_release(a);
}

static void retain_a(void) {
    rt_retain(a);
}
static void release_a(void) {
    rt_release(a);
}
static void load_s(void) {
    loaded = rt_weak_load(&s);
}
static void store_a_in_s(void) {
    rt_weak_store(&s, a);
}
static void store_b_in_t(void) {
    rt_weak_store(&t, b);
}
static void move_s_to_t(void) {
    rt_weak_move(&t, &s);
}
static void set_property_to_b(void) {
    rt_set_property(&property, b, ATOMIC);
}
static void get_property(void) {
    expect(!is_dead(rt_get_property(&property, true)), "got a dead object");
}
static void get_key(void) {
    expect(!is_dead(rt_get_associated(a, keys)), "got a dead object");
}
static void set_key_to_b(void) {
    rt_set_associated(a, keys, b, ATOMIC);
}

// ---- Races ----

static void witness_1(void) {
    rt_weak_init(&s, rt_retain(a));
    actor *first = paused(release_a, "after sub", "release_fat");
    paused(release_a, "before store", "release_fat");
    run(first);
    finish();
    expect(is_dead(a), "no dealloc");
}

static void witness_2(void) {
    rt_weak_init(&s, b);
    rt_weak_init(&t, a);
    paused(store_a_in_s, "after lock", "lock_pair");
    run(spawn(store_b_in_t));
    finish();
}

static void witness_3(void) {
    rt_retain(a);
    paused(store_a_in_s, "before cas", "inflate");
    rt_release(a);
    finish();
    rt_release(a);
    expect(is_dead(a), "no dealloc");
}

static void witness_4(void) {
    set_key_to_b();
    rt_release(b);
    paused(get_key, "after unlock", "rt_get_associated");
    rt_set_associated(a, keys, NULL, ATOMIC);
    finish();
}

static void witness_5(void) {
    rt_weak_init(&s, a);
    paused(load_s, "before load", "try_retain");
    rt_weak_store(&s, b);
    run(spawn(release_a));
    finish();
    expect(loaded == b, "null from a slot that was never empty");
}

static void witness_6(void) {
    rt_set_property(&property, a, ATOMIC);
    paused(set_property_to_b, "after load", "rt_set_property");
    rt_set_property(&property, c, ATOMIC);
    finish();
    expect(!is_dead(a), "early dealloc");
}

static void take_two_records_and_return_first(void) {
    rt_object *first = fresh_inflated();
    rt_weak_store(&t, b);
    rt_release(first);
}

static void witness_7(void) {
    paused(store_a_in_s, "before cas", "pop_record");
    run(spawn(take_two_records_and_return_first));
    finish();
    rt_weak_init(&u, c);
    expect_load(&t, b);
}

static void read_struct(void) {
    char got[WIDTH];
    rt_get_struct(got, shared_bytes, WIDTH);
    expect(got[0] == got[WIDTH - 1], "torn struct");
}

static void write_struct(void) {
    char ones[WIDTH];
    rt_set_struct(shared_bytes, memset(ones, 1, WIDTH), WIDTH);
}

static void witness_8(void) {
    actor *reader = paused(read_struct, "before load", "rt_get_struct");
    run_to(spawn(write_struct), "after store", "rt_set_struct", WIDTH / 2);
    run(reader);
    finish();
}

static void witness_9(void) {
    paused(store_a_in_s, "after lock", "lock_pair");
    rt_weak_store(&s, b);
    finish();
    expect_load(&s, a);
    rt_release(b);
    expect_load(&s, a);
}

static void witness_10(void) {
    paused(store_a_in_s, "after cas", "inflate");
    rt_weak_init(&t, a);
    expect_load(&t, a);
    finish();
}

static void get_key_twice(void) {
    rt_get_associated(a, keys);
    expect(rt_get_associated(a, keys) == b, "wrong association");
}

static void witness_11(void) {
    rt_set_associated(a, &keys[1], c, ATOMIC);
    paused(get_key_twice, "after unlock", "rt_get_associated");
    set_key_to_b();
    finish();
}

static void witness_12(void) {
    rt_weak_init(&s, a);
    rt_weak_init(&t, b);
    paused(release_a, "after store", "clear_slots");
    rt_weak_store(&s, b);
    finish();
    expect_load(&t, b);
}

static void witness_13(void) {
    give_a_to_property();
    paused(get_property, "before load", "rt_retain");
    actor *newer = paused(get_property, "before load", "rt_retain");
    actor *setter = spawn(set_property_to_b);
    run(setter);
    run(newer);
    run(setter);
    run(newer);
    finish();
}

static void witness_14(void) {
    rt_weak_init(&s, a);
    paused(load_s, "before cas", "try_retain");
    run(spawn(release_a));
    finish();
    expect(!is_dead(loaded), "got a dead object");
}

static void witness_15(void) {
    for (int i = 1; i <= TABLE_MIN / 4 * 3; i++)
        rt_set_associated(a, &keys[i], c, ATOMIC);
    paused(set_key_to_b, "after unlock", "make_room");
    rt_set_associated(a, keys, c, ATOMIC);
    finish();
    rt_set_associated(a, keys, NULL, ATOMIC);
    expect(!rt_get_associated(a, keys), "a removed association is back");
}

static void witness_16(void) {
    for (int i = 1; i < THIN_MAX; i++)
        rt_retain(a);
    paused(retain_a, "before cas", "inflate");
    rt_retain(a);
    finish();
    for (int held = THIN_MAX + 2; held > 1; held--)
        rt_release(a);
    expect(!is_dead(a), "early dealloc");
}

static void witness_17(void) {
    rt_weak_init(&s, a);
    paused(move_s_to_t, "before lock", "duplicate");
    rt_weak_store(&s, b);
    finish();
    expect(rt_weak_load(&s) == b || rt_weak_load(&t) == b, "a weak store was lost");
}

static void use_a_pool(void) {
    rt_pool_pop(rt_pool_push());
}

static void witness_18(void) {
    give_a_to_property();
    actor *leaver = paused(use_a_pool, "before lock", "end_thread");
    paused(set_property_to_b, "before load", "await_readers");
    run(leaver);
    finish();
}

static void witness_19(void) {
    for (int i = 0; i < RESERVE; i++)
        fresh_inflated();
    rt_weak_init(&s, a);
    paused(load_s, "before load", "try_retain");
    run(spawn(release_a));
    finish();
    expect(!loaded, "got a dead object");
}

static void accept_plain_autorelease(void) {
    void *pool = rt_pool_push();
    rt_autorelease(a);
    reach("between calls", __func__);
    rt_release(rt_retain_returned(a));
    expect(!is_dead(a), "dealloc before the pop");
    rt_pool_pop(pool);
}

static void witness_20(void) {
    paused(accept_plain_autorelease, "between calls", "accept_plain_autorelease");
    rt_autorelease_return(b);
    finish();
}

// ---- Sequential defects ----

static void autorelease_many(void) {
    for (int i = 0; i < POOL_INLINE; i++)
        rt_autorelease(fresh());
}

static void witness_21(void) {
    in_dealloc_of_a = autorelease_many;
    void *pool = rt_pool_push();
    rt_autorelease(a);
    rt_pool_pop(pool);
    expect(dead_count == 1 + POOL_INLINE, "no dealloc");
}

static const void *key_with_home(size_t bucket) {
    for (size_t i = 0; i < sizeof keys; i++)
        if (hash(&keys[i]) % TABLE_MIN == bucket)
            return &keys[i];
    stop(BAD_WITNESS, "no such key");
}

static void witness_22(void) {
    rt_set_associated(a, key_with_home(TABLE_MIN - 1), b, RT_RETAIN);
    rt_set_associated(a, key_with_home(0), c, RT_RETAIN);
    rt_set_associated(a, key_with_home(TABLE_MIN - 1), NULL, RT_RETAIN);
    expect(rt_get_associated(a, key_with_home(0)) == c, "wrong association");
}

static void associate_then_retain(void) {
    set_key_to_b();
    rt_release(rt_retain(a));
}

static void witness_23(void) {
    in_dealloc_of_a = associate_then_retain;
    rt_release(a);
}

static void witness_24(void) {
    rt_object *objects[SPARES + 1];
    rt_weak slots[SPARES + 1];
    for (int i = 0; i <= SPARES; i++)
        objects[i] = fresh_inflated();
    for (int i = 0; i <= SPARES; i++)
        rt_release(objects[i]);
    for (int i = 0; i <= SPARES; i++)
        objects[i] = rt_weak_init(&slots[i], fresh());
    for (int i = 0; i <= SPARES; i++)
        expect_load(&slots[i], objects[i]);
}

static void witness_25(void) {
    // Several rounds, since where a key lands depends on its address.
    for (int first = 0; first < 64; first += 8) {
        for (int i = first; i < first + 8; i++)
            rt_set_associated(a, &keys[i], b, RT_RETAIN);
        for (int i = first; i < first + 8; i++) {
            expect(rt_get_associated(a, &keys[i]) == b, "wrong association");
            rt_set_associated(a, &keys[i], NULL, RT_RETAIN);
        }
    }
}

static void witness_26(void) {
    void *pool = rt_pool_push();
    for (int i = 2; i < POOL_INLINE; i++)
        rt_autorelease(fresh());
    rt_autorelease_return(b);
    rt_release(rt_retain_returned(rt_autorelease(a)));
    expect(!is_dead(a), "dealloc before the pop");
    rt_pool_pop(pool);
}

static void (*const witnesses[])(void) = {
    witness_1,  witness_2,  witness_3,  witness_4,  witness_5,  witness_6,  witness_7,  witness_8,  witness_9,
    witness_10, witness_11, witness_12, witness_13, witness_14, witness_15, witness_16, witness_17, witness_18,
    witness_19, witness_20, witness_21, witness_22, witness_23, witness_24, witness_25, witness_26,
};

// Gives 0, VIOLATION or BAD_WITNESS. A crash is a violation.
static int try_witness(void (*witness)(void), int defect) {
    fflush(stdout);
    pid_t child = fork();
    if (!child) {
        alarm(10);
        planted = defect;
        sem_init(&main_turn, 0, 0);
        a = fresh();
        b = fresh();
        c = fresh();
        witness();
        stop(0, "passes");
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return BAD_WITNESS;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    printf("signal %d", WTERMSIG(status));
    return VIOLATION;
}

int main(void) {
    int count = sizeof witnesses / sizeof *witnesses, proven = 0;
    for (int defect = 1; defect <= count; defect++) {
        printf("%2d  without: ", defect);
        int without = try_witness(witnesses[defect - 1], 0);
        printf("  with: ");
        int with = try_witness(witnesses[defect - 1], defect);
        bool shown = !without && with == VIOLATION;
        puts(shown ? "" : "  NOT PROVEN");
        proven += shown;
    }
    printf("%d of %d proven\n", proven, count);
    return proven != count;
}
