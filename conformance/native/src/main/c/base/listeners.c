#include "base/listeners.h"

static void ignore_reach(const struct touch *touch) {
    (void)touch;
}

static void ignore_order(const struct touch *touch, int order) {
    (void)touch, (void)order;
}

static void ignore_fence(int order) {
    (void)order;
}

static void ignore_unfollowed(void) {}

static void ignore_moment(enum moment moment, const volatile void *address, uintptr_t detail) {
    (void)moment, (void)address, (void)detail;
}

struct listeners listeners = {ignore_reach, ignore_order, ignore_fence, ignore_unfollowed, ignore_moment};
