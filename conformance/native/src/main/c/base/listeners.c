#include "base/listeners.h"

static void ignore_reach(const struct touch *touch) {
    (void)touch;
}

static void ignore_order(const struct touch *touch, int order) {
    (void)touch, (void)order;
}

static void ignore_load(const struct touch *touch, int order, void *value) {
    (void)touch, (void)order, (void)value;
}

static bool never(const struct touch *touch) {
    (void)touch;
    return false;
}

static void ignore_wait(const volatile void *address) {
    (void)address;
}

static void ignore_fence(int order) {
    (void)order;
}

static void ignore_unfollowed(void) {}

static void ignore_moment(enum moment moment, const volatile void *address, uintptr_t detail) {
    (void)moment, (void)address, (void)detail;
}

struct listeners listeners = {.reach = ignore_reach,
                              .order = ignore_order,
                              .load = ignore_load,
                              .fails_spuriously = never,
                              .fence = ignore_fence,
                              .waits = ignore_wait,
                              .unfollowed = ignore_unfollowed,
                              .moment = ignore_moment};
