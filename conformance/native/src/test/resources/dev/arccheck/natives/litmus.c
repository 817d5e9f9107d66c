// A retain of the nth object runs the nth thread of a litmus test, and a release aborts if the outcome has come about.
// The environment names the test, so one build serves for all.
#include <arccheck.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, INSTRUCTIONS = 4 };

static struct thread {
    struct instruction {
        char kind[8], variable, order[8];
        int value;
    } instruction[INSTRUCTIONS];
    atomic_int count;
    int reads, read[INSTRUCTIONS];
} threads[THREADS];
static atomic_int variables[2];
static char outcome[32];

// The compiler takes an order that is not a constant for seq_cst.
#define IF_IS(name, otherwise, function, ...)                                                                          \
    (strcmp(one->order, #name) ? (otherwise) : function(__VA_ARGS__ memory_order_##name))

// It calls nothing that the driver does not know, which might be a fence.
static void run(struct thread *thread, const struct instruction *one) {
    atomic_int *at = &variables[one->variable == 'y'];
    int value = one->value;
    if (strcmp(one->kind, "load") == 0)
        thread->read[thread->reads++] =
            IF_IS(relaxed, IF_IS(acquire, atomic_load(at), atomic_load_explicit, at, ), atomic_load_explicit, at, );
    else if (strcmp(one->kind, "add") == 0)
        thread->read[thread->reads++] = atomic_fetch_add_explicit(at, value, memory_order_relaxed);
    else if (strcmp(one->kind, "store") == 0)
        IF_IS(relaxed, IF_IS(release, atomic_store(at, value), atomic_store_explicit, at, value, ),
              atomic_store_explicit, at, value, );
    else if (strcmp(one->kind, "fence") == 0)
        IF_IS(acquire, IF_IS(release, atomic_thread_fence(memory_order_seq_cst), atomic_thread_fence, ),
              atomic_thread_fence, );
}

static void *allocate(void) {
    struct thread *thread = threads;
    while (thread->count > 0)
        thread++;
    thread->count = 1;
    thread->reads = 0;
    variables[0] = variables[1] = 0;
    return thread;
}

static void *retain(void *object) {
    struct thread *thread = object;
    for (int i = 0; i < INSTRUCTIONS; i++)
        run(thread, &thread->instruction[i]);
    atomic_fetch_add_explicit(&thread->count, 1, memory_order_relaxed);
    return object;
}

static void release(void *object) {
    char read[sizeof outcome] = "";
    for (int i = 0; i < THREADS; i++)
        for (int j = 0; j < threads[i].reads; j++)
            sprintf(strchr(read, '\0'), " %d", threads[i].read[j]);
    if (strcmp(read, outcome) == 0)
        abort();
    if (--((struct thread *)object)->count == 0)
        arccheck_dealloc(object);
}

static void parse(char *text) {
    for (struct thread *thread = threads; text; thread++) {
        char *body = strsep(&text, "/");
        for (struct instruction *one = thread->instruction; body; one++) {
            char *words = strsep(&body, ",");
            sscanf(words, "%7s %c %d", one->kind, &one->variable, &one->value);
            words[strlen(words) - (words[strlen(words) - 1] == ' ')] = '\0';
            strcpy(one->order, strrchr(words, ' ') + 1);
        }
    }
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    parse(getenv("THREADS"));
    snprintf(outcome, sizeof outcome, " %s", getenv("OUTCOME"));
    adapter->deviations = ARCCHECK_NO_NIL_COUNTS | ARCCHECK_NO_DYING_RETAINS;
    adapter->allocate = allocate;
    adapter->retain = retain;
    adapter->release = release;
}
