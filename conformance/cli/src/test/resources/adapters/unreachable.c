// A correct count, with one branch that no trace can reach.
#include <arccheck.h>
#include <stdatomic.h>
#include <stdlib.h>

static volatile long saturations;

static void *allocate(void) {
    atomic_long *count = malloc(sizeof *count);
    atomic_init(count, 1);
    return count;
}

static void *retain(void *object) {
    if (object && atomic_fetch_add((atomic_long *)object, 1) == 1L << 62) {
        saturations = 1; // never </li><script>
        saturations = 2; // never
    }
    return object;
}

static void release(void *object) {
    if (object && atomic_fetch_sub((atomic_long *)object, 1) == 1) {
        atomic_store((atomic_long *)object, 1L << 40);
        arccheck_dealloc(object);
        free(object);
    }
}

static void store_strong(void **variable, void *value) {
    void *old = *variable;
    *variable = retain(value);
    release(old);
}

void arccheck_describe(struct arccheck_adapter *adapter) {
    *adapter = (struct arccheck_adapter){
        .allocate = allocate, .retain = retain, .release = release, .store_strong = store_strong};
}
