// Usage: time-objfw OPERATION
//
// Prints the nanoseconds that one operation takes in ObjFW, on instances of OFObject. Each operation does what the
// method of the same name in Operations.java does.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void *id;
typedef id (*method)(id, const void *);

id objc_getClass(const char *name);
const void *sel_registerName(const char *name);
method objc_msg_lookup(id object, const void *selector);
id objc_retain(id object);
void objc_release(id object);
id objc_retainAutorelease(id object);
id objc_initWeak(id *slot, id value);
id objc_storeWeak(id *slot, id value);
id objc_loadWeakRetained(id *slot);
void *objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void *token);

// One call of an operation's function does it BATCH times.
enum { BATCH = 100, BATCHES = 1000, SAMPLES = 31 };

static id root_class, object, other, slot, pooled[BATCH];
static const void *alloc_selector;

static id allocate(void) {
    return objc_msg_lookup(root_class, alloc_selector)(root_class, alloc_selector);
}

static void retain_release(void) {
    for (int i = 0; i < BATCH; i++) {
        objc_release(objc_retain(object));
    }
}

static void weak_load(void) {
    for (int i = 0; i < BATCH; i++) {
        objc_release(objc_loadWeakRetained(&slot));
    }
}

static void store_weak(void) {
    for (int i = 0; i < BATCH / 2; i++) {
        objc_storeWeak(&slot, other);
        objc_storeWeak(&slot, object);
    }
}

static void store_second_weak(void) {
    static id anchors[2];
    if (anchors[0] == NULL) {
        objc_initWeak(&anchors[0], object);
        objc_initWeak(&anchors[1], other);
    }
    store_weak();
}

static void alloc_dealloc(void) {
    for (int i = 0; i < BATCH; i++) {
        objc_release(allocate());
    }
}

static void autorelease_drain(void) {
    void *pool = objc_autoreleasePoolPush();
    for (int i = 0; i < BATCH; i++) {
        objc_retainAutorelease(pooled[i]);
    }
    objc_autoreleasePoolPop(pool);
}

static const struct {
    const char *name;
    void (*batch)(void);
} operations[] = {
    {"retainRelease", retain_release},      {"weakLoad", weak_load},         {"storeWeak", store_weak},
    {"storeSecondWeak", store_second_weak}, {"allocDealloc", alloc_dealloc}, {"autoreleaseDrain", autorelease_drain},
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_time(void (*batch)(void)) {
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = now();
        for (int i = 0; i < BATCHES; i++) {
            batch();
        }
        samples[sample] = (now() - start) / (BATCHES * BATCH);
    }
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    return samples[SAMPLES / 2];
}

int main(int argc, char **argv) {
    root_class = objc_getClass("OFObject");
    alloc_selector = sel_registerName("alloc");
    object = allocate();
    other = allocate();
    for (int i = 0; i < BATCH; i++) {
        pooled[i] = allocate();
    }
    // Until an instance has been sent a message, a weak store of one silently stores nil.
    retain_release();
    if (object == NULL || objc_initWeak(&slot, object) != object || objc_loadWeakRetained(&slot) != object) {
        fputs("time-objfw: cannot make an OFObject and a weak reference to it\n", stderr);
        return 1;
    }
    for (size_t i = 0; argc == 2 && i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(argv[1], operations[i].name) == 0) {
            printf("%f\n", median_time(operations[i].batch));
            return 0;
        }
    }
    fputs("usage: time-objfw OPERATION\n", stderr);
    return 2;
}
