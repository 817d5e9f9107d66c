#include "runtime/services.h"

static int thread_0(void) {
    return 0;
}

static void run_here(void (*function)(void *), void *argument) {
    function(argument);
}

static void ignore_call(void) {}

static void ignore_repetition(uint32_t done, uint32_t times) {
    (void)done, (void)times;
}

static void ignore_result(const struct step *step, const struct result *result) {
    (void)step, (void)result;
}

static void ignore_callback(uint32_t name, enum callback callback) {
    (void)name, (void)callback;
}

static void place_anywhere(size_t usual_size, const void *neighbour) {
    (void)usual_size, (void)neighbour;
}

static size_t find_no_block(const void *object) {
    (void)object;
    return 0;
}

static long count_nothing(void) {
    return 0;
}

static void ignore_ban(const void *address, size_t size, enum ban ban) {
    (void)address, (void)size, (void)ban;
}

struct services services = {
    .current_thread = thread_0,
    .on_caller = run_here,
    .before_call = ignore_call,
    .before_repetition = ignore_repetition,
    .after_call = ignore_result,
    .in_callback = ignore_callback,
    .begin_object = place_anywhere,
    .end_object = find_no_block,
    .live_objects = count_nothing,
    .ban = ignore_ban,
    .poison = (void *)0xba0,
};
