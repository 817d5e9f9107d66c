#include "watch/marks.h"

#include "base/memory.h"
#include "watch/code.h"

enum { MOST_LOGGED = 1 << 24 };

// Shared, so that forked runs add to them. There is a byte of marks for each byte of code.
static uint8_t *marks;
static struct {
    size_t length;
    uintptr_t code[MOST_LOGGED];
} * logged;

void marks_set_up(void) {
    marks = reserve_shared(code_size() + 1);
    logged = reserve_shared(sizeof *logged);
}

void marks_add(uintptr_t code, enum mark_of_code mark) {
    size_t index = code_index(code);
    if (index == code_size() || marks[index] & mark || logged->length == MOST_LOGGED)
        return;
    logged->code[logged->length] = code;
    logged->length++;
    marks[index] |= (uint8_t)mark;
}

unsigned marks_at(uintptr_t code) {
    return marks[code_index(code)];
}

const uintptr_t *marks_log(size_t *length) {
    *length = logged->length;
    return logged->code;
}
